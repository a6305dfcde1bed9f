"""A change to a brief that a seat offers. Nothing changes until the operator accepts it."""

from collections.abc import Iterable
from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.brief import Brief

Section = Literal["question", "context", "options", "cruxes", "anti_brief", "evidence"]


class Suggestion(Record):
    section: Section
    lines: tuple[Text, ...]
    replaces: tuple[Text, ...] = ()
    fault: Literal["two_readings", "two_statements"] | None = None
    readings: tuple[Text, ...] = ()

    def applied_to(self, held: Iterable[str]) -> tuple[str, ...]:
        """The new lines stand where the first of the replaced ones stood, else last."""
        lines = [new for old in held for new in (self.lines if old in self.replaces else [old])]
        return tuple(dict.fromkeys([*lines, *self.lines]))


def with_suggestions(brief: Brief, accepted: Iterable[Suggestion]) -> Brief:
    for each in accepted:
        change: dict[str, object]
        if each.section == "question":
            change = {"question": each.lines[0], "title": brief.title if brief.has_own_title else ""}
        elif each.section == "context":
            change = {"context": "\n\n".join([brief.context, *each.lines]).strip()}
        elif each.section == "evidence":
            change = {"evidence": brief.evidence.model_copy(update={"paths": each.applied_to(brief.evidence.paths)})}
        else:
            change = {each.section: each.applied_to(getattr(brief, each.section))}
        brief = brief.model_copy(update=change)
    return brief
