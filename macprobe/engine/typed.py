"""The engine reads paths from the project's root, and an operator types them from wherever they stand."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from macprobe.store.dive import MARKER
from macprobe.store.places import from_root, under


class TypedIn(NamedTuple):
    """Gives the engine's name for what was typed in `folder`. An id, a URL or a sentence comes back as it is."""

    root: Path
    folder: Path

    def path(self, typed: str) -> str:
        """A namesake in the root is never taken for it."""
        return self._moved(typed) if _is_in(self.folder, typed) or _is_in(self.root, typed) else typed

    def path_or_root(self, typed: str) -> str:
        """For a line of a brief. What is not in the folder is meant from the root, as it would be there."""
        return self._moved(typed) if _is_in(self.folder, typed) else typed

    def dive(self, typed: str) -> str:
        whole, _, number = typed.rpartition("/")
        names = (typed, whole) if whole and number.isdecimal() else (typed,)
        is_folder = any(_is_in(under(self.folder, name), MARKER) for name in names)
        return str(under(self.folder, typed)) if is_folder else typed

    def dives_or_files(self, typed: Sequence[str]) -> list[str]:
        """If one is a file, all are."""
        places = (under(base, name) for name in typed for base in (self.folder, self.root))
        return list(map(self._moved if any(map(os.path.isfile, places)) else self.dive, typed))

    def _moved(self, typed: str) -> str:
        place = under(self.folder, typed)
        return typed if not typed or place == under(self.root, typed) else from_root(self.root, place)


def _is_in(folder: Path, name: str) -> bool:
    return os.path.exists(under(folder, name))  # noqa: PTH110 - a long sentence makes Path raise
