"""A dive's folder. Every change goes through the journal before it counts."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.errors import BadInput, CheckFailed
from macprobe.formats.markdown import lines_of
from macprobe.records import journal
from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.freeze import Freeze
from macprobe.records.review import ReviewOf
from macprobe.records.sealed import SealedPacket
from macprobe.records.text import plain
from macprobe.store.attributes import ATTRIBUTES, write_attributes
from macprobe.store.claims import Claims, file_lock
from macprobe.store.files import DiskFull, is_inside, needing_room, write_json, write_whole
from macprobe.store.journal import Journal, patiently
from macprobe.store.seals import unseal, write_sealed
from macprobe.store.summary import is_outrun
from macprobe.store.upkeep import upkeep

if TYPE_CHECKING:
    from filelock import BaseFileLock

MARKER = "dive.json"
IGNORE_RAW = "/raw/\n*.partial\n"
IGNORE_ALL = "*\n"


class Damaged(CheckFailed):
    """A dive that does not open, with the first reason."""

    def __init__(self, folder: Path, cause: CheckFailed) -> None:
        super().__init__(cause.cause, cause.remedy)
        self.folder = folder


class DiveFolder:
    state: DiveState

    def __init__(self, folder: Path, operator: str, *, with_rounds: bool = True) -> None:
        self.folder, self.operator, self._with_rounds = folder, operator, with_rounds
        self.claims = Claims(self.raw / "locks")
        self._writing: BaseFileLock | None = None
        self._rounds: dict[int, DiveFolder] = {}
        self._whole: DiveFolder | None = None
        self._journal = Journal(folder / "journal.jsonl")
        self._in_step = True
        """False while the state may differ from the journal as last read."""
        try:
            self._format = check_folder(folder)
            self._load()
        except CheckFailed as error:
            raise Damaged(folder, error) from None
        self.operator = self.state.team.spelling(operator)

    @staticmethod
    def lay_out(folder: Path, opened: journal.Opened, brief_text: str, operator: str, *then: journal.Happening) -> None:
        is_review = any(isinstance(what, ReviewOf) for what in then)
        write_whole(folder / ".gitignore", IGNORE_ALL if is_review else IGNORE_RAW)
        write_attributes(folder)
        write_whole(folder / "brief.md", brief_text)
        first = Journal(folder / "journal.jsonl")
        for what in (opened.model_copy(update={"brief_seal": brief_seal(brief_text)}), *then):
            first.append(first.next_entry(operator, what))
        # Last, so that a folder cut short by a kill is not taken for a dive.
        write_json(folder / MARKER, {"format": journal.FORMAT})
        upkeep.fell_behind(folder)

    @property
    def raw(self) -> Path:
        """Evidence and transcripts, which git ignores."""
        return self.folder / "raw"

    @property
    def entries(self) -> int:
        return len(self._journal.entries)

    @property
    def heads(self) -> tuple[str, ...]:
        """They differ whenever the entries do, which their number need not after a checkout."""
        return self._journal.heads

    @property
    def whole(self) -> "DiveFolder":
        """The dive that pays for this one's calls: for a round its hardening, and else itself."""
        if self.state.round and not self._whole:
            self._whole = DiveFolder(self.folder.parent.parent, self.operator)
        return self._whole or self

    def round_folder(self, number: int) -> Path:
        return self.folder / "rounds" / str(number)

    def rounds(self) -> list["DiveFolder"]:
        while self._rounds and not (self.round_folder(len(self._rounds)) / MARKER).is_file():
            self._rounds.popitem()  # another branch was checked out
        """A merge may bring later ones than the next, from a clone whose revisions were set aside."""
        last = len(self.state.hardening.closed) + 1 if self._with_rounds and self.state.hardening else 0
        self._rounds = {number: each for number, each in self._rounds.items() if number <= last}
        while (number := len(self._rounds) + 1) <= last and (self.round_folder(number) / MARKER).is_file():
            self._rounds[number] = DiveFolder(self.round_folder(number), self.operator)
            self._rounds[number]._whole = self
        self.state.rounds = [each.state for each in self._rounds.values()]
        for each in self.state.rounds:
            each.integrator = self.state.integrator
        return list(self._rounds.values())

    def refresh(self) -> None:
        """Take in what another process has recorded, or git has brought."""
        patiently(self._take_in)
        for each in self.rounds() if self.state.hardening else ():
            each.refresh()

    def record(self, what: journal.Happening) -> None:
        with self.locked():
            entry = self._journal.next_entry(self.operator, what)
            self._apply(entry)
            try:
                self._upgrade()
                with needing_room(self._views_flag):
                    self._views_flag.touch()
                self._journal.append(entry)
            except (OSError, DiskFull, CheckFailed):
                self._reload()
                raise

    def history(self, seen_by: str = "") -> Iterator[DiveState]:
        """The state after each entry, or each that one entry's writer had. It is one object, changed in place."""
        replay = DiveFolder(self.folder, self.operator, with_rounds=False)
        for _ in replay._loading(lambda entry: not seen_by or self.state.saw(seen_by, entry.id)):
            yield replay.state

    def branch_ends(self) -> set[str]:
        """The latest entry of each side of each merge."""
        return {*self.heads, *(key for each in self._journal.entries if len(each.after) > 1 for key in each.after)}

    def mend_views(self) -> None:
        """A kill may have come between an entry and its views, or git may have brought entries."""
        parts = (self, *self._rounds.values())
        killed = [each for each in parts if each._views_flag.exists()]
        for each in parts:
            if each in killed or (each._format == journal.FORMAT and is_outrun(each.folder)):
                upkeep.fell_behind(each.folder, pulled=each is self and not killed)

    @contextmanager
    def writing_views(self) -> Iterator[None]:
        """One process at a time, so that older views never replace newer ones."""
        with self._lock("views.lock"):
            self.refresh()
            shown = self.heads
            yield
            self.refresh()
            if self.heads == shown:
                self._views_flag.unlink(missing_ok=True)
            else:
                upkeep.fell_behind(self.folder)

    def seal_freeze(self, freeze: Freeze) -> None:
        with self.locked():
            self.record(journal.Frozen(seal=write_sealed(self.folder / "freeze.json", freeze)))

    def seal_packet(self, sealed: SealedPacket) -> None:
        seat = sealed.author.name
        with self.locked():
            if seat.casefold() in {name.casefold() for name in self.state.packets}:
                raise BadInput(f'Seat "{seat}" has filed already, and a filed packet never changes. Use another name.')
            # It takes its name only once its entry is there, so that a kill leaves no packet without one.
            self._packet_path(seat).unlink(missing_ok=True)
            seal = write_sealed(self._pending_path(seat), sealed)
            self.record(journal.Filed(seat=seat, seal=seal))
            self._name_packet(seat)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold off other writers, with the state brought up to date."""
        self._writing = self._writing or self._lock("journal.lock")
        with self._writing:
            self.refresh()
            yield

    @contextmanager
    def claimed(self, job: str) -> Iterator[None]:
        """Be the only process doing this job, so that nothing is paid for twice."""
        with self.claims.holding(job) as free:
            if not free:
                raise BadInput(f"Another macprobe is already running {job} of {self.state.id}.")
            self.refresh()
            yield

    @property
    def _views_flag(self) -> Path:
        return self.raw / "views-behind"

    def _upgrade(self) -> None:
        """Before a new entry, so that an older macprobe asks to be upgraded and does not call the dive damaged."""
        if self._format < journal.FORMAT or not (self.folder / ATTRIBUTES).exists():  # `commit -a` leaves it behind
            write_attributes(self.folder)
        if self._format < journal.FORMAT:
            upkeep.write(self.folder)  # its views have no checksums, and only now can they be held against the state
            write_json(self.folder / MARKER, {"format": journal.FORMAT})
            self._format = journal.FORMAT

    def _lock(self, name: str) -> "BaseFileLock":
        return file_lock(self.raw / "locks" / name)

    def _take_in(self) -> None:
        unread = self._journal.read()
        if unread is None or not self._in_step:
            self._reload()
        elif unread:
            self._in_step = False
            for entry in unread:
                self._replay(entry)
            self._in_step = True

    def _reload(self) -> None:
        """The state stays the same object, since running stages and open screens hold it."""
        self._in_step = False
        fresh = DiveFolder(self.folder, self.operator, with_rounds=False)
        fresh.state.rounds = self.state.rounds
        self.state.__dict__ = vars(fresh.state)  # shared, since parts of the new state refer back to it
        self._journal, self._format, self._in_step = fresh._journal, fresh._format, True

    def _load(self) -> None:
        for _ in self._loading():
            pass
        if self.state.hardening:
            self.rounds()  # a ruling is in its round's journal, and bears on where the whole stands

    def _loading(self, wanted: Callable[[journal.Entry], bool] | None = None) -> Iterator[None]:
        self._journal.read()
        entries = iter(self._journal.entries)
        first = next(entries, None)
        if first is None or not isinstance(first.what, journal.Opened):
            raise CheckFailed(f"{self.folder / 'journal.jsonl'}: its first entry is missing. Restore it from git.")
        name = f"{self.folder.parent.parent.name}/{first.what.round}" if first.what.round else self.folder.name
        self.state = DiveState(plain(name), first.what.brief, first.by, first.at, first.what.budget, first.what.round)
        self.state.brief_seal, self.state.team.vacant = first.what.brief_seal, first.what.unattended
        self.state.rules_commit = first.what.rules_commit
        self.state.ancestry.add(first.id, first.after)
        for entry in filter(wanted, entries):
            self._replay(entry)
            yield

    def _replay(self, entry: journal.Entry) -> None:
        if isinstance(entry.what, journal.Filed):
            self._name_packet(entry.what.seat)
        with self._journal.blaming(entry):
            self._apply(entry)

    def _apply(self, entry: journal.Entry) -> None:
        self.state.ancestry.add(entry.id, entry.after)
        match entry.what:
            case journal.Frozen(seal=seal):
                self.state.at_once.frozen(entry, unseal(Freeze, self.folder / "freeze.json", seal))
            case journal.Filed(seat=seat, seal=seal):
                sealed = unseal(SealedPacket, self._pending(seat) or self._packet_path(seat), seal)
                self.state.at_once.filed(entry, entry.what, sealed)
            case _:
                self.state.apply(entry)

    def _packet_path(self, seat: str) -> Path:
        return self.folder / "packets" / f"{seat}.json"

    def _pending_path(self, seat: str) -> Path:
        return self.folder / "packets" / f".{seat}.json"

    def _pending(self, seat: str) -> Path | None:
        path = self._pending_path(seat)
        return path if not self._packet_path(seat).exists() and path.exists() else None

    def _name_packet(self, seat: str) -> None:
        if pending := self._pending(seat):
            with suppress(FileNotFoundError):  # another process was first
                pending.replace(self._packet_path(seat))


def check_folder(folder: Path) -> int:
    """Returns the dive's format."""
    for path in (*folder.iterdir(), *folder.glob("raw/*"), *folder.glob("rounds/*")):
        if path.is_symlink() and not is_inside(path, folder):
            raise CheckFailed(f"{path}: it is a link out of the dive's folder.")
    try:
        version = int(json.loads((folder / MARKER).read_bytes())["format"])
        (folder / "journal.jsonl").stat()
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise CheckFailed(f"{folder}: {MARKER} or journal.jsonl cannot be read ({error}).") from None
    if version > journal.FORMAT:
        raise BadInput(f"{folder}: it has format {version}, from a newer macprobe. Upgrade to open it.")
    return version


def brief_seal(text: str) -> str:
    """Git may change the line ends."""
    return digest(lines_of(text))
