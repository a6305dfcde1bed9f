"""The questions that a workspace puts to its index."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from pathlib import Path
from sqlite3 import Connection

from macprobe.records.findable import Decided, Found
from macprobe.records.past import PastDive
from macprobe.store.base import Base
from macprobe.store.index import searching
from macprobe.store.index.database import Dives, Index
from macprobe.store.index.entries import stamps_in
from macprobe.store.summary import Summary

_COPIED_SINGLY = 10
"""Past this many dives, one copy of them all is quicker."""


class Memory:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._on_disk, self._committed = Index(str(folder)), Index(f"{folder} at a base")

    def search(self, typed: Sequence[str], limit: int) -> Found:
        found = self._on_disk.ask(self._dives(), lambda db: searching.search(db, typed, limit))
        return found._replace(unread=self._on_disk.unread)

    def resting_on(self, paths: Collection[str], wanted: Callable[[Summary], bool], limit: int | None) -> list[Decided]:
        def first(db: Connection) -> list[Decided]:
            return list(islice((each for each in searching.resting_on(db, paths) if wanted(each.summary)), limit))

        return self._on_disk.ask(self._dives(), first)

    def past(self, base: Base | None) -> list[PastDive]:
        """Newest day first. With a base, whatever git tracks is as that commit has it."""
        past = self._on_disk.past(self._dives())
        if base:
            own = {folder.name: past[folder.name] for folder in base.own(self._folder / name for name in past)}
            past = own | self._committed.past(self._dives_at(base))
        return [past[name] for name in sorted(past, reverse=True)]

    def _dives(self) -> Dives:
        return Dives(stamps_in(self._folder), lambda names: [self._folder / name for name in names])

    def _dives_at(self, base: Base) -> Dives:
        """Stamped with git's own hashes, so that a new base costs only the dives that differ in it."""

        def folders(names: Sequence[str]) -> list[Path]:
            whole = base.original(self._folder) if len(names) > _COPIED_SINGLY else None
            return [whole / name if whole else base.original(self._folder / name) for name in names]

        return Dives(base.trees_in(self._folder), folders)
