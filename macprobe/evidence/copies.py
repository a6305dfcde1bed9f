"""Knowing a text again when it was saved another way, or lightly edited."""

import hashlib
from collections import Counter, defaultdict
from unicodedata import normalize

from macprobe.records.decoding import decode, is_binary

SHARE_OF_ORIGINAL, SHARE_OF_COPY = 0.8, 0.5
"""An edited copy holds this much of the original's lines, and they are this much of its own."""
LEAST_CHARS = 200
"""A shorter text is too like others to be known once edited."""
_MAX_HOLDERS = 20


class Originals:
    def __init__(self) -> None:
        self._prints: set[bytes] = set()
        self._sizes: list[int] = []
        self._holders: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, content: bytes, *, even_edited: bool) -> None:
        lines = _lines(content)
        if not lines or (mark := _fingerprint(lines)) in self._prints:
            return
        self._prints.add(mark)
        if even_edited and (size := sum(map(len, set(lines)))) >= LEAST_CHARS:
            for line in set(lines):
                if len(holders := self._holders[hash(line)]) < _MAX_HOLDERS:
                    holders.append(len(self._sizes))
            self._sizes.append(size)

    def has_copy(self, content: bytes) -> bool:
        lines = _lines(content) if self._prints else []
        return bool(lines) and (_fingerprint(lines) in self._prints or self._has_edited(set(lines)))

    def _has_edited(self, lines: set[str]) -> bool:
        shared: Counter[int] = Counter()
        for line in lines:
            for original in self._holders.get(hash(line), ()):
                shared[original] += len(line)
        least = SHARE_OF_COPY * sum(map(len, lines))
        return any(chars >= max(least, SHARE_OF_ORIGINAL * self._sizes[each]) for each, chars in shared.items())


def _lines(content: bytes) -> list[str]:
    """Without white space, and without those that are blank."""
    text = "" if is_binary(content) else normalize("NFC", decode(content).text)
    return [line for line in map("".join, map(str.split, text.splitlines())) if line]


def _fingerprint(lines: list[str]) -> bytes:
    """A few accents can be read in the wrong encoding, so where they are few it does not matter which they are."""
    text = "".join(lines)
    few = len(text.encode("ascii", "ignore")) >= 0.8 * len(text)
    return hashlib.sha256(text.encode("ascii" if few else "utf-8", "replace")).digest()
