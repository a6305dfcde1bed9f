"""The history of a map is a list of changes: people's edits, and what seats and specialists brought."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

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


Change = EditMade | Arrived


def in_effect(changes: list[Change], ancestry: Ancestry) -> list[Change]:
    """An undo is passed over if it would take the ground from under an edit that it had not seen."""
    later: dict[str, list[EditMade]] = {}
    standing, saw = [], ancestry.saw
    for change in reversed(changes):
        if isinstance(change, EditMade):
            if change.undone_in and not (ancestry.forked and _bears_unseen_work(change, later, saw)):
                continue
            for row in change.rows:
                later.setdefault(row, []).append(change)
        standing.append(change)
    dropped = _settled_against([each for each in standing if isinstance(each, EditMade)], saw)
    return [each for each in reversed(standing) if not (isinstance(each, EditMade) and each.entry in dropped)]


def _bears_unseen_work(made: EditMade, later: dict[str, list[EditMade]], saw: Saw) -> bool:
    return made.is_foundation and any(
        saw(each.entry, made.entry)
        and not any(saw(undo, each.entry) or saw(each.entry, undo) for undo in made.undone_in)
        for row in made.rows
        for each in later.get(row, ())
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
