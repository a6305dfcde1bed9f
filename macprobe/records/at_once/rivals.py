"""Which entries were written about one thing without sight of each other."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

from macprobe.records.conflicts import Conflict, Side
from macprobe.records.journal import Entry

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


class Write(NamedTuple):
    entry: Entry
    value: Any
    words: str

    @property
    def side(self) -> Side:
        return Side(entry=self.entry.id, by=self.entry.by, at=self.entry.at, words=self.words)


class Rivals:
    """For each key, the writes that no later one has seen. Without a merge there is only ever one."""

    def __init__(self, state: "DiveState") -> None:
        self._state = state
        self._latest: dict[Hashable, list[Write]] = {}

    def standing(self, key: Hashable) -> list[Write]:
        return self._latest.get(key, [])

    def unseen(self, key: Hashable, entry: Entry) -> list[Write]:
        return [each for each in self.standing(key) if not self._state.saw(entry.id, each.entry.id)]

    def write(self, key: Hashable, entry: Entry, value: object = None, words: str = "") -> list[Write]:
        """Returns all that now stand, with this one last."""
        self._latest[key] = [*self.unseen(key, entry), Write(entry, value, words)]
        return self._latest[key]

    def contest(self, about: str, entry: Entry, value: object, words: str, item: str | None = None) -> None:
        """Writes that differ are a conflict, until one comes that saw them all."""
        key = conflict_key(about, item)
        writes = self.write(key, entry, value, words)
        if any(each.value != value for each in writes):
            sides = tuple(each.side for each in writes)
            self._state.stage_conflicts[key] = Conflict(about=about, sides=sides, item=item)
        else:
            self._state.stage_conflicts.pop(key, None)


def conflict_key(about: str, thing: str | None) -> str:
    return f"{about} of {thing}" if thing else about
