"""What a brief keeps from the seats, known by its place and by its content."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.admission import (
    AUDITED,
    DOCTRINE,
    FOLLOWED,
    KEPT_BACK,
    LOGIN,
    MAX_CONVERTED_BYTES,
    WITHHELD,
)
from macprobe.evidence.copies import Originals
from macprobe.evidence.objects import ObjectStore, TreeEntry, blob_ids
from macprobe.records.brief import Brief
from macprobe.records.freeze import covers
from macprobe.store.dive import MARKER
from macprobe.store.places import under

COPY = "a copy of a withheld file"
HIDDEN = (*KEPT_BACK, COPY)
"""The reasons that keep even a file's name from the seats."""


class NothingWithheld(BadInput):
    def __init__(self, name: str) -> None:
        super().__init__(f'withhold "{name}": there is no such file or folder, on disk or in the freeze.')
        self.name = name


class Withheld:
    def __init__(self, root: Path, brief: Brief) -> None:
        wanted = brief.evidence
        self.hides_dives, self._why_hidden = brief.hides_dives, AUDITED if brief.is_audit else FOLLOWED
        bases = (root, under(root, wanted.repo or "."))
        self._asked = {name: _places(name, *bases) for name in wanted.withheld}
        self._reasons = {place: WITHHELD for places in self._asked.values() for place in places}
        self._reasons |= {place: DOCTRINE for name in wanted.doctrine for place in _places(name, root)}
        if wanted.login:
            self._reasons |= dict.fromkeys(_places(wanted.login, root), LOGIN)
        if self.hides_dives:
            own = filter(None, ("dives", "briefs", wanted.audits))
            self._reasons |= {place: self._why_hidden for name in own for place in _places(name, root)}
        self._by_folded = {_folded(place): reason for place, reason in self._reasons.items()}
        self._found = {place for place in self._reasons if os.path.lexists(place)}
        self._blobs: set[str] = set()
        self._originals = Originals()
        for place in sorted(self._found, key=lambda place: (self._reasons[place] == self._why_hidden, place)):
            for content in _contents(place):
                self.remember(content, self._reasons[place])

    @property
    def holds_anything(self) -> bool:
        return any(reason != LOGIN for reason in self._reasons.values())

    def in_tree(self, folder: Path, entries: Mapping[str, TreeEntry], store: ObjectStore) -> dict[str, str]:
        """The names in a commit that are withheld, with reasons. From now on copies of them are too."""
        names: dict[str, str] = {}
        folder, folded = Path(_folded(folder)), {path: _folded(path) for path in entries if self._reasons}
        for asked, reason in self._reasons.items():
            place = Path(_folded(asked))
            if folder.is_relative_to(place) or place.is_relative_to(folder):
                name = "." if folder.is_relative_to(place) else place.relative_to(folder).as_posix()
                if inside := [path for path in entries if covers(name, folded[path])]:
                    self._found.add(asked)
                    names |= dict.fromkeys(inside, reason)
        unread = {entries[path].blob: path for path in names if 0 < entries[path].size <= MAX_CONVERTED_BYTES}
        for path, content in zip(unread.values(), store.read_all(list(unread)), strict=True):
            self.remember(content, names[path])
        self._blobs.update(entries[path].blob for path in names if entries[path].size)
        return names

    def remember(self, content: bytes, reason: str) -> None:
        """From now on its copies are withheld."""
        self._blobs.update(blob_ids(content))
        # A dive quotes ordinary evidence, which must not pass for an edited copy of it.
        self._originals.add(content, even_edited=reason != self._why_hidden)

    def on_disk(self, path: Path) -> str | None:
        spellings = (path.parent.resolve() / path.name, path.resolve())
        for place in (place for spelling in spellings for place in (spelling, *spelling.parents)):
            if reason := self._by_folded.get(_folded(place)):
                return reason
            if self.hides_dives and _is_dive(place):
                return self._why_hidden
        return None

    def has_blob(self, blob: str) -> bool:
        return blob in self._blobs

    def has_content(self, content: bytes) -> bool:
        return self.has_text(content) or (bool(self._blobs) and not self._blobs.isdisjoint(blob_ids(content)))

    def has_text(self, content: bytes) -> bool:
        return self._originals.has_copy(content)

    def refuse_unknown(self) -> None:
        """A misspelt name would withhold nothing."""
        for name, places in self._asked.items():
            if self._found.isdisjoint(places):
                raise NothingWithheld(name)


def _places(name: str, *bases: Path) -> set[Path]:
    paths = [under(base, name) for base in bases]
    return {place for path in paths for place in (path.resolve(), Path(os.path.normpath(path)))}


def _folded(path: Path | str) -> str:
    """On a Mac, a name in another case, or with its accents stored apart, is the same file."""
    return unicodedata.normalize("NFC", str(path).casefold())


def _is_dive(folder: Path) -> bool:
    return (folder / MARKER).is_file() and (folder / "journal.jsonl").is_file()


def _contents(place: Path) -> Iterator[bytes]:
    for path in _files(place):
        with suppress(OSError):
            if path.is_file() and 0 < path.stat().st_size <= MAX_CONVERTED_BYTES:
                yield path.read_bytes()


def _files(place: Path) -> Iterator[Path]:
    yield place
    for parent, folders, files in os.walk(place):
        if MARKER in files and "raw" in folders:
            folders.remove("raw")  # it holds copies of ordinary evidence
        yield from (Path(parent, name) for name in files)
