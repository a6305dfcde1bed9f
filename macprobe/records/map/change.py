"""The history of a map is a list of changes: people's edits, and what seats and specialists brought."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from macprobe.records.ancestry import Ancestry
from macprobe.records.map.edits import Add, Edit, Split
from macprobe.records.map.row import Rows

Saw = Callable[[str, str], bool]
"""Whether the writer of the first entry had seen the second."""


@dataclass(eq=False)
class EditMade:
    edit: Edit
    entry: str
    by: str
    at: datetime
    by_integrator: bool = True
    undone_in: list[str] = field(default_factory=list)
    """The entries that took it back, since it was last redone."""

    @property
    def new_rows(self) -> tuple[str, ...]:
        if isinstance(self.edit, Split):
            return tuple(part.row for part in self.edit.parts)
        return self.edit.rows if isinstance(self.edit, Add) else ()

    @property
    def rows(self) -> tuple[str, ...]:
        """All that it names."""
        cause = [self.edit.cause] if self.edit.kind == "fold" and self.edit.cause else []
        return tuple(dict.fromkeys((*self.edit.rows, *self.new_rows, *cause)))

    @property
    def is_foundation(self) -> bool:
        """It made a row what it is, so later work on that row rests on it."""
        return self.edit.kind in ("add", "split", "merge", "reword")


@dataclass(eq=False)
class Arrived:
    """A late packet, a remark or a verdict. It stays, whatever is undone around it."""

    apply: Callable[[Rows], Rows]
    """Returns the whole map."""
    entry: str = ""
    """Given if it can reopen a row."""


class Work(NamedTuple):
    """What is no edit but needs its row: a verdict, a remark, an answer or a comment."""

    entry: str
    by: str


Change = EditMade | Arrived


def in_effect(changes: list[Change], work: dict[str, list[Work]], ancestry: Ancestry) -> list[Change]:
    """An undo is passed over if it would take the ground from under an edit that it had not seen."""
    later: dict[str, list[EditMade]] = {}
    standing, saw = [], ancestry.saw
    for change in reversed(changes):
        if isinstance(change, EditMade):
            if change.undone_in and not (ancestry.forked and _bears_unseen_work(change, later, work, saw)):
                continue
            for row in change.rows:
                later.setdefault(row, []).append(change)
        standing.append(change)
    dropped = _settled_against([each for each in standing if isinstance(each, EditMade)], saw)
    return [each for each in reversed(standing) if not (isinstance(each, EditMade) and each.entry in dropped)]


def _bears_unseen_work(made: EditMade, later: dict[str, list[EditMade]], work: dict[str, list[Work]], saw: Saw) -> bool:
    entries = [each.entry for row in made.rows if made.is_foundation for each in later.get(row, ())]
    entries += [each.entry for row in made.new_rows for each in work.get(row, ())]
    return any(
        saw(entry, made.entry) and not any(saw(undo, entry) or saw(entry, undo) for undo in made.undone_in)
        for entry in entries
    )


def _settled_against(edits: list[EditMade], saw: Saw) -> set[str]:
    """What one settlement drops and another kept at the same time is in conflict again."""
    settlements = [(each.entry, each.edit) for each in edits if each.edit.kind == "settle"]
    keepers: dict[str, list[str]] = {}
    for entry, settlement in settlements:
        keepers.setdefault(settlement.kept, []).append(entry)
    return {
        dropped
        for entry, settlement in settlements
        for dropped in settlement.dropped
        if all(saw(entry, keeper) or saw(keeper, entry) for keeper in keepers.get(dropped, ()))
    }
