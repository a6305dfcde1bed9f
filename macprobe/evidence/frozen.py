"""The freeze as seats see it. All that they are shown leaves through `lines` and `contents`, which redact it alike."""

import json
import threading
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from macprobe.errors import CheckFailed
from macprobe.evidence.admission import admitted
from macprobe.evidence.clean import CleanFiles
from macprobe.evidence.hunks import file_numbers, former_path
from macprobe.evidence.lending import Copies
from macprobe.evidence.names import Names, exported_name, exported_picture
from macprobe.evidence.objects import ObjectStore
from macprobe.evidence.picture_order import in_turns
from macprobe.evidence.raw import RawFolder, may_picture_a_secret, redacted_bytes, shown_text
from macprobe.evidence.remaking import remake_missing
from macprobe.evidence.repository import Repository
from macprobe.records.freeze import Box, Commit, Freeze, FrozenPage, Picture, covers
from macprobe.records.passage import Passage
from macprobe.records.screenshot import is_dark
from macprobe.store.places import under

T = TypeVar("T")


class FrozenEvidence:
    def __init__(self, freeze: Freeze, raw: Path, root: Path) -> None:
        self.freeze, self.root = freeze, root
        self.copies = Copies()
        self._raw = RawFolder(raw)
        self._stored = {item.source: item for item in freeze.stored}
        self._pages = {page.cited_as: page for page in freeze.pages}
        self._store = _open_store(freeze.commit, raw, root) if freeze.commit else None
        remake_missing(freeze, raw, root)
        self.committed = self._store.entries(freeze.commit.tree) if self._store and freeze.commit else {}
        is_source = admitted(freeze)
        self._tracked = {path: entry for path, entry in self.committed.items() if is_source(path, entry.size)}
        self._lines: dict[str, tuple[str, ...]] = {}
        self._numbers: dict[str, tuple[int, ...]] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._remembering = threading.RLock()

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Every source, in order of name, with its bytes."""
        return dict(sorted((source, item.size) for source, item in (self._tracked | self._stored).items()))

    @cached_property
    def named(self) -> list[str]:
        """The sources that the brief points at, in its order."""
        return list(dict.fromkeys(source for name in self.freeze.named for source in self._under(name)))

    @cached_property
    def diffs(self) -> list[str]:
        return [source for source, item in self._stored.items() if item.kind == "diff"]

    def lines(self, source: str) -> tuple[str, ...]:
        if source not in self._lines:
            text = shown_text(self._bytes(source), source)
            self._lines[source] = tuple(text.removesuffix("\n").split("\n")) if text else ()
        return self._lines[source]

    def contents(self, sources: list[str]) -> Iterator[tuple[str, bytes]]:
        """Many sources as files, in any order. One with no secret keeps its bytes."""
        yield from ((name, redacted_bytes(self._bytes(name), name)) for name in sources if name in self._stored)
        clean = CleanFiles(self.root)
        tracked = self.unredacted([source for source in sources if source in self._tracked])
        yield from ((source, clean.redacted(content, source)) for source, content in tracked)
        clean.save()

    def unredacted(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        """Committed files, sources or not. Nothing of them may be shown as it is."""
        if self._store and paths:
            yield from zip(paths, self._store.read_all([self.committed[path].blob for path in paths]), strict=True)

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Worked out once, though seats ask at the same moment."""
        with self._remembering:
            if key not in self._remembered:
                self._remembered[key] = work_out()
            return cast(T, self._remembered[key])

    def is_tracked(self, source: str) -> bool:
        return source in self._tracked

    def is_executable(self, source: str) -> bool:
        return self._stored[source].executable if source in self._stored else self._tracked[source].is_executable

    def numbers(self, source: str) -> tuple[int, ...]:
        """For a diff, each line's number in the file. Nothing for any other source."""
        if source not in self._numbers and source in self._stored and self._stored[source].kind == "diff":
            self._numbers[source] = tuple(file_numbers(self.lines(source)))
        return self._numbers.get(source, ())

    def passage(self, source: str, first: int, last: int) -> Passage:
        part = slice(max(first, 1) - 1, last)
        lines, numbers = self.lines(source)[part], self.numbers(source)[part]
        return Passage.model_construct(source=source, first=part.start + 1, lines=lines, numbers=numbers)

    @cached_property
    def names(self) -> Names:
        renamed = {path: source for source in self.diffs if (path := former_path(self.lines(source)))}
        exported = {exported_name(item): source for source, item in self._stored.items()}
        pictured = (picture for item in self._stored.values() if item.pictured for picture in item.pictures)
        exported |= {exported_picture(picture): picture.source for picture in pictured}
        return Names(self.sizes, renamed, exported, self.root.name)

    def resolve(self, name: str) -> str | None:
        meant = self.names.resolve(name)
        return meant.source if meant else None

    def pictures(self) -> list[Picture]:
        """What a seat with vision may be shown, in the order that it is."""
        return [picture for turn in self.picture_turns() for picture in turn]

    def picture_turns(self) -> list[list[Picture]]:
        return in_turns(self.freeze, self._screenshots)

    def pictures_of(self, source: str) -> list[Picture]:
        if source in self._pages:
            return self._screenshots(self._pages[source])
        return self._stored[source].pictures if source in self._stored else []

    def is_page(self, source: str) -> bool:
        return source in self._pages

    def option_of(self, source: str) -> str | None:
        return (self._pages.get(source) or self._stored[source]).option

    def _screenshots(self, page: FrozenPage) -> list[Picture]:
        """Light before dark. None if they may show a secret."""
        shots = {} if self._may_show_secret(page.cited_as) else page.screenshots
        pictures = (Picture(source=page.cited_as, label=label, sha256=sha) for label, sha in shots.items())
        return sorted(pictures, key=lambda picture: (is_dark(picture), picture.label))

    def boxes(self, picture: Picture) -> list[Box]:
        """The elements in a screenshot. Nothing for any other picture."""
        page = self._pages.get(picture.source)
        if not (page and (sha256 := page.boxes.get(picture.label))):
            return []
        return [Box.model_validate(each) for each in json.loads(self._raw.read(sha256, ".json"))]

    def shown_size(self, picture: Picture) -> tuple[int, int]:
        from macprobe.evidence.images import size_of

        return self.remembered(("size", picture.sha256), lambda: size_of(self.png(picture)))

    def frozen_size(self, picture: Picture) -> tuple[int, int]:
        from macprobe.evidence.images import size_of

        return size_of(self._raw.read(picture.sha256, ".png"))

    def png(self, picture: Picture) -> bytes:
        """The picture within every provider's limits."""
        from macprobe.evidence.images import sendable_png

        return sendable_png(self._raw.read(picture.sha256, ".png"))

    def path(self, picture: Picture) -> Path:
        """The picture as it was frozen, uncropped."""
        return self._raw.path(picture.sha256, ".png")

    def containing(self, words: list[str]) -> Iterator[str]:
        """Sources that may hold one of the words. Only `lines` says what a seat may learn of them."""
        recoded = [path for path in self.freeze.encodings if path in self._tracked]  # git cannot search UTF-16
        for source in (*self._stored, *recoded):
            text = "\n".join(self.lines(source)).casefold()
            if any(word.casefold() in text for word in words):
                yield source
        if self._store and words:
            found = self._store.containing(words)
            yield from (path for path in found if path in self._tracked and path not in self.freeze.encodings)

    def close(self) -> None:
        self.copies.close()
        if self._store:
            self._store.close()

    def _bytes(self, source: str) -> bytes:
        if source in self._stored or not self._store:
            return self._raw.read(self._stored[source].sha256, ".txt")
        return self._store.read(self._tracked[source].blob)

    def _under(self, name: str) -> list[str]:
        return [name] if name in self.sizes else [source for source in self.sizes if covers(name, source)]

    def _may_show_secret(self, url: str) -> bool:
        return url not in self._stored or may_picture_a_secret(url, "\n".join(self.lines(url)))


def _open_store(commit: Commit, raw: Path, root: Path) -> ObjectStore:
    """On a teammate's machine the raw folder is missing, and is made again from their clone."""
    store = ObjectStore(raw / "objects", commit.tree)
    if not store.filled:
        repository = Repository(under(root, commit.folder))
        if repository.problem() or repository.tree(commit.sha) != commit.tree:
            raise CheckFailed(
                f"The freeze needs commit {commit.sha[:12]}, which {repository.folder} lacks. {repository.remedy}"
            )
        store.fill(repository)
    return store
