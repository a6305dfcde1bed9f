"""A tree that can be put back as it was, at the cost of only what a check changed."""

import hashlib
import mmap
import os
import stat
import tempfile
import time
from collections.abc import Callable, Collection
from pathlib import Path

Export = Callable[[Path, Collection[str] | None], None]
"""Writes into a new folder at least the files of these names, or with None all."""
_TICK_SECONDS = 0.01
"""The longest step of the clock by which Linux stamps files."""


class PristineTree:
    """A file is judged by its inode and ctime, which no check can set. Names here begin with a slash."""

    def __init__(self, home: Path, export: Export) -> None:
        self.path, self._home, self._export = home / "tree", home, export
        export(self.path, None)
        self._trusts_ctime = _ctime_tells(home / "probe")
        self._folders: dict[str, list[str]] = {}
        """Outermost first, each with what it holds."""
        self._list("")
        self._stamps: dict[str, object] = {}
        self._stamp_anew(["", *(name for names in self._folders.values() for name in names)])

    def restore(self) -> None:
        """Call once nothing runs in it. After an OSError it is of no more use."""
        seen = self._survey()
        changed = {name for name, stamp in self._stamps.items() if seen.get(name) != stamp}
        if not changed:
            return
        lost = changed - self._folders.keys()
        rebuilt = [folder for folder, names in self._folders.items() if folder in changed or lost & set(names)]
        with tempfile.TemporaryDirectory(dir=self._home) as spare:
            if lost:
                self._export(Path(spare, "lost"), {name[1:] for name in lost})
            for number, folder in enumerate(rebuilt):
                self._rebuild(folder, f"{spare}/{number}", f"{spare}/lost", lost, seen)
        self._stamp_anew([*self._folders, *(name for folder in rebuilt for name in self._folders[folder])])

    def _rebuild(self, folder: str, aside: str, fresh: str, lost: set[str], seen: Collection[str]) -> None:
        """A new folder, since a check may have set the old one's mode or attributes. What it added stays aside."""
        if folder in seen:
            Path(f"{self.path}{folder}").rename(aside)
        Path(f"{self.path}{folder}").mkdir()
        for name in self._folders[folder]:
            if name in lost or name in seen:
                source = fresh + name if name in lost else aside + name.removeprefix(folder)
                os.rename(source, f"{self.path}{name}")  # noqa: PTH104

    def _survey(self) -> dict[str, object]:
        """The stamp of each name that is still there. A link in a folder's place is never followed."""
        seen = {"": self._stamp("")}
        for folder, names in self._folders.items():
            for name in names if folder in seen else ():
                if stamp := self._stamp(name):
                    seen[name] = stamp
        return seen

    def _stamp(self, name: str) -> object:
        path = f"{self.path}{name}"
        try:
            status = os.lstat(path)
        except FileNotFoundError:
            return None
        if stat.S_ISDIR(status.st_mode) != (name in self._folders):
            return None
        stamp = status.st_ino, status.st_ctime_ns, status.st_mode, status.st_size
        if self._trusts_ctime or not stat.S_ISREG(status.st_mode):
            return stamp
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return stamp, hashlib.sha256(file.read()).digest()

    def _stamp_anew(self, names: list[str]) -> None:
        self._stamps |= {name: self._stamp(name) for name in names}
        time.sleep(_TICK_SECONDS)  # so that any later change has a later time

    def _list(self, folder: str) -> None:
        with os.scandir(f"{self.path}{folder}") as entries:
            is_folder = {f"{folder}/{entry.name}": entry.is_dir(follow_symlinks=False) for entry in entries}
        self._folders[folder] = list(is_folder)
        for name in filter(is_folder.get, is_folder):
            self._list(name)


def _ctime_tells(probe: Path) -> bool:
    """Where it does not, contents are compared too: tmpfs misses writes through a map, and some disks count seconds."""
    probe.write_bytes(b"\0")
    times = {probe.stat().st_ctime_ns}
    for _ in range(2):
        time.sleep(_TICK_SECONDS)
        with probe.open("r+b") as file, mmap.mmap(file.fileno(), 1) as mapped:
            mapped[0] += 1
        times.add(probe.stat().st_ctime_ns)
    return len(times) == 3
