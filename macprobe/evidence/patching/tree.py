"""Applying a patch to the working tree, wholly or not at all. Git is never run."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from macprobe.errors import CheckFailed
from macprobe.evidence.admission import is_safe_name
from macprobe.evidence.patching.merging import is_unchanged, merged
from macprobe.evidence.patching.renames import Move, with_renames
from macprobe.evidence.patching.restoring import Refusal
from macprobe.evidence.secrets import is_secret_file
from macprobe.records.patch import FileChange
from macprobe.records.text import one_line, plain


class Write(NamedTuple):
    file: Path
    found: bytes | None
    """What it holds now."""
    content: bytes | None
    """None deletes it."""
    mode: int | None = None
    """None for a new file, which takes the usual one."""
    executable: bool | None = None
    """None leaves it as it is."""


class WorkingTree:
    def __init__(self, root: Path, dives: Path) -> None:
        self._root, self._dives = root.resolve(), Path(str(dives.resolve()).casefold())

    def writes(self, changes: Sequence[FileChange]) -> list[Write]:
        """What applying would do, deletions first. It changes nothing, and names every file that refuses."""
        deleted = {self._root / change.path for change in changes if not change.after}
        writes, causes = [], []
        for move in with_renames(changes):
            try:
                writes += self._writes(move, deleted)
            except (Refusal, UnicodeError) as refusal:
                cause = refusal if isinstance(refusal, Refusal) else "its encoding is broken"
                causes.append(f"{one_line(plain(move.path))}: {cause}.")
        if causes:
            raise CheckFailed("The patch cannot be applied, and nothing was changed. " + " ".join(causes))
        return sorted(writes, key=lambda write: write.content is not None)

    @contextmanager
    def applying(self, changes: Sequence[FileChange]) -> Iterator[None]:
        """Undone if any write fails, or the body does. All that needs room on the disk is done first."""
        writes = self.writes(changes)
        with tempfile.TemporaryDirectory(prefix=".macprobe-", dir=self._root) as name, ExitStack() as undo:
            Path(name, ".gitignore").write_text("*\n")  # a kill would leave it behind
            staged = [_staged(write, Path(name, str(number))) for number, write in enumerate(writes)]
            for write, (old, new) in zip(writes, staged, strict=True):
                if _content(write.file) != write.found:
                    raise CheckFailed(f"{write.file} was saved while the patch was applied. Nothing was changed.")
                self._put(write.file, new)
                undo.callback(self._put, write.file, old)
            yield
            undo.pop_all()

    def _writes(self, move: Move, deleted: set[Path]) -> list[Write]:
        before, after = move.before, move.after
        if any(side and side.link for side in (before, after)):
            raise Refusal("it is a symbolic link, which you must change by hand")
        source, file = self._file(move.source, deleted), self._file(move.path, deleted)
        real = _content(source) if before else None
        if before and not after:
            if real is not None and not is_unchanged(move.source, before.content, real):
                raise Refusal("the patch deletes it, and it has changed since the build")
            return [] if real is None else [Write(file, real, None)]
        assert after
        if before and real is None:
            raise Refusal(f"{'it' if source == file else move.source} has been deleted or moved since the build")
        content = merged(move.source, before.content if before else b"", after.content, real or b"")
        found = _content(file)
        if (source != file or not before) and found not in (None, content):
            raise Refusal("the patch makes this file, and there is one already")
        executable = None if before and before.executable == after.executable else after.executable
        write = Write(file, found, content, source.stat().st_mode if before else None, executable)
        return [write] if source == file else [Write(source, real, None), write]

    def _file(self, path: str, deleted: set[Path]) -> Path:
        file = self._root / path
        if not is_safe_name(path):
            raise Refusal("it is outside the repository, or inside .git")
        if Path(str(file).casefold()).is_relative_to(self._dives):
            raise Refusal("it is inside dives/")
        if is_secret_file(path):
            raise Refusal("it is a secret file")
        folders = file.parents[: path.count("/")]
        if any(each.is_symlink() for each in (file, *folders)):
            raise Refusal("the way to it is through a symbolic link")
        if any((folder / ".git").exists() for folder in folders):
            raise Refusal("it is inside another repository")
        if any(folder.exists() and not folder.is_dir() and folder not in deleted for folder in folders):
            raise Refusal("a file stands where its folder should be")
        if file.exists() and not file.is_file() and not _is_emptied(file, deleted):
            raise Refusal("a folder has its name")
        return file

    def _put(self, file: Path, staged: Path | None) -> None:
        if staged:
            file.parent.mkdir(parents=True, exist_ok=True)
            staged.replace(file)
            return
        file.unlink()
        with suppress(OSError):  # as git does, up to the first that is not empty
            for folder in file.relative_to(self._root).parents[:-1]:
                (self._root / folder).rmdir()


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def _is_emptied(folder: Path, deleted: set[Path]) -> bool:
    inside = list(folder.iterdir()) if folder.is_dir() else []
    return bool(inside) and all(each in deleted or _is_emptied(each, deleted) for each in inside)


def _staged(write: Write, new: Path) -> tuple[Path | None, Path | None]:
    """A copy of the file as it is, and the file as it will be."""
    old = None if write.found is None else Path(shutil.copy2(write.file, new.with_suffix(".old")))
    if write.content is None:
        return old, None
    with new.open("xb") as file:
        file.write(write.content)
        file.flush()
        os.fsync(file.fileno())
    mode = stat.S_IMODE(write.mode or new.stat().st_mode)
    if write.executable is not None:
        mode = mode | (mode & 0o444) >> 2 if write.executable else mode & ~0o111
    new.chmod(mode)
    return old, new
