"""Sorting a brief's lines into its sections. What belongs to none is context."""

import re
from dataclasses import dataclass, field, replace

from macprobe.formats.brief.evidence import is_evidence
from macprobe.formats.brief.headings import LABEL, Heading, heading_of
from macprobe.formats.brief.lines import BriefLine
from macprobe.formats.brief.withholding import refuse_heading


@dataclass
class Section:
    name: str
    start: BriefLine
    level: int = 0
    lines: list[BriefLine] = field(default_factory=list)
    entry_level: int = 0

    @property
    def empty(self) -> bool:
        return all(line.blank for line in reversed(self.lines))


def sections_of(lines: list[BriefLine]) -> list[Section]:
    body = [line for line in lines if line.kind not in ("front_matter", "comment")]
    outline = _Outline(lines[0], [heading for heading in map(heading_of, body) if heading and heading.section])
    for place, line in enumerate(body):
        outline.take(line, next((below for below in body[place + 1 : place + 4] if not below.blank), line))
    return [*_front_sections([line for line in lines if line.kind == "front_matter"][1:-1]), *outline.sections]


def _front_sections(lines: list[BriefLine]) -> list[Section]:
    """Keys that name a section count as that section; the rest (author, date, tags) are another tool's."""
    sections: list[Section] = []
    for line in lines:
        if pair := re.match(r"(\w[\w-]*)\s*[:=](.*)", line.text):
            name = Heading(LABEL, pair[1]).section or ""
            sections.append(Section(name, line, lines=[line.saying(pair[2].strip().strip("\"'[]|>"))]))
        elif sections:
            sections[-1].lines.append(line)
    return sections


class _Outline:
    def __init__(self, start: BriefLine, headings: list[Heading]) -> None:
        self.named = {heading.section for heading in headings}
        self.headed = [heading.section for heading in headings if heading.level < LABEL]
        self.sections = [Section("Context", start)]
        self.parent: Section | None = None  # a section whose entries are its subheadings

    def take(self, line: BriefLine, below: BriefLine) -> None:
        heading = heading_of(line)
        if heading is None or self._is_prose(line, heading):
            self.sections[-1].lines.append(line)
        elif self._is_title(heading):
            self.sections += [Section("Title", line, lines=[line.saying(heading.words)]), Section("Context", line)]
        elif heading.section:
            self.parent = None
            self.sections.append(Section(heading.section, line, heading.level, [line.saying(heading.rest)]))
        else:
            self._refuse_near_miss(line, heading)
            refuse_heading(line, heading.words)
            self._take_unknown(line, heading, below)

    def _is_prose(self, line: BriefLine, heading: Heading) -> bool:
        if heading.level < LABEL:
            return False
        if heading.section:
            return heading.section in self.headed
        self._refuse_near_miss(line, heading)
        current = self.sections[-1]
        # "Risks:" on a line of its own ends a list, but "paths:" and a question's "Given that:" begin one.
        return bool(heading.rest) or current.empty or current.name in ("Question", "Evidence")

    def _is_title(self, heading: Heading) -> bool:
        if len(self.sections) > 1 or heading.level == LABEL:
            return False
        if heading.section:
            return heading.level == 1 and self.headed.count(heading.section) > 1
        return heading.level == 1 or (self.sections[0].empty and not self._missing(heading))

    def _missing(self, heading: Heading) -> str | None:
        meant = heading.near_miss()
        return None if meant in self.named or meant == "Title" else meant

    def _refuse_near_miss(self, line: BriefLine, heading: Heading) -> None:
        if meant := self._missing(heading):
            raise line.error(f'"{heading.words.partition(":")[0]}" is not a section. Did you mean "{meant}"?')

    def _take_unknown(self, line: BriefLine, heading: Heading, below: BriefLine) -> None:
        current = self.sections[-1]
        if current.name == "Evidence" and heading.level > current.level and (current.empty or is_evidence(below)):
            current.lines.append(replace(line, text=heading.words, kind="heading"))
            return
        if current.name != "Context":
            self.parent = current if current.empty else self.parent
            self.sections.append(Section("Context", line))
        self.sections[-1].lines.append(line)
        if (parent := self.parent) and heading.level <= parent.level:
            self.parent = None
        # Only the first rank of subheadings are entries: "Pros" under an option is not another option.
        elif parent and parent.entry_level in (0, heading.level):
            parent.entry_level = heading.level
            parent.lines.append(line.saying(heading.words if parent.name == "Question" else f"- {heading.words}"))
