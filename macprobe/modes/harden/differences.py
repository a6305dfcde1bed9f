"""What changed between two versions, for a reader who has the newer one in front of them."""

from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from macprobe.records.text import clip

MOST_PLACES, QUOTE_CHARS = 40, 240


def differences(old: list[str], new: list[str]) -> list[str]:
    """By the newer version's line numbers."""
    found = [
        _described(" ".join(old[start:end]).split(), " ".join(new[first:last]).split(), first, last)
        for kind, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]
    places = list(filter(None, found))
    more = len(places) - MOST_PLACES
    return places[:MOST_PLACES] + [f"And {more} more, further down."] * (more > 0)


def _described(was: list[str], now: list[str], first: int, last: int) -> str:
    where = f"Line {max(last, 1)}" if last - first < 2 else f"Lines {first + 1}-{last}"
    if was == now:
        return ""
    if not was:
        return f"{where}: new"
    if not now:
        return f"{f'After line {first}' if first else 'At the start'}: cut {_quoted(was)}"
    start = _shared(was, now)
    end = _shared(was[start:][::-1], now[start:][::-1])
    cut, added = was[start : len(was) - end], now[start : len(now) - end]
    if cut and added:
        return f"{where}: {_quoted(cut)} became {_quoted(added)}"
    return f"{where}: cut {_quoted(cut)}" if cut else f"{where}: added {_quoted(added)}"


def _shared(one: list[str], other: list[str]) -> int:
    """How many words both begin with."""
    return sum(takewhile(bool, map(eq, one, other)))


def _quoted(words: list[str]) -> str:
    return f'"{clip(" ".join(words), QUOTE_CHARS)}"'
