"""A dive's own git objects, which outlive any rebase or `git gc` in the repository they came from."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from git import Git

from macprobe.errors import CheckFailed
from macprobe.evidence.repository import Repository
from macprobe.store import places

_FILLING = "filling"
"""A kill leaves this behind in a store that is not whole."""


class TreeEntry(NamedTuple):
    mode: str
    blob: str
    size: int
    """-1 where the object is not here: a submodule, or a blob that a partial clone never fetched."""

    @property
    def is_executable(self) -> bool:
        return self.mode == "100755"

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"


def blob_ids(content: bytes) -> tuple[str, str]:
    """What git would call this content, in each of its two formats."""
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest(), hashlib.sha256(blob).hexdigest()


def bare_git(folder: Path, object_format: str = "sha1") -> Git:
    """Git with nobody's configuration, so that it runs no program that a repository or a user has named."""
    git = Git(folder)
    frame = str(_empty_repository(object_format))
    git.update_environment(GIT_DIR=frame, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    git.update_environment(GIT_ATTR_NOSYSTEM="1", GIT_CONFIG_COUNT="0", GIT_CONFIG_PARAMETERS="", GIT_DIFF_OPTS="")
    return git


class ObjectStore:
    def __init__(self, folder: Path, tree: str) -> None:
        self._folder, self._tree = folder, tree
        self._git = bare_git(places.cache_home(), "sha1" if len(tree) == 40 else "sha256")
        # Only objects are taken from the dive's folder. Configuration there could have come with a clone.
        self._git.update_environment(GIT_OBJECT_DIRECTORY=str(folder.absolute()))
        self._reading = threading.Lock()
        self._batch: Any = None

    @property
    def filled(self) -> bool:
        whole = not (self._folder / _FILLING).exists()
        return whole and str(self._git.cat_file("-t", self._tree, with_exceptions=False)) == "tree"

    def fill(self, repository: Repository, base_tree: str | None = None) -> None:
        self._start_afresh()
        try:
            for source in repository.object_folders():
                _hard_link(source, self._folder)
        except OSError:  # another file system, or a repack going on
            self._start_afresh()
            repository.pack([self._tree, base_tree or self._tree], self._folder / "pack" / "pack-frozen")
            self._git.index_pack(str(self._folder / "pack" / "pack-frozen.pack"))
        (self._folder / _FILLING).unlink()

    def _start_afresh(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        (self._folder / "pack").mkdir(parents=True)
        (self._folder / _FILLING).touch()

    def entries(self, tree: str) -> dict[str, TreeEntry]:
        entries = {}
        for line in self._lines("ls_tree", "-r", "-l", "-z", tree):
            details, path = line.split("\t", 1)
            mode, _, blob, size = details.split()
            entries[path] = TreeEntry(mode, blob, int(size) if size.isdigit() else -1)
        return entries

    def read(self, blob: str) -> bytes:
        with self._reading:  # one pipe serves all reads, and would hand a thread another's file
            # GitPython's own reader takes no SHA-256.
            self._batch = self._batch or self._git.cat_file("--batch", istream=subprocess.PIPE, as_process=True)
            self._batch.stdin.write(f"{blob}\n".encode())
            self._batch.stdin.flush()
            return self._next_blob(self._batch.stdout)

    def read_all(self, blobs: list[str]) -> Iterator[bytes]:
        """In one stream, which spares a round trip for each."""
        if not blobs:
            return
        with tempfile.TemporaryFile() as wanted:
            wanted.write("".join(f"{blob}\n" for blob in blobs).encode())
            wanted.seek(0)
            process = self._git.cat_file("--batch", "--buffer", istream=wanted, as_process=True)
            yield from (self._next_blob(process.stdout) for _ in blobs)
            process.wait()

    def containing(self, words: list[str]) -> list[str]:
        """Paths that may hold one of the words. Git folds the case of ASCII only, so it is asked for no more."""
        runs = [max(re.findall(r"[ -~]*", word), key=len) for word in words]
        patterns = [part for run in runs for part in ("-e", run)]
        found = self._lines("grep", "-I", "-l", "-z", "-F", "-i", *patterns, self._tree)
        return [name.removeprefix(f"{self._tree}:") for name in found]

    def close(self) -> None:
        with self._reading:
            if self._batch:
                self._batch.communicate()
            self._batch = None

    def _next_blob(self, stream: IO[bytes]) -> bytes:
        header = stream.readline().split()
        if len(header) != 3:
            raise CheckFailed(f"{self._folder}: a piece of the freeze is missing.")
        return stream.read(int(header[2]) + 1)[:-1]

    def _lines(self, command: str, *arguments: str) -> list[str]:
        # `git grep` exits with 1 when nothing matches.
        output = getattr(self._git, command)(*arguments, stdout_as_string=False, with_exceptions=command != "grep")
        return [line for line in os.fsdecode(output).split("\0") if line]


def _hard_link(source: Path, target: Path) -> None:
    for folder in source.iterdir():
        if folder.name == "pack" or len(folder.name) == 2:
            (target / folder.name).mkdir(parents=True, exist_ok=True)
            wanted = {name for name in os.listdir(folder) if name.endswith((".pack", ".idx")) or name.isalnum()}  # noqa: PTH208
            for name in wanted - set(os.listdir(target / folder.name)):  # noqa: PTH208
                os.link(f"{folder}/{name}", f"{target}/{folder.name}/{name}")


def _empty_repository(object_format: str) -> Path:
    frame = places.cache_home() / f"empty-{object_format}.git"
    if not (frame / "HEAD").exists():
        frame.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=frame.parent) as scratch:
            Git(scratch).init("--bare", "--template=", f"--object-format={object_format}", "frame")
            shutil.copytree(Path(scratch, "frame"), frame, dirs_exist_ok=True)
    return frame
