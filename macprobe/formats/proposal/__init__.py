"""An ADR, RFC, PEP or design document, read by its headings as the start of a brief.

Only what stands under a heading that is known to state the problem is used, so an unknown heading leaks nothing.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from macprobe.formats.brief.document import MAX_ENTRIES
from macprobe.formats.brief.lists import PLACEHOLDER, without_bullet
from macprobe.formats.proposal.outline import Part, Role, outline
from macprobe.formats.proposal.wording import concludes, is_marked_chosen, option_names
from macprobe.records.text import one_line

OPEN_QUESTION = "What should be done about the problem described here?"
NO_CHANGE = "Leave things as they are"
_TITLE_FIELD = re.compile(r"^title:[ \t]*[\"']?(.+?)[\"']?$", re.I | re.M)


@dataclass(frozen=True)
class Proposal:
    question: str
    context: str
    options: tuple[str, ...]
    non_goals: tuple[str, ...]
    headings: dict[Role, tuple[str, ...]]
    conclusion: tuple[str, ...]
    """The paragraphs in which it takes its side."""
    is_brief: bool

    @property
    def is_recognised(self) -> bool:
        """Older PEPs have no heading for the problem, but several for the answer."""
        concluding = len(self.headings.get("conclusion", ()))
        has_more = bool(self.headings.keys() - {"other", "conclusion"})
        return not self.is_brief and concluding >= (1 if has_more else 3)


def read_proposal(text: str, name: str) -> Proposal:
    parts = outline(text, name)
    stated = _paragraphs(parts, "problem")
    problem = [each for each in stated if not concludes(each)]
    headings: dict[Role, tuple[str, ...]] = {}
    for part in parts[1:]:
        if not part.inherits or (part.role == "other" and part is not parts[1]):
            headings[part.role] = (*headings.get(part.role, ()), part.heading.words)
    return Proposal(
        question=_question(problem),
        context="\n\n".join(problem),
        options=in_neutral_order(_options(parts))[: MAX_ENTRIES["Options"]],
        non_goals=tuple(_non_goals(parts))[: MAX_ENTRIES["Anti-brief"]],
        headings=headings,
        conclusion=(*_paragraphs(parts, "conclusion"), *filter(concludes, stated)),
        is_brief=any(part.heading.section in ("Question", "Anti-brief") for part in parts),
    )


def in_neutral_order(options: Iterable[str]) -> tuple[str, ...]:
    """By the alphabet, since authors put their favourite first or last."""
    distinct = {option.casefold(): option for option in options if not PLACEHOLDER.match(option)}
    return tuple(distinct[key] for key in sorted(distinct))


def _paragraphs(parts: list[Part], role: Role) -> list[str]:
    return [typed for part in parts if part.role == role for _, typed in part.blocks]


def _question(problem: list[str]) -> str:
    """Never the title, which is so often the answer."""
    last = (re.split(r"(?<=[.!?])\s", one_line(each))[-1] for each in problem if not each.startswith(("-", "*", " ")))
    return next((sentence for sentence in last if sentence.endswith("?")), OPEN_QUESTION)


def _entries(part: Part) -> Iterator[str]:
    """Its list items and its table's first column, else its lines or paragraphs."""
    listed = [block for block, _ in part.blocks if block.kind in ("list", "table")]
    for block in listed:
        yield from (entry.children[0].text for entry in block.children[block.kind == "table" :] if entry.children)
    for typed in () if listed else (typed for block, typed in part.blocks if block.kind == "paragraph"):
        lines = typed.split("\n")
        is_wrapped = any(line.lstrip()[:1].islower() for line in lines[1:])
        yield from map(without_bullet, [typed] if is_wrapped else lines)


def _non_goals(parts: list[Part]) -> Iterator[str]:
    lines = (one_line(entry) for part in parts if part.role == "non-goals" for entry in _entries(part))
    # "We will not..." is how a non-goal is put, and no conclusion.
    return (line for line in lines if not PLACEHOLDER.match(line) and not concludes(line.replace("will not", "")))


def _named(parts: list[Part], role: Role) -> Iterator[str]:
    for part in (part for part in parts if part.role == role and not part.inherits):
        below = [each.heading.words for each in parts if each.parent is part and each.inherits]
        yield from below or _entries(part)


def _options(parts: list[Part]) -> list[str]:
    listed, others = list(_named(parts, "options")), list(_named(parts, "alternatives"))
    if not listed and not any(map(is_marked_chosen, others)) and (own := _own_option(parts)):
        others.append(own)
    names = option_names(listed or others)
    return [*names, NO_CHANGE] if len(names) == 1 else names


def _own_option(parts: list[Part]) -> str:
    """A PEP or an ADR is titled with what it proposes. Any other document opens a section with it."""
    if field := _TITLE_FIELD.search("\n".join(typed for _, typed in parts[0].blocks)):
        return field[1]
    if any(part.heading.name == "decision" for part in parts) and parts[1].heading.level == 1 and parts[1].inherits:
        return parts[1].heading.words
    said = (part for part in parts if part.role == "conclusion" and part.heading.name != "status")
    return next((typed for part in said for block, typed in part.blocks if block.kind == "paragraph"), "")
