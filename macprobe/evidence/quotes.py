"""Where a quote stands in some lines, whatever its white space. A scrap that would stand anywhere is no quote."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from macprobe.records.passage import Span

# Lengths leave out white space. The first three are in bytes, since a Chinese character says more than a letter.
LEAST = 4
LEAST_BESIDE_ELLIPSIS = 5
TELLING = 12
"""A piece this long may start or end inside a word, and lie far from the others."""
MAX_ELIDED_CHARS = 2_000
MAX_ELIDED_BESIDE_SHORT = 300
MAX_ELIDED_LINES = 80

# PDFs and pages also bring ligatures, soft hyphens and spaces of no width.
_LOOKALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u00ad\u200b")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# Ours, and those of `grep -n` and `cat -n`.
_LINE_NUMBER = re.compile(r"^[ \t]*(?:(?:(?:old )?\d+)?\| ?|\d+(?::(?!\d)|\t))", re.MULTILINE)
_ELLIPSIS = re.compile(r"\[(?:\.{3}|…)\]|\.{3,}|…")
_WRAPPED = re.compile(r"```\w*\n(.+)```|`(.+)`|[\"“](.+)[\"”]", re.DOTALL)
_SPACED_LETTER = r"[^\W\u0e00-\U0010ffff]"  # later scripts, such as Thai and Chinese, put no space between words
_INSIDE_WORD = re.compile(f"{_SPACED_LETTER}{{2}}")


def occurrences(quote: str, lines: Sequence[str]) -> list[Span]:
    """The first and last line of each. An ellipsis may stand for words left out."""
    text = _Text(lines)
    return next(filter(None, (list(text.spans(pieces)) for pieces in _readings(quote))), [])


def _readings(quote: str) -> Iterator[list[str]]:
    wrapped = _WRAPPED.fullmatch(quote.strip())
    bare = wrapped[wrapped.lastindex or 0] if wrapped else quote
    forms = (quote, bare, _LINE_NUMBER.sub("", bare))
    for reading in dict.fromkeys([*((form,) for form in forms), *(tuple(_ELLIPSIS.split(form)) for form in forms[1:])]):
        if pieces := list(filter(None, map(_squeeze, reading))):
            yield pieces


class _Text:
    def __init__(self, lines: Sequence[str]) -> None:
        squeezed = [_squeeze(line) for line in lines]
        self._lines, self._text = lines, "".join(squeezed)
        self._starts = list(accumulate(map(len, squeezed), initial=0))
        self._spaces: dict[int, set[int]] = {}

    def spans(self, pieces: list[str]) -> Iterator[Span]:
        worded = [piece for piece in pieces if _has_words(piece)]
        if not worded or (len(pieces) > 1 and max(map(_size, worded)) < LEAST_BESIDE_ELLIPSIS):
            return
        for start in self._places(pieces[0], 0, len(self._text)):
            if end := self._end_of_rest(pieces, start + len(pieces[0])):
                yield self._line(start), self._line(end - 1)

    def _end_of_rest(self, pieces: list[str], end: int) -> int | None:
        for before, piece in pairwise(pieces):
            reach = MAX_ELIDED_CHARS if max(_size(before), _size(piece)) >= TELLING else MAX_ELIDED_BESIDE_SHORT
            start = next(self._places(piece, end, end + reach + len(piece)), None)
            if start is None or self._line(start) - self._line(end - 1) > MAX_ELIDED_LINES:
                return None
            end = start + len(piece)
        return end

    def _places(self, piece: str, start: int, end: int) -> Iterator[int]:
        while (start := self._text.find(piece, start, end)) >= 0:
            quoted = self._is_quoted(piece, start, start + len(piece))
            if quoted:
                yield start
            start += len(piece) if quoted else 1

    def _is_quoted(self, piece: str, start: int, end: int) -> bool:
        if _size(piece) >= TELLING or not _has_words(piece):  # as the bracket in "save(...)"
            return True
        if _size(piece) >= LEAST:
            return not self._splits_word(start) and not self._splits_word(end)
        line = self._line(start)
        return len(piece) > 1 and (start, end) == (self._starts[line - 1], self._starts[line])

    def _splits_word(self, at: int) -> bool:
        if not at or not _INSIDE_WORD.match(self._text, at - 1):
            return False
        if (line := self._line(at)) not in self._spaces:
            words = map(_squeeze, self._lines[line - 1].split())
            self._spaces[line] = set(accumulate(map(len, words), initial=self._starts[line - 1]))
        return at not in self._spaces[line]

    def _line(self, at: int) -> int:
        return bisect_right(self._starts, at)


def _has_words(piece: str) -> bool:
    return any(map(str.isalnum, piece))


def _size(piece: str) -> int:
    return len(piece.encode(errors="replace"))


def _squeeze(text: str) -> str:
    joined = "".join(text.split())
    return joined if joined.isascii() else joined.translate(_LOOKALIKES).translate(_LIGATURES)
