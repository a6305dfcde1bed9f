"""Whose edit comes off next. Each person undoes and redoes their own."""

from macprobe.records.ancestry import Ancestry
from macprobe.records.map.change import EditMade, Saw, Work


class UndoStacks:
    def __init__(self) -> None:
        self._all: dict[str, EditMade] = {}
        self._done: dict[str, EditMade] = {}
        self._undone: dict[str, dict[str, EditMade]] = {}
        """By author."""
        self._undone_bare: dict[str, EditMade] = {}
        """By the entry of an undo that named no target."""
        self._latest_undos: list[str] = []
        self.work: dict[str, list[Work]] = {}
        """By row."""

    @property
    def rows(self) -> set[str]:
        return {row_id for made in self._done.values() for row_id in made.edit.rows}

    def last_done(self, by: str | None = None) -> EditMade | None:
        return next((each for each in reversed(self._done.values()) if by in (None, each.by)), None)

    def last_undone(self, by: str) -> EditMade | None:
        return next(reversed(self._undone.get(by, {}).values()), None)

    def resting_on(self, made: EditMade, saw: Saw) -> list[str]:
        """The other people whose work would lose its row, or its meaning, without this edit."""
        edits = (each for each in self._done.values() if made.is_foundation and set(each.rows) & set(made.rows))
        work = [Work(each.entry, each.by) for each in edits] + [
            w for row in made.new_rows for w in self.work.get(row, ())
        ]
        return sorted({each.by for each in work if each.by != made.by and saw(each.entry, made.entry)})

    def missed_an_undo(self, entry: str, ancestry: Ancestry) -> bool:
        return ancestry.forked and not all(ancestry.saw(entry, undo) for undo in self._latest_undos)

    def push(self, made: EditMade) -> None:
        self._all[made.entry] = self._done[made.entry] = made
        self._undone.pop(made.by, None)

    def undo(self, entry: str, target: str | None, saw: Saw) -> EditMade | None:
        """Format 1 named no target, and meant the last edit, by anyone, that its writer had."""
        self._latest_undos = [*(each for each in self._latest_undos if not saw(entry, each)), entry]
        if made := self._all.get(target or _last_seen(self._done, entry, saw)):
            made.undone_in.append(entry)
            self._done.pop(made.entry, None)
            self._undone.setdefault(made.by, {})[made.entry] = made
            self._undone_bare |= {} if target else {entry: made}
        return made

    def redo(self, entry: str, target: str | None, saw: Saw) -> EditMade | None:
        made = (
            self._all.get(target) if target else self._undone_bare.pop(_last_seen(self._undone_bare, entry, saw), None)
        )
        if made:
            made.undone_in.clear()
            self._undone.get(made.by, {}).pop(made.entry, None)
            self._done[made.entry] = made
        return made

    def forget_undone(self) -> None:
        self._undone.clear()


def _last_seen(by_entry: dict[str, EditMade], entry: str, saw: Saw) -> str:
    return next((each for each in reversed(by_entry) if saw(entry, each)), "")
