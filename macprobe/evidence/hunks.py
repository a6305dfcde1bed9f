"""What a file's patch says about the file."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from macprobe.records.passage import Span

_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_HEADER_LINES = 6


def file_numbers(patch: Sequence[str]) -> Iterator[int]:
    """Each line's number, as `Passage.numbers` holds it."""
    old, new = count(0, 0), count(0, 0)
    for line in patch:
        if hunk := _HUNK.match(line):
            old, new = count(int(hunk[1])), count(int(hunk[2]))
        if hunk or line.startswith("\\"):
            yield 0
        elif line.startswith("-"):
            yield -next(old)
        else:
            if not line.startswith("+"):
                next(old)
            yield next(new)


def patch_span(numbers: Sequence[int], first: int, last: int) -> Span | None:
    """Where the patch shows these lines of the file, or else these lines of the file as it was."""
    for sign in (1, -1):
        if places := [place for place, number in enumerate(numbers, 1) if max(first, 1) <= sign * number <= last]:
            return places[0], places[-1]
    return None


def sides(patch: Sequence[str]) -> Iterator[list[str]]:
    """The file as it is and as it was, without the marks. Each line keeps its place in the patch."""
    return ([line[1:] if line.startswith((" ", mark)) else "" for line in patch] for mark in "+-")


def former_path(patch: Sequence[str]) -> str | None:
    renames = (re.fullmatch(r"rename from (?:a/)?(.+)", line) for line in patch[:_HEADER_LINES])
    return next((rename[1] for rename in renames if rename), None)
