"""The redacted copy that builders start from, and what they changed in theirs.

Files are compared as bytes, outside the sandbox. git is never run in a folder that a builder could write.
"""

import os
import shutil
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.admission import is_safe_name
from macprobe.evidence.export import write_new
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import is_secret_file
from macprobe.records.freeze import covers
from macprobe.records.patch import FileChange, Version
from macprobe.sandbox.limits import MB
from macprobe.seats.agents.room import configures_agents
from macprobe.store.settings import FILE_NAME

MAX_FILES = 1_000
MAX_BYTES = 50 * MB
_LITTER = {".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}


@dataclass(frozen=True)
class Original:
    """The checkout as it was when the build began. Nothing writes to `tree`."""

    evidence: FrozenEvidence
    tree: Path
    repository: Repository
    taken: float

    def copy(self, folder: Path, changes: Sequence[FileChange], skip: Callable[[str], bool] = lambda _: False) -> None:
        def skipped(_folder: str, names: list[str]) -> list[str]:
            return list(filter(skip, names))

        shutil.copytree(self.tree, folder, symlinks=True, ignore=skipped, dirs_exist_ok=True)
        for change in changes:
            if change.before:
                (folder / change.path).unlink()
        for path, _, after in changes:
            if after:
                if (folder / path).is_dir():  # its files are all deleted
                    shutil.rmtree(folder / path)
                write_new(folder, path, after.content, after.executable)

    def changes_in(self, folder: Path) -> tuple[list[FileChange], list[str]]:
        """The patch, and the paths that were written but may not be in it."""
        was = {path: found for path, found in _files(self.tree) if not configures_agents(path)}
        now = dict(_files(folder))
        ignored = self.repository.would_ignore([path for path in now if path not in was and is_safe_name(path)])
        differing = [
            path
            for path in sorted((was.keys() | now.keys()) - ignored)
            if not (path in was and path in now and was[path].st_size == now[path].st_size)
            or _version(self.tree / path) != _version(folder / path)
        ]
        if len(differing) > MAX_FILES or sum(now[path].st_size for path in differing if path in now) > MAX_BYTES:
            raise BadInput(f"It changes more than {MAX_FILES:,} files or {MAX_BYTES // MB} MB.")
        left_out = [
            path
            for path in differing
            if self._is_barred(path, is_new=path not in was) or (path in now and stat.S_ISLNK(now[path].st_mode))
        ]
        return [
            FileChange(
                path,
                _version(self.tree / path) if path in was else None,
                _version(folder / path) if path in now else None,
            )
            for path in differing
            if path not in left_out
        ], left_out

    def has_moved(self, changes: Sequence[FileChange]) -> bool:
        """Whether one of these files of the real checkout was saved or deleted since."""
        real = ((self.repository.folder / change.path, change.before) for change in changes)
        return any(file.lstat().st_ctime > self.taken if os.path.lexists(file) else before for file, before in real)

    def _is_barred(self, path: str, *, is_new: bool) -> bool:
        """A file that looks new to the builder may be one that was kept from it."""
        freeze = self.evidence.freeze
        if not is_new:
            return any(item.folder and item.source == path for item in freeze.stored)
        taken = (item.path.removesuffix("/") for item in freeze.omitted)
        return (
            not is_safe_name(path)
            or configures_agents(path)
            or is_secret_file(path)
            or any(covers(name, path) for name in (FILE_NAME, "dives", *taken))
        )


def _files(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.stat_result]]:
    """No link is followed, and a pipe or a socket is no file."""
    for entry in list(os.scandir(folder)):
        if entry.name in _LITTER:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files(Path(entry), f"{prefix}{entry.name}/")
        elif entry.is_symlink() or entry.is_file():
            yield prefix + entry.name, entry.stat(follow_symlinks=False)


def _version(file: Path) -> Version:
    if file.is_symlink():
        return Version(os.fsencode(file.readlink()), link=True)
    return Version(file.read_bytes(), bool(file.stat().st_mode & stat.S_IXUSR))
