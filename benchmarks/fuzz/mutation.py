"""Small seeded changes to bytes and to JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

MARKS = [
    *"{}[]()<>\"'`*_#-|\\:,.= \t\r\n\0\x1b\x85\xa0\u2028\u202e\ufeff“”²٣İß💥",
    *("```", "```json\n", "<think>", "</think>", "<!--", "-->", "~~", "\n- ", "\n  - ", "\n> ", "\n## ", "\n1. "),
    *("\\ud800", "\\u0000", "NaN", "1e999", "9" * 5000, "http://[", ":99999", "a.py:", "<parameter name=", "<<<<<<< "),
]
VALUES = [
    *(None, True, 0, -1, 2, 10**30, 10**400, 1e308, float("nan"), float("inf"), [], {}, [[]], "", " ", "x" * 300),
    *("\ud800", "../x", "r999", "nobody", "{0}", "²", "0001-01-01T00:00:00+23:00", "2026-01-01T00:00:00"),
]


def mutated_bytes(random: Random, data: bytes) -> bytes:
    for _ in range(random.choice((1, 1, 2, 4))):
        start = random.randint(0, len(data))
        if random.random() < 0.5 and (edge := re.compile(rb"\W").search(data, start)):
            start = edge.end()
        end = start + random.choice((0, 1, 2, 8, 40, 200))
        piece, mark, other = data[start:end], random.choice(MARKS).encode(), random.randint(0, len(data))
        choices = [b"", mark, mark + piece, piece * 2, random.randbytes(1), data[other : other + 60]]
        if random.random() < 0.03:  # a long run shows up work that grows faster than the input
            run = random.choice((piece, mark, mark + random.choice(MARKS).encode()))
            choices = [run * (40_000 // (len(run) + 1))]
        data = data[:start] + random.choice(choices) + (data[end:] if random.random() < 0.97 else b"")
    return data


def _places(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _places(data[key])


def mutated_json(random: Random, data: Any, others: Sequence[Any] = ()) -> Any:
    """One value is removed, repeated, made odd, or swapped for one of its type from here or from `others`."""
    places = list(_places(data := json.loads(json.dumps(data))))
    field = random.choice(sorted({str(key) for _, key in places}))  # so that a rare field gets its turn
    holder, key = random.choice([place for place in places if str(place[1]) == field])
    old = holder[key]
    alike = [each for each in (*(each[name] for each, name in places), *others) if type(each) is type(old)]
    new = random.choice(random.choice((VALUES, alike, alike, [old * 2 if isinstance(old, list | str) else old])))
    holder[key] = json.loads(json.dumps(new))
    if random.random() < 0.15:
        del holder[key]
    return data


def mutated_either_way(random: Random, data: Any) -> bytes:
    text = json.dumps(mutated_json(random, data) if random.random() < 0.7 else data, indent=random.choice((None, 1)))
    return mutated_bytes(random, text.encode()) if random.random() < 0.5 else text.encode()
