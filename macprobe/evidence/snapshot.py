"""One state of a repository's files while it is being frozen: a commit, perhaps with edits on top."""

import os
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from macprobe.evidence.admission import (
    LINK,
    MAX_CONVERTED_BYTES,
    MAX_FILE_BYTES,
    SUBMODULE,
    UNFETCHED,
    content_refusal,
    is_converted,
    refusal,
)
from macprobe.evidence.objects import ObjectStore, TreeEntry
from macprobe.evidence.withheld import COPY, Withheld
from macprobe.records.decoding import UTF_8, decode
from macprobe.store.files import is_inside

_MODES = {"120000": LINK, "160000": SUBMODULE}
_LEAST_SHARE = 2_000


class Snapshot:
    def __init__(
        self,
        store: ObjectStore,
        entries: dict[str, TreeEntry],
        folder: Path,
        changed: Collection[str] = (),
        withheld: Withheld | None = None,
        removed: Collection[str] = (),
    ) -> None:
        """What is `removed` from the index is deleted, though it may still be on disk."""
        self.store, self.entries, self.folder = store, entries, folder
        self.moved_submodules = {path for path in changed if _is_submodule(folder / path, entries.get(path))}
        files = set(changed) - self.moved_submodules
        self.deleted = {path for path in files if not os.path.lexists(folder / path) or _is_folder(folder / path)}
        self.deleted |= files.intersection(removed)
        self.edited = files - self.deleted
        self.paths = (entries.keys() | self.edited) - self.deleted
        self._withheld = withheld
        self._kept_back = withheld.in_tree(folder, entries, store) if withheld else {}
        self.encodings: dict[str, str] = {}
        """Of the text files that `refusals` has let through and that are not UTF-8."""

    def read(self, path: str) -> bytes:
        """Nothing, for what is not a file of a size that could be evidence."""
        if path not in self.edited:
            return self._committed(path)
        file = self.folder / path
        with suppress(OSError):
            if file.is_file() and is_inside(file, self.folder) and file.stat().st_size <= MAX_CONVERTED_BYTES:
                return file.read_bytes()
        return b""

    def is_executable(self, path: str) -> bool:
        return os.access(self.folder / path, os.X_OK) if path in self.edited else self.entries[path].is_executable

    def is_unfetched(self, path: str) -> bool:
        entry = self.entries.get(path)
        return entry is not None and entry.size < 0 and entry.mode not in _MODES

    def refusals(self, paths: Iterable[str], exports: Collection[str] = ()) -> dict[str, str]:
        """Which of these committed files cannot be evidence, and why. The `exports` may be macprobe's own."""
        reasons = {path: self._refusal(path) for path in sorted(paths)}
        unread = [path for path, reason in reasons.items() if not reason]
        # Most of a freeze is git inflating blobs, so each core gets a git of its own.
        size = max(_LEAST_SHARE, len(unread) // (os.cpu_count() or 1) + 1)
        shares = [unread[start : start + size] for start in range(0, len(unread), size)]
        with ThreadPoolExecutor() as pool:
            for found in pool.map(lambda share: self._content_refusals(share, exports), shares):
                reasons |= found
        return {path: reason for path, reason in reasons.items() if reason}

    def _committed(self, path: str) -> bytes:
        entry = self.entries[path]
        return self.store.read(entry.blob) if 0 < entry.size <= MAX_CONVERTED_BYTES else b""

    def _content_refusals(self, paths: list[str], exports: Collection[str]) -> dict[str, str | None]:
        contents = self.store.read_all([self.entries[path].blob for path in paths])
        return {
            path: self._content_refusal(path, content, path in exports)
            for path, content in zip(paths, contents, strict=True)
        }

    def _content_refusal(self, path: str, content: bytes, may_be_export: bool) -> str | None:
        if self._withheld and self._withheld.has_text(content):
            return COPY
        if (reason := content_refusal(path, content, may_be_export=may_be_export)) or is_converted(path):
            return reason
        if (encoding := decode(content).encoding) != UTF_8:
            self.encodings[path] = encoding
        return None

    def _refusal(self, path: str) -> str | None:
        entry = self.entries[path]
        if reason := self._kept_back.get(path) or _MODES.get(entry.mode) or refusal(path, 0):
            return reason
        if entry.size < 0:
            return UNFETCHED
        # Size comes last, since a check is given what is merely large.
        if self._withheld and self._withheld.has_blob(entry.blob):
            return COPY
        if entry.size <= MAX_FILE_BYTES:
            return None
        return COPY if self._withheld and self._withheld.has_text(self._committed(path)) else refusal(path, entry.size)


def _is_submodule(path: Path, entry: TreeEntry | None) -> bool:
    return os.path.lexists(path / ".git") or (entry is not None and _MODES.get(entry.mode) == SUBMODULE)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
