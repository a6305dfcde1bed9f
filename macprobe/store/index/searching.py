"""Finding dives by words and paths. What was typed never reaches SQLite as syntax."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from macprobe.records.findable import PARTS, WEIGHTS, Decided, Found, Hit, Match, tidy_paths
from macprobe.records.text import is_filler
from macprobe.store.index.database import card_of
from macprobe.store.index.entries import GAP, spaced

MATCHES_SHOWN = 2
_RANK = f"bm25(words, {', '.join(map(str, WEIGHTS.values()))})"
_LEAST_PREFIX = 4
_BEFORE, _CONTEXT = 40, 150
_MARKED = re.compile("\x02(.*?)\x03")


def search(db: sqlite3.Connection, typed: Sequence[str], limit: int) -> Found:
    """The dives that have the most of what was typed: whole words before beginnings, then by path, weight and age."""
    words = _words(db, typed)
    having, whole, paths = Counter[int](), Counter[int](), defaultdict[int, list[str]](list)
    for word in words:
        by_path = dict(_paths_at(db, word))
        exact = by_path.keys() | _ranks(db, _phrase(word), "0").keys()
        whole.update(exact)
        having.update(exact | _ranks(db, _beginning(word), "0").keys())
        for key, path in by_path.items():
            paths[key].append(path)
    if not having:
        return Found([], 0)
    any_word, most = " OR ".join(map(_beginning, words)), max(having.values())
    ranks, opened = _ranks(db, any_word, _RANK), dict(db.execute("SELECT id, opened FROM dives"))
    best = [key for key, count in having.items() if count == most]
    best.sort(key=lambda key: (-whole[key], -len(paths[key]), ranks.get(key, 0), -opened[key], -key))
    return Found([_hit(db, key, any_word, paths[key]) for key in best[:limit]], len(best), most < len(words))


def resting_on(db: sqlite3.Connection, touched: Collection[str]) -> Iterator[Decided]:
    """Each dive whose decision rests on one of these, with the paths: those with the most first, then the newest."""
    above = {parent for path in touched for parent in _above(path)}
    shared = defaultdict[int, list[str]](list)
    for (path,) in db.execute("SELECT DISTINCT path FROM paths WHERE rested_on ORDER BY path").fetchall():
        if path in touched or path in above or any(parent in touched for parent in _above(path)):
            for (key,) in db.execute("SELECT id FROM paths WHERE path = ? AND rested_on", [path]):
                shared[key].append(path)
    opened = dict(db.execute("SELECT id, opened FROM dives"))
    for key in sorted(shared, key=lambda key: (-len(shared[key]), -opened[key], -key)):
        card, paths = card_of(db, key), shared[key]
        yield Decided(card.summary, paths, [ruling for ruling, own in card.grounds if ruling and set(own) & set(paths)])


def _words(db: sqlite3.Connection, typed: Sequence[str]) -> list[str]:
    """A path may hold spaces."""
    words = [word for each in typed for word in ([each] if " " in each and _paths_at(db, each) else each.split())]
    words = [word for word in dict.fromkeys(words) if any(map(str.isalnum, word))]
    return [word for word in words if not is_filler(word)] or words


def _above(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(path).parents]


def _paths_at(db: sqlite3.Connection, word: str) -> list[tuple[int, str]]:
    """That very path, those below it, those that end with it, and a folder above it that a ruling rests on.

    A dive's most telling comes last.
    """
    path = min(tidy_paths([word]), default="")
    return db.execute(
        "SELECT id, path FROM paths WHERE path = :path OR substr(path, 1, length(:path) + 1) = :path || '/' "
        "OR substr(path, -length(:path) - 1) = '/' || :path "
        "OR rested_on AND substr(:path, 1, length(path) + 1) = path || '/' ORDER BY rested_on, -length(path)",
        {"path": path},
    ).fetchall()


def _phrase(word: str) -> str:
    return '"' + spaced(word).replace('"', " ") + '"'


def _beginning(word: str) -> str:
    return _phrase(word) + "*" * (word.isalpha() and len(word) >= _LEAST_PREFIX)


def _ranks(db: sqlite3.Connection, query: str, rank: str) -> dict[int, float]:
    return dict(db.execute(f"SELECT rowid, {rank} FROM words WHERE words MATCH ?", [query]))


def _hit(db: sqlite3.Connection, key: int, query: str, paths: Sequence[str]) -> Hit:
    summary, rows, _ = card_of(db, key)
    columns = ", ".join(f"highlight(words, {number}, char(2), char(3))" for number in range(len(PARTS)))
    marked = db.execute(f"SELECT {columns} FROM words WHERE words MATCH ? AND rowid = ?", [query, key]).fetchone()
    lines = [
        (part, row, line.replace(GAP, ""))
        for part, names, text in zip(PARTS, rows, marked or (), strict=False)
        for row, line in zip(names, text.split("\n"), strict=False)
        if "\x02" in line
    ]
    lines.sort(key=lambda line: -len(set(_MARKED.findall(line[2].casefold()))))
    matches = {("path", path): Match("path", "", path, ((0, len(path)),)) for path in paths}
    for part, row, line in lines:
        matches.setdefault((part, row), Match(part, row, *_in_context(line)))
    return Hit(summary, list(matches.values())[:MATCHES_SHOWN])


def _in_context(marked: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    first = marked.index("\x02")
    if first > _BEFORE and len(marked) > _CONTEXT:
        marked = "…" + marked[max(marked.find(" ", first - _BEFORE, first) + 1, first - _BEFORE) :]
    text, spans = "", []
    for number, piece in enumerate(re.split("[\x02\x03]", marked)):
        if number % 2 and len(text) < _CONTEXT:
            spans.append((len(text), min(len(text) + len(piece), _CONTEXT)))
        text += piece
    return text[:_CONTEXT] + "…" * (len(text) > _CONTEXT), tuple(spans)
