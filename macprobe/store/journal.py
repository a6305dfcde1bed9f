"""The append-only file of a dive's entries. Each line names the ones that it follows, and its hash is its id."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from macprobe.errors import BadInput, CheckFailed
from macprobe.records.journal import Entry, Happening
from macprobe.store import journal_lines
from macprobe.store.files import needing_room
from macprobe.store.upkeep import upkeep

_TAIL_BYTES = 64
_PAUSES = (0.02, 0.08, 0.3, 0.6)


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries: list[Entry] = []
        """In the order of replay."""
        self.heads: tuple[str, ...] = ()
        """The entries that no other follows. Their ids cover the whole journal."""
        self._parsed: dict[bytes, Entry] = {}
        self._numbers: dict[str, int] = {}
        self._stamp: object = None

    def read(self) -> list[Entry] | None:
        """Returns the entries that follow those of the last read, or None if the order is no longer the same."""
        with self._path.open("rb") as file:
            if (stamp := _stamp(file)) == self._stamp:
                return []
            file.seek(0)
            found = journal_lines.read(file.read(), self._parsed)
        for number, cause in found.problems:
            raise CheckFailed(f"{self._path}, line {number}: {cause}")
        self._numbers = found.numbers
        followed = {parent for entry in found.entries for parent in entry.after}
        self.heads = tuple(sorted(entry.id for entry in found.entries if entry.id not in followed))
        known, self.entries, self._parsed, self._stamp = self.entries, found.entries, found.parsed, stamp
        return self.entries[len(known) :] if self.entries[: len(known)] == known else None

    @contextmanager
    def blaming(self, entry: Entry) -> Iterator[None]:
        """A step that would be refused today is damage when it is found on record."""
        try:
            yield
        except BadInput as error:
            raise CheckFailed(
                f"{self._path}, line {self._numbers[entry.id]}: this entry, by {entry.by}, does not fit those before "
                f"it. {error.cause} {journal_lines.UPGRADE_OR_RESTORE}"
            ) from None

    def next_entry(self, by: str, what: Happening) -> Entry:
        entry = Entry(at=datetime.now(UTC).replace(microsecond=0), by=by, what=what, after=self.heads)
        return entry.model_copy(update={"id": journal_lines.id_of(entry)})

    def append(self, entry: Entry) -> None:
        """Call with the dive's lock held. Git takes no such lock, and may put another file here at any moment."""
        line = journal_lines.line_of(entry)
        with needing_room(self._path):
            while not self._write(line, entry):
                pass
        self.entries.append(entry)
        self.heads, self._parsed[line] = (entry.id,), entry
        upkeep.fell_behind(self._path.parent)

    def _write(self, line: bytes, entry: Entry) -> bool:
        """False if it went to a file that was replaced meanwhile."""
        with open(self._path, "a+b", opener=_existing if entry.after else None) as file:
            as_read = _stamp(file) == self._stamp
            if not as_read:
                self._require_parents(file, entry)
            file.write(_line_break(file, may_cut=as_read) + line + b"\n")
            file.flush()
            os.fsync(file.fileno())
            self._stamp = _stamp(file) if as_read else None
            return os.path.samestat(os.fstat(file.fileno()), self._path.stat())

    def _require_parents(self, file: BinaryIO, entry: Entry) -> None:
        file.seek(0)
        if not set(entry.after) <= set(map(journal_lines.stated_id, file)):
            raise CheckFailed(f"{self._path}: it was replaced just now, perhaps by git. Make the change again.")


def patiently(read: Callable[[], None]) -> None:
    """Git writes a pull one file at a time, so for a moment any of them may be absent or half there."""
    for pause in _PAUSES:
        with suppress(CheckFailed, FileNotFoundError):
            return read()
        time.sleep(pause)
    return read()


def _line_break(file: BinaryIO, *, may_cut: bool) -> bytes:
    """What must come before a new line. A torn last line is cut off, unless git could still be writing it."""
    if _tail(file)[-1:] in (b"", b"\n"):
        return b""
    file.seek(0)
    whole, ending, last = file.read().rpartition(b"\n")
    if may_cut and journal_lines.is_torn(last):
        file.truncate(len(whole + ending))
        return b""
    return b"\n"


def _existing(path: str, flags: int) -> int:
    """Git removes a file before it writes it anew, and fails if another has taken the name."""
    return os.open(path, flags & ~os.O_CREAT)


def _stamp(file: BinaryIO) -> object:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns, _tail(file)


def _tail(file: BinaryIO) -> bytes:
    file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    return file.read()
