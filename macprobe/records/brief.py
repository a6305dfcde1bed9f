"""The brief: what is asked, what is not, and on which evidence."""

import re

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.packet import UNSURE
from macprobe.records.text import bare, terms
from macprobe.records.walk import Walk

MAX_PAGES = 200
MAX_DEPTH = 10


class Evidence(Record):
    """What the brief points at. Paths are relative to the workspace."""

    repo: Text | None = None
    rev: Text | None = None
    paths: tuple[Text, ...] = ()
    files: tuple[Text, ...] = ()
    urls: tuple[Text, ...] = ()
    deployed: Text | None = None
    withheld: tuple[Text, ...] = ()
    doctrine: tuple[Text, ...] = ()
    """Documents that an audit is held against at the gate. They are withheld too."""
    audits: Text | None = None
    """The earlier dive whose rulings are doctrine."""
    diff: Text | None = None
    """A..B, A...B, or A alone for A against the frozen state."""
    login: Text | None = None
    """A Playwright storage-state file for the crawl. It is never evidence."""
    follow: tuple[Text, ...] = ()
    """Links outside the navigation that the crawl may follow: URLs or paths, in which * stands for anything."""
    pages: int | None = Field(default=None, ge=1, le=MAX_PAGES)
    depth: int | None = Field(default=None, ge=0, le=MAX_DEPTH)
    walks: tuple[Walk, ...] = ()
    """The url of each is among `urls`."""
    dark: bool = False
    """Screenshots are taken in dark mode too."""
    shown: dict[Text, Text] = Field(default_factory=dict)
    """By option id: a URL, which is among `urls` and has a walk, or a picture's path, which is among `files`."""

    @property
    def revision(self) -> str | None:
        """What is frozen, where that is not the working tree."""
        return (self.diff or "").partition("..")[2].removeprefix(".") or self.rev


class Brief(Record):
    title: Text
    question: Text
    anti_brief: tuple[Text, ...]
    context: Text = ""
    options: tuple[Text, ...] = ()
    cruxes: tuple[Text, ...] = ()
    kind: Text = "general"
    evidence: Evidence = Evidence()
    seats: tuple[Text, ...] = ()
    follows: Text | None = None
    """The id of the dive that this one follows up. It is set as a dive is opened, and no file says it."""

    @property
    def options_by_id(self) -> dict[str, str]:
        return _numbered("o", self.options)

    @property
    def cruxes_by_id(self) -> dict[str, str]:
        return _numbered("x", self.cruxes)

    @property
    def anti_brief_by_id(self) -> dict[str, str]:
        return _numbered("n", self.anti_brief)

    @property
    def has_own_title(self) -> bool:
        return not " ".join(self.question.split()).startswith(self.title.removesuffix("…"))

    @property
    def is_audit(self) -> bool:
        return bool(self.evidence.doctrine or self.evidence.audits) or self.kind == "audit"

    @property
    def hides_dives(self) -> bool:
        """Whether dives, briefs and exports are kept from the seats even where it names them."""
        return self.is_audit or bool(self.follows)

    @property
    def subject(self) -> str:
        """The words to search the evidence with."""
        return "\n".join((self.title, self.question, *self.options, *self.cruxes))

    def doubts(self) -> list[str]:
        """A question for each anti-brief line that seems to rule out an option rather than a kind of problem."""
        return [
            f'The anti-brief line "{line}" seems to rule out the option "{option}". '
            "An anti-brief excludes kinds of problem, never a conclusion: drop the option or reword the line."
            for line in self.anti_brief
            for option_id, option in self.options_by_id.items()
            if _rules_out(line, option_id, option, self.options)
        ]


def _numbered(prefix: str, lines: tuple[str, ...]) -> dict[str, str]:
    return {f"{prefix}{number}": line for number, line in enumerate(lines, 1)}


_REFUSING = frozenset(
    terms(
        """don't won't never avoid consider considering propose suggest recommend rule ruled out scope option using
        want doing going please approach"""
    )
)
# What follows one of these says where or how, and is not the option's name.
_QUALIFIER = re.compile(r"\s(?:from|for|with|via|by|through|behind|until|because|so)\s|[,;:(]")


def _rules_out(line: str, option_id: str, option: str, options: tuple[str, ...]) -> bool:
    if re.search(rf"\b(?:o|option\s){option_id[1:]}\b", line, re.IGNORECASE):
        return True
    said = set(terms(line)) - _REFUSING
    name = terms(_QUALIFIER.split(option)[0])
    if len(name) > 2 and said == set(terms("".join(word[0] for word in name))):
        return True
    own_words = set(name) - {word for other in options if other != option for word in terms(other)}
    # Either the line says nothing besides the option, or it repeats a name of several words.
    return bool(said & own_words) and (said <= set(terms(option)) or (len(name) > 1 and set(name) <= said))


def option_chosen(choice: str, brief: Brief) -> str | None:
    """The option's id, or "unsure", when the choice says that and nothing more. None for the seat's own words."""
    said = bare(choice)
    for option_id, option in brief.options_by_id.items():
        number, words = option_id[1:], bare(option)
        if said in (words, option_id, f"option {number}", f"option {option_id}", f"{option_id} {words}"):
            return option_id
    return UNSURE if said == UNSURE else None
