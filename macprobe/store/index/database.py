"""The index's file. It is brought up to date before each question, and made again if it is damaged."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from macprobe.records.base import digest
from macprobe.records.findable import PARTS
from macprobe.records.past import PastDive
from macprobe.store import places
from macprobe.store.index.entries import Card, IndexEntry, past_format
from macprobe.store.index.replaying import entries_of

T = TypeVar("T")
_WAIT_SECONDS = 600
"""For another process that is building it, which is no slower than building it here."""
_KEPT_SECONDS = 30 * 24 * 3600
_DAMAGE = (sqlite3.DatabaseError, zlib.error, ValueError, TypeError, LookupError, OSError)
_SCHEMA = (
    "TABLE IF NOT EXISTS dives(id INTEGER PRIMARY KEY, name UNIQUE, stamp, opened)",
    "TABLE IF NOT EXISTS cards(id INTEGER PRIMARY KEY, past, card)",
    "TABLE IF NOT EXISTS paths(id, path, rested_on, PRIMARY KEY(id, path)) WITHOUT ROWID",
    "INDEX IF NOT EXISTS by_path ON paths(path, rested_on)",
    f"VIRTUAL TABLE IF NOT EXISTS words USING fts5({', '.join(PARTS)}, "
    """tokenize="porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'")""",
)


class Dives(NamedTuple):
    """The dives that an index is to hold."""

    stamps: Mapping[str, str]
    """By folder name."""
    folders: Callable[[Sequence[str]], list[Path]]
    """Where to read those of these names."""


class Index:
    def __init__(self, key: str) -> None:
        self._file = indexes() / f"{digest([key, _code_stamp()])[:20]}.sqlite"
        self._past: tuple[Mapping[str, str], dict[str, PastDive]] = ({}, {})
        self._unpacked = cache(_unpack)  # a new dive changes the stamps, but not what the others hold
        self.unread: tuple[str, ...] = ()
        """The dives that did not open. They are tried again each time."""

    def ask(self, dives: Dives, question: Callable[[sqlite3.Connection], T]) -> T:
        for _ in range(2 if dives.stamps else 0):
            try:
                self._make_room()
                return self._ask(self._file, dives, question)
            except _DAMAGE:
                with suppress(OSError):
                    self._file.unlink()
        return self._ask(":memory:", dives, question)  # the cache cannot be written

    def past(self, dives: Dives) -> dict[str, PastDive]:
        """By folder name. One dive asks several times, so the answer is remembered."""
        if self._past[0] != dives.stamps or self.unread:
            self._past = dives.stamps, self.ask(dives, self._read_past)
        return self._past[1]

    def _read_past(self, db: sqlite3.Connection) -> dict[str, PastDive]:
        rows = db.execute("SELECT name, past FROM dives JOIN cards USING(id) WHERE past IS NOT NULL")
        return {name: self._unpacked(past) for name, past in rows}

    def _ask(self, file: Path | str, dives: Dives, question: Callable[[sqlite3.Connection], T]) -> T:
        with closing(sqlite3.connect(file, timeout=_WAIT_SECONDS)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for each in _SCHEMA:
                db.execute(f"CREATE {each}")
            self._update(db, dives)
            return question(db)

    def _update(self, db: sqlite3.Connection, dives: Dives) -> None:
        """The stamps were taken before any replay, so an entry is never older than its stamp says."""
        kept = set()
        for key, name, stamp in db.execute("SELECT id, name, stamp FROM dives").fetchall():
            if dives.stamps.get(name) == stamp:
                kept.add(name)
            else:
                _remove(db, key)
        stale, unread = sorted(dives.stamps.keys() - kept), []
        for name, entry in zip(stale, entries_of(dives.folders(stale)), strict=True):
            if entry and name.isprintable():
                _add(db, name, dives.stamps[name], entry)
            else:
                unread.append(name)
        self.unread = tuple(unread)

    def _make_room(self) -> None:
        """Indexes outlive their workspaces and their versions of macprobe."""
        if not self._file.exists():
            self._file.parent.mkdir(parents=True, exist_ok=True)
            for other in self._file.parent.iterdir():
                with suppress(OSError):
                    if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                        other.unlink()
        self._file.touch(0o600)


def indexes() -> Path:
    return places.cache_home() / "indexes"


def card_of(db: sqlite3.Connection, key: int) -> Card:
    (card,) = db.execute("SELECT card FROM cards WHERE id = ?", [key]).fetchone()
    return Card(*json.loads(zlib.decompress(card)))


def _unpack(past: bytes) -> PastDive:
    return past_format().validate_json(zlib.decompress(past))


def _add(db: sqlite3.Connection, name: str, stamp: str, entry: IndexEntry) -> None:
    key = db.execute("INSERT INTO dives VALUES (NULL, ?, ?, ?)", [name, stamp, entry.opened]).lastrowid
    db.execute("INSERT INTO cards VALUES (?, ?, ?)", [key, entry.past, entry.card])
    db.execute(f"INSERT INTO words(rowid, {', '.join(PARTS)}) VALUES (?{', ?' * len(PARTS)})", [key, *entry.words])
    db.executemany("INSERT INTO paths VALUES (?, ?, ?)", [(key, *each) for each in entry.paths.items()])


def _remove(db: sqlite3.Connection, key: int) -> None:
    for table, column in (("dives", "id"), ("cards", "id"), ("paths", "id"), ("words", "rowid")):
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", [key])


@cache
def _code_stamp() -> float:
    """An index holds what this code computed, so other code makes its own."""
    return max(file.stat().st_mtime for part in ("records", "store") for file in (places.PACKAGE / part).rglob("*.py"))
