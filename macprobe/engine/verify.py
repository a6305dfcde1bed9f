"""Holding a dive's files against its journal. It reads only, and goes on past a problem to find the rest."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from macprobe.errors import CheckFailed, MacprobeError, Remedy, worded
from macprobe.evidence.objects import ObjectStore
from macprobe.evidence.raw import RawFolder
from macprobe.method.brief.stored import check_stored_brief
from macprobe.records import journal
from macprobe.records.freeze import Commit, Freeze
from macprobe.records.hardening import Closed
from macprobe.records.ids import with_tail
from macprobe.records.sealed import SealedPacket
from macprobe.records.text import counted
from macprobe.store import journal_lines
from macprobe.store.dive import MARKER, Damaged, DiveFolder, check_folder
from macprobe.store.lost_entries import copies_to_restore, lost_entries
from macprobe.store.seals import Sealed, by_seal, changed, unseal
from macprobe.store.workspace import Workspace

_CUT = "Entries were cut off the journal's end, or the file was added. Restore the dive from git."
_FOLDER, _SUBMODULE = b"40000", b"160000"


@dataclass
class Verification:
    folder: Path
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def checking(self, what: str = "") -> Iterator[None]:
        self.checked.update(filter(None, [what]))
        try:
            yield
        except MacprobeError as error:
            self.problems.append(str(error))


def verify(workspace: Workspace, name: str) -> Verification:
    try:
        folder = workspace.open_any(name).folder
    except Damaged as damage:
        folder = damage.folder
    found = Verification(folder)
    _Inspection(folder, found).run()
    return found


@dataclass
class _Inspection:
    """Of one folder: a dive, or one round of a hardening."""

    folder: Path
    found: Verification
    history: list[journal.Happening] = field(default_factory=list)
    unbroken: bool = True
    """Only then does a file that the journal does not mention mean anything."""

    def run(self) -> None:
        with self.found.checking():
            check_folder(self.folder)
            reading = self._journal()
            for what in self.history:
                self._vouched_for(what)
            if self.unbroken:
                self._lost(reading)
                self._strays()
            self._rounds()
            if not self.found.problems:
                DiveFolder(self.folder, "")  # sound entries may still make no sense together

    def _journal(self) -> journal_lines.Reading:
        path = self.folder / "journal.jsonl"
        reading = journal_lines.read(path.read_bytes(), {})
        self.found.checked["journal line"] += len(reading.entries)
        self.found.problems += [f"{path}, line {number}: {cause}" for number, cause in reading.problems]
        self.history, self.unbroken = [entry.what for entry in reading.entries], not reading.problems
        for what, numbers in {"git's conflict markers": reading.markers, "cut short by a kill": reading.torn}.items():
            if numbers:
                lines = ", ".join(map(str, numbers))
                self.found.notes.append(f"{path}: these lines are passed over, and can be deleted: {lines} ({what}).")
        return reading

    def _vouched_for(self, what: journal.Happening) -> None:
        match what:
            case journal.Opened():
                with self.found.checking("brief"):
                    self.found.notes += check_stored_brief(self.folder / "brief.md", what)
            case journal.Filed(seat=seat, seal=seal):
                with self.found.checking("seal"):
                    self._unsealed(SealedPacket, self.folder / "packets" / f"{seat}.json", seal)
            case journal.Frozen(seal=seal):
                with self.found.checking("seal"):
                    self._freeze(self._unsealed(Freeze, self.folder / "freeze.json", seal))

    def _unsealed(self, kind: type[Sealed], path: Path, seal: str) -> Sealed:
        """A merge may have put other lines beside it, and each needs an entry of its own."""
        seals = {what.seal for what in self.history if isinstance(what, journal.Filed | journal.Frozen)}
        if self.unbroken and not by_seal(path).keys() <= seals:
            raise changed(path)
        return unseal(kind, path, seal)

    def _lost(self, reading: journal_lines.Reading) -> None:
        path = self.folder / "journal.jsonl"
        if lost := lost_entries(path, reading):
            authors = ", ".join(dict.fromkeys(each.entry.by for each in lost))
            (self.found.notes if all(each.as_advised for each in lost) else self.found.problems).append(
                f"{path}: it lacks {counted(len(lost), 'line')} by {authors} that git has, as after a merge that kept "
                f"one side. To restore, in its folder:\ngit show {' '.join(copies_to_restore(lost))} >> {path.name}"
            )

    def _strays(self) -> None:
        """A packet is written just before its entry, and a view only after."""
        filed = {what.seat for what in self.history if isinstance(what, journal.Filed)}
        seconds = {f"{with_tail(what.seat, what.seal)}.md" for what in self.history if isinstance(what, journal.Filed)}
        seated = {seat.name for what in self.history if isinstance(what, journal.Launched) for seat in what.panel}
        for path in sorted(self.folder.glob("packets/[!.]*")):
            if path.stem in seated - filed and path.suffix == ".json":
                self.found.notes.append(worded(f"{path}: its filing was interrupted.", Remedy("file_again")))
            elif path.stem not in filed and path.name not in seconds:
                self.found.problems.append(f"{path}: the journal knows no such packet. {_CUT}")
        for name, kind in {"map.md": journal.Drafted, "plan.md": journal.Planned}.items():
            if (self.folder / name).exists() and not any(isinstance(what, kind) for what in self.history):
                self.found.problems.append(f"{self.folder / name}: the journal knows nothing of it. {_CUT}")

    def _rounds(self) -> None:
        closed = len({what.round for what in self.history if isinstance(what, Closed)})
        present = {marker.parent for marker in self.folder.glob(f"rounds/*/{MARKER}")}
        *finished, current = (self.folder / "rounds" / str(number) for number in range(1, closed + 2))
        self.found.problems += [
            f"{path}: this round is missing. Restore it." for path in finished if path not in present
        ]
        for path in sorted(present):
            if self.unbroken and path not in (*finished, current):
                self.found.problems.append(f"{path}: the journal knows no such round. {_CUT}")
            self.found.checked["round"] += 1
            _Inspection(path, self.found).run()

    def _freeze(self, freeze: Freeze) -> None:
        raw, pieces = RawFolder(self.folder / "raw"), _pieces(freeze)
        here = [piece for piece in pieces if raw.path(*piece).exists()]
        for piece in here:
            with self.found.checking("stored piece"):
                raw.read(*piece)
        if absent := len(pieces) - len(here):
            self._absent(f"{counted(absent, 'stored piece')} of the freeze")
        if freeze.commit:
            self._objects(freeze.commit, {item.path for item in freeze.omitted})

    def _objects(self, commit: Commit, omitted: set[str]) -> None:
        folder = self.folder / "raw" / "objects"
        if not folder.is_dir():
            return self._absent(f"the files of commit {commit.sha[:7]}")
        with closing(ObjectStore(folder, commit.tree)) as store:
            if len(by_seal(self.folder / "freeze.json")) > 1 and not store.filled:  # it is another clone's freeze
                return self._absent(f"the files of commit {commit.sha[:7]}")
            for path, sound in _walk(store, commit.tree, "", omitted):
                self.found.checked["git object"] += 1
                if not sound:
                    self.found.problems.append(
                        f"{folder}: {path or 'the top folder'} is missing or was changed. "
                        "Delete this folder, and it is made again from your clone."
                    )
        return None

    def _absent(self, what: str) -> None:
        self.found.notes.append(f"{self.folder / 'raw'}: not on this machine, so not checked: {what}.")


def _pieces(freeze: Freeze) -> Sequence[tuple[str, str]]:
    pictures = [picture.sha256 for item in freeze.stored for picture in item.pictures]
    pictures += [sha256 for page in freeze.pages for sha256 in page.screenshots.values()]
    boxes = {(sha256, ".json") for page in freeze.pages for sha256 in page.boxes.values()}
    texts = {(item.sha256, ".txt") for item in freeze.stored}
    return sorted(texts | boxes | {(sha256, ".png") for sha256 in pictures})


def _walk(store: ObjectStore, tree: str, folder: str, omitted: set[str]) -> Iterator[tuple[str, bool]]:
    """Each path, and whether its object still has the hash that names it. Git does not ask that when it reads."""
    listing = _sound(store, "tree", tree)
    yield folder, listing is not None
    for mode, name, key in re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(tree) // 2), listing or b""):
        path = folder + name.decode(errors="replace")
        if mode == _FOLDER and f"{path}/" not in omitted:
            yield from _walk(store, key.hex(), f"{path}/", omitted)
        elif mode not in (_FOLDER, _SUBMODULE) and path not in omitted:
            yield path, _sound(store, "blob", key.hex()) is not None


def _sound(store: ObjectStore, kind: str, key: str) -> bytes | None:
    try:
        content = store.read(key)
    except CheckFailed:
        content = b""
    framed = b"%b %d\0%b" % (kind.encode(), len(content), content)
    if hashlib.new("sha1" if len(key) == 40 else "sha256", framed, usedforsecurity=False).hexdigest() == key:
        return content
    store.close()  # git may have died of it, and the next read starts another
    return None
