"""A design document cut at its headings, each part with the role that its heading usually has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from macprobe.formats.brief.headings import LABEL, Heading, typed_heading
from macprobe.formats.brief.lines import refuse_too_long
from macprobe.formats.markdown import Block, lines_of, read_markdown, without_comments
from macprobe.records.text import plain

Role = Literal["problem", "non-goals", "options", "alternatives", "conclusion", "other"]

# Of a heading's letters alone. "Options" list every choice; "alternatives" leave out the author's own.
_ROLES: dict[Role, str] = {
    "problem": r"(context|background|problem|motivation|goals|requirements|constraints|decisiondrivers)"
    r"(statement|description|and(problemstatement|problem|scope|motivation|context|background|goals|nongoals))?",
    "non-goals": r"nongoals?|outofscope|notinscope|nonrequirements",
    "options": r"(considered|possible)?(options|solutions)(considered)?",
    "alternatives": r"(rationaleand|considered|rejected|other)?alternat(e|ives?)(considered|syntax|designs?|solutions"
    r"|approaches|options)?|(rejected|other)(ideas|options|proposals|approaches)(considered)?",
    "conclusion": r"(decision|status|outcome|rationale|resolution|conclusion|consequences|recommend|chosen|propos"
    r"|abstract|summary|specification|prosandcons|rejection|acceptance|guidelevel|referencelevel).*"
    r"|(actual|detailed)?design|solution|overview|tldr|drawbacks",
}
_ANCHOR = re.compile(r"\[[^\]]+\]: #\S*\s*|\.\. _[^:]+:\s*")
_RST_HEADING = re.compile(r"(?<=\n\n)(\S.*)\n([~^'\"*+])\2{3,}[ \t]*$", re.M)


@dataclass
class Part:
    heading: Heading
    role: Role
    parent: "Part | None" = None
    inherits: bool = False
    """Its own heading says nothing of its role."""
    blocks: list[tuple[Block, str]] = field(default_factory=list)
    """Each with its lines as typed."""


def outline(text: str, name: str) -> list[Part]:
    """The first part is whatever stands before any heading."""
    refuse_too_long(text, name)
    source = _RST_HEADING.sub(r"### \1\n", plain("\n".join(lines_of(text))))
    parts = [Part(Heading(0, ""), "other")]
    for piece in _pieces(source, name):
        if isinstance(piece, Heading):
            parts.append(_opened(piece, parts[-1]))
        else:
            parts[-1].blocks.append(piece)
    return parts


def _role_of(heading: Heading) -> Role | None:
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, heading.name)), None)


def _opened(heading: Heading, last: Part) -> Part:
    parent = last
    while parent.parent and parent.heading.level >= heading.level:
        parent = parent.parent
    role = _role_of(heading)
    # "Background" under "Decision" is part of the decision, and "Goals" under an option is part of that option.
    if role is None or (role == "problem" and parent.role not in ("other", "problem") and parent.heading.level > 1):
        return Part(heading, parent.role, parent, inherits=True)
    return Part(heading, role, parent)


def _pieces(source: str, name: str) -> Iterator[Heading | tuple[Block, str]]:
    lines = source.split("\n")
    for block in read_markdown(source, name):
        typed = without_comments("\n".join(lines[block.first - 1 : block.last])).strip("\n")
        if block.kind == "heading" and not typed.startswith(" "):
            yield Heading(block.level, without_comments(block.text).rpartition("\n")[2].strip())
        elif block.kind == "paragraph":
            yield from _paragraph(block, typed)
        elif block.kind != "rule" and typed.strip():
            yield block, typed


def _paragraph(block: Block, typed: str) -> Iterator[Heading | tuple[Block, str]]:
    """Pasted from a word processor, a heading is a bare line, a bold one or a label."""
    held: list[str] = []
    for line in (line for line in typed.split("\n") if not _ANCHOR.fullmatch(line)):
        heading = typed_heading(line) or Heading(LABEL, line.strip())
        is_title = len(line.split(":")[0].split()) < 5 and not line.rstrip().endswith(".") and not line[:1].islower()
        if is_title and not line.startswith(" ") and _role_of(heading):
            yield from [(block, "\n".join(held))] * bool(held)
            yield Heading(LABEL, heading.words.partition(":")[0].strip("*_ "))
            held = [heading.rest] * bool(heading.rest)
        else:
            held.append(line)
    yield from [(block, "\n".join(held))] * bool(held)
