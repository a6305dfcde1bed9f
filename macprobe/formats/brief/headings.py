"""The many ways to write a heading, and which section of the brief each one names."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from macprobe.formats.brief.lines import BriefLine
from macprobe.formats.markdown import without_comments

_SPELLINGS = {
    "Title": "title",
    "Question": "question",
    "Context": "context background",
    "Options": "options option optionsconsidered consideredoptions",
    "Cruxes": "cruxes crux cruces",
    "Anti-brief": "antibrief antibriefs",
    "Kind": "kind kindofwork",
    "Evidence": "evidence",
    "Seats": "seats seat",
}
_SECTIONS = {spelling: section for section, spellings in _SPELLINGS.items() for spelling in spellings.split()}

# Both rank below every "#" level.
BOLD, LABEL = 7, 8

_UNSPACED = re.compile(r" {0,3}(#{1,6})(?!#)(\s?)(.+)")
_BOLD = re.compile(r"(?:\d+[.)]\s+)?(\*\*|__)([^*_]{0,100}[^*_.?!])\1:?\s*$")
_LABEL = re.compile(r"(?:\d+[.)]\s+)?(?:\*\*|__)?[^\W\d_][^:]{0,40}:")


@dataclass(frozen=True)
class Heading:
    level: int
    words: str

    @property
    def name(self) -> str:
        """The letters alone, without numbering, a remark in brackets or what follows a colon."""
        head = re.sub(r"^\W*(?:[ivx]+|[a-z])[.)]\s|\([^()]*\)", "", self.words[:100].partition(":")[0].casefold())
        return "".join(filter(str.isalpha, head)).removeprefix("the")

    @property
    def section(self) -> str | None:
        return None if self.words.startswith("\\") else _SECTIONS.get(self.name)

    @property
    def rest(self) -> str:
        return re.sub(r"^[*_]{1,2}(?=\s|$)", "", self.words.partition(":")[2]).strip()

    def near_miss(self) -> str | None:
        """The section that a slip of the keys would explain. A misspelt "Context" lands there anyway."""
        name = self.name
        alike = [known for known, section in _SECTIONS.items() if known[0] == name[:1] and section != "Context"]
        shuffled = [known for known in alike if sorted(known) == sorted(name)]
        close = shuffled or get_close_matches(name, [known for known in alike if len(known) > 4], 1, 0.82)
        return _SECTIONS[close[0]] if close else None


def heading_of(line: BriefLine) -> Heading | None:
    if line.heading:
        return Heading(line.heading.level, without_comments(line.heading.text).rpartition("\n")[2].strip())
    return typed_heading(line.text) if line.kind == "paragraph" else None


def typed_heading(text: str) -> Heading | None:
    """What Markdown takes for a paragraph and people for a heading: "##Options", "**Options**", "Options:"."""
    if hashed := _UNSPACED.match(text):
        heading = Heading(len(hashed[1]), hashed[3].strip())
        return heading if hashed[2] or heading.section else None
    if bold := _BOLD.match(text):
        return Heading(BOLD, bold[2].strip())
    label = Heading(LABEL, text.strip())
    alone = text[:1].isalpha() and text.rstrip()[-1].isalpha() and label.section
    return label if alone or _LABEL.match(text) else None
