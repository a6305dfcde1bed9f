"""Finding cheaply where a pattern could match, so that it is not tried at every character.

A hint is lower-case ASCII that every match holds. One too many costs time; one too few misses a secret.
"""

import re
import string
from collections.abc import Iterable, Iterator
from functools import lru_cache

_ALSO_MATCH = {"İ": "i", "ı": "i", "ſ": "s", "\u212a": "k"}
_WORDS_AS_W = bytes(ord("w" if chr(byte) in f"{string.ascii_letters}{string.digits}_-" else " ") for byte in range(256))


def places(text: str, *hints: str) -> list[int]:
    """Where the hints start, in any letter case."""
    folded, known = _searched(text)
    for hint in set(hints) - known.keys():
        known[hint] = list(_occurrences(folded, hint.encode(), step=1))
    return sorted(at for hint in hints for at in known[hint])


@lru_cache(maxsize=1)
def _searched(text: str) -> tuple[bytes, dict[str, list[int]]]:
    """The text in lower case, one byte for each character, and the hints found so far: most rules ask for the same."""
    for letter, plain in _ALSO_MATCH.items():
        text = text.replace(letter, plain)
    return text.encode("ascii", "replace").lower(), {}


def long_words(text: str, length: int) -> list[int]:
    """A place in each run of this many ASCII letters, digits, hyphens and underscores."""
    return list(_occurrences(text.encode("ascii", "replace").translate(_WORDS_AS_W), b"w" * length, step=length))


def starting_at(pattern: re.Pattern[str], text: str, starts: Iterable[int]) -> Iterator[re.Match[str]]:
    """As `finditer`, for a pattern that can start nowhere else."""
    end = 0
    for start in starts:
        if start >= end and (found := pattern.match(text, start)):
            end = found.end()
            yield found


def on_lines_of(pattern: re.Pattern[str], text: str, hinted: Iterable[int]) -> Iterator[re.Match[str]]:
    """As `finditer`, for a pattern that stays within a line and matches on no others."""
    end = 0
    for at in sorted(hinted):
        if at >= end:
            end = text.find("\n", at) + 1 or len(text)
            yield from pattern.finditer(text, text.rfind("\n", 0, at) + 1, end)


def _occurrences(text: bytes, hint: bytes, step: int) -> Iterator[int]:
    at = text.find(hint)
    while at >= 0:
        yield at
        at = text.find(hint, at + step)
