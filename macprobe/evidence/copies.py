"""Knowing a text again when it was saved another way, or lightly edited."""

import hashlib
import math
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
        self._lengths: set[int] = set()
        self._sizes: list[int] = []
        self._shortest_edited = math.inf
        self._holders: defaultdict[bytes, list[int]] = defaultdict(list)

    def add(self, content: bytes, *, even_edited: bool) -> None:
        lines = _lines(content)
        text = b"".join(lines)
        if not lines or (mark := _fingerprint(text)) in self._prints:
            return
        self._prints.add(mark)
        self._lengths.add(len(text.decode()))
        if even_edited and (size := sum(map(len, set(lines)))) >= LEAST_CHARS:
            for line in set(lines):
                if len(holders := self._holders[line]) < _MAX_HOLDERS:
                    holders.append(len(self._sizes))
            self._sizes.append(size)
            self._shortest_edited = min(self._shortest_edited, SHARE_OF_ORIGINAL * size)

    def has_copy(self, content: bytes) -> bool:
        if not self._prints:
            return False
        lines = _lines(content)
        # Every file of a freeze comes here, and few are worth hashing.
        text = b"".join(lines)
        if (len(text) in self._lengths or not text.isascii()) and _fingerprint(text) in self._prints:
            return True
        return len(text) >= self._shortest_edited and self._has_edited(lines)

    def _has_edited(self, lines: list[bytes]) -> bool:
        if self._holders.keys().isdisjoint(lines):
            return False
        shared: Counter[int] = Counter()
        for line in self._holders.keys() & lines:
            for original in self._holders[line]:
                shared[original] += len(line)
        least = SHARE_OF_COPY * sum(map(len, set(lines)))
        return any(chars >= max(least, SHARE_OF_ORIGINAL * self._sizes[each]) for each, chars in shared.items())


def _lines(content: bytes) -> list[bytes]:
    """As UTF-8, without white space or the signs that quote or comment a line, and without those that are blank."""
    if is_binary(content):
        return []
    if not content.isascii() or b"\0" in content:
        content = normalize("NFKC", decode(content).text).encode()
    return content.translate(None, b" \t\f\v>#").split()


def _fingerprint(joined: bytes) -> bytes:
    """A few accents can be read in the wrong encoding, so where they are few it does not matter which they are."""
    text = joined.decode()
    few = len(text.encode("ascii", "ignore")) >= 0.8 * len(text)
    return hashlib.sha256(text.encode("ascii" if few else "utf-8", "replace")).digest()
