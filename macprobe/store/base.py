"""The commit that governs a review. Whatever git tracks is read from there, since the change may have edited it."""

import os
import shutil
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from macprobe.errors import BadInput
from macprobe.records.base import digest
from macprobe.store import places
from macprobe.store.files import file_stamp

_LINK = "120000"
_KEPT_SECONDS = 3 * 24 * 3600


class Base:
    def __init__(self, root: Path, commit: str) -> None:
        self.root, self.commit = root, commit
        self._tracked_at = lru_cache(maxsize=1)(self._tracked)

    def locate(self, path: Path, *, whole: bool = False) -> Path:
        """Where to read it. What the commit lacks is not there. A program needs the `whole` tree around it."""
        if (name := self._name(path)) is None or self.own([path]):
            return path
        return (self.tree() if whole else self._copy(name)) / name

    def root_for(self, path: Path) -> Path:
        """The workspace, or the copy in which `locate` finds it."""
        return self.root if (name := self._name(path)) is None or self.own([path]) else self._copy(name)

    def original(self, path: Path) -> Path:
        """As the commit has it, whatever is on the disk."""
        name = path.relative_to(self.root).as_posix()
        return self._copy(name) / name

    def tree(self) -> Path:
        return self._copy("")

    def trees_in(self, folder: Path) -> dict[str, str]:
        """The hash of each folder that the commit has in this one, by name."""
        listed = self._git("ls-tree", "-d", "-z", self.commit, "--", f"{folder.relative_to(self.root).as_posix()}/")
        entries = (entry.split("\t", 1) for entry in _fields(listed))
        return {name.rpartition("/")[2]: details.split()[2] for details, name in entries}

    def own(self, paths: Iterable[Path]) -> list[Path]:
        """Those of which git tracks nothing: no file in them, and no link or submodule above them."""
        files, folders = self._tracked_at(file_stamp(self._index))

        def is_own(name: PurePosixPath) -> bool:
            return str(name) not in folders and files.isdisjoint(map(str, (name, *name.parents)))

        return [path for path in paths if (name := self._name(path)) is None or is_own(PurePosixPath(_folded(name)))]

    def edited(self, head: str | None, paths: Iterable[Path]) -> list[str]:
        """The files at these paths that differ in `head`, or without one in the tracked files on the disk."""
        names = [name for path in paths if (name := self._name(path))]
        options = ("--name-only", "-z", "--no-renames", "--relative", self.commit, *filter(None, [head]))
        return _fields(self._git("diff", *options, "--", *names)) if names else []

    def _name(self, path: Path) -> str | None:
        """None outside the workspace."""
        spellings = (Path(os.path.normpath(path)), path.resolve())
        inside = (each.relative_to(self.root) for each in spellings if each.is_relative_to(self.root))
        return next((each.as_posix() for each in inside), None)

    @cached_property
    def _modes(self) -> dict[str, str]:
        entries = (entry.split("\t", 1) for entry in _fields(self._git("ls-tree", "-r", "-z", self.commit)))
        return {name: details.split()[0] for details, name in entries}

    @cached_property
    def _index(self) -> Path:
        return self.root / os.fsdecode(self._git("rev-parse", "--git-path", "index")).removesuffix("\n")

    def _tracked(self, _index_stamp: str) -> tuple[set[str], set[str]]:
        """The files, and the folders above them. Git rewrites its index whenever it puts one on the disk."""
        files = set(map(_folded, {*_fields(self._git("ls-files", "-z", "--with-tree=HEAD")), *self._modes}))
        nearest = {PurePosixPath(folder) for folder in {name.rpartition("/")[0] for name in files}}
        return files, {str(each) for folder in nearest for each in (folder, *folder.parents)}

    def _copy(self, part: str) -> Path:
        """A folder that holds that part of the tree. Its path never changes, since recorded calls are keyed by it."""
        folder = places.state_home().resolve() / "bases" / digest([str(self.root), self.commit, part])[:20]
        if not folder.is_dir():
            names = [name for name in self._modes if not part or _overlap(name, part)]
            if part and any(self._modes[name] == _LINK for name in names):
                return self.tree()
            self._write(names, folder)
        folder.touch()
        return folder

    def _write(self, names: list[str], folder: Path) -> None:
        folder.parent.mkdir(parents=True, exist_ok=True)
        _drop_unused(folder.parent)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (files := Path(scratch, "files")).mkdir()
            git_folder = os.fsdecode(self._git("rev-parse", "--absolute-git-dir")).removesuffix("\n")
            tree = self._git("rev-parse", f"{self.commit}:./").decode().strip()
            apart = ("-C", str(files), f"--git-dir={git_folder}", "--work-tree=.", "-c", "core.sparseCheckout=false")
            env = {"GIT_INDEX_FILE": str(Path(scratch, "index")), "GIT_LFS_SKIP_SMUDGE": "1"}
            self._git(*apart, "read-tree", tree, env=env)
            self._git(*apart, "checkout-index", "-z", "--stdin", given=_joined(names), env=env)
            try:
                files.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another process was first
                    raise

    def _git(self, *arguments: str, given: bytes = b"", env: dict[str, str] | None = None) -> bytes:
        safely = ("-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false")
        ran = subprocess.run(
            ["git", *safely, "--no-optional-locks", "--literal-pathspecs", *arguments],
            cwd=self.root,
            env=os.environ | (env or {}),
            input=given,
            capture_output=True,
            check=False,
        )
        if ran.returncode:
            said = ran.stderr.decode(errors="replace").strip()
            raise BadInput(f"A review's settings come from commit {self.commit[:7]}, and git cannot read it: {said}")
        return ran.stdout


def _folded(name: str) -> str:
    """On a Mac, a tracked Skills/ is found as skills/."""
    return unicodedata.normalize("NFC", name).casefold()


def _overlap(one: str, other: str) -> bool:
    return f"{one}/".startswith(f"{other}/") or other.startswith(f"{one}/")


def _fields(listed: bytes) -> list[str]:
    return os.fsdecode(listed).split("\0")[:-1]


def _joined(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\0" for name in names))


def _drop_unused(copies: Path) -> None:
    for folder in copies.iterdir():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)
