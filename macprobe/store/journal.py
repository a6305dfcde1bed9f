"""The append-only file of a dive's entries. Each line's hash covers the lines before it."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from macprobe.errors import CheckFailed
from macprobe.records.base import digest, explain
from macprobe.records.journal import Entry
from macprobe.store.files import needing_room
from macprobe.store.upkeep import upkeep

_CONFLICT = b"<<<<<<<"
_STATED = re.compile(rb'"hash": "([0-9a-f]+)"')


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0
        self.length = 0
        self._hash = ""
        self._last_line = b""

    def unread(self) -> Iterator[Entry]:
        """The entries since the last read. A last line that was cut off by a kill was never recorded."""
        for line in self._new_lines():
            yield self._checked(line)

    def inspect(self) -> Iterator[Entry | CheckFailed]:
        """Every entry, or what is wrong with it. Past a conflict marker no line has a place in the chain."""
        for line in self._new_lines():
            try:
                yield self._checked(line)
            except CheckFailed as problem:
                yield problem
                if line.startswith(_CONFLICT):
                    return
                stated = _STATED.search(line)
                self.length, self._hash = self.length + 1, stated[1].decode() if stated else self._hash

    def append(self, entry: Entry) -> None:
        """Call with the dive's lock held, having read to the end."""
        data = entry.model_dump(mode="json")
        chained = _chain(self._hash, data)
        line = json.dumps({**data, "hash": chained}, ensure_ascii=False).encode() + b"\n"
        with needing_room(self._path), self._path.open("a+b") as file:
            file.truncate(self._offset)
            file.seek(max(self._offset - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                line = b"\n" + line
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._passed(line)
        self.length, self._hash = self.length + 1, chained
        upkeep.fell_behind(self._path.parent)

    def _new_lines(self) -> Iterator[bytes]:
        with self._path.open("rb") as file:
            file.seek(self._offset - len(self._last_line))
            if file.read(len(self._last_line)) != self._last_line:
                raise CheckFailed(f"{self._path}: it was replaced while open, perhaps by git. Open the dive again.")
            lines = file.readlines()
        for line in lines:
            if line.strip():
                if not line.endswith(b"\n") and not _is_json(line):
                    return
                yield line
            self._passed(line)

    def _passed(self, line: bytes) -> None:
        self._offset, self._last_line = self._offset + len(line), line

    def _checked(self, line: bytes) -> Entry:
        place = f"{self._path}, entry {self.length + 1}"
        if line.startswith(_CONFLICT):
            raise CheckFailed(
                f"{place}: git left conflict markers here, because two branches added to this dive. Two histories "
                "cannot be joined: keep one with `git checkout --ours .` or `--theirs .` in the dive's folder, "
                "then make the other's edits again."
            )
        try:
            data = json.loads(line)
            stated = data.pop("hash")
            if stated != _chain(self._hash, data):
                raise CheckFailed(f"{place}: it, or the entry before it, was changed. Restore the file from git.")
            entry = Entry.model_validate(data)
        except ValidationError as error:
            raise CheckFailed(f"{place}: {explain(error)}.") from None
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
            raise CheckFailed(f"{place}: it is not a journal entry. Restore the file from git.") from None
        self.length, self._hash = self.length + 1, stated
        return entry


def _chain(previous: str, data: object) -> str:
    return digest([previous, data])[:16]


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
