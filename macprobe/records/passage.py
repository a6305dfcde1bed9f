"""A run of lines from the freeze."""

from collections.abc import Iterable
from typing import Self

from pydantic import model_validator

from macprobe.records.base import Record, Text
from macprobe.records.freeze import DIFF_PREFIX

Span = tuple[int, int]


class Passage(Record):
    source: Text
    first: int
    """Counted in the source, which for a diff is the patch. Only `numbers` are shown for one."""
    lines: tuple[Text, ...]
    numbers: tuple[int, ...] = ()
    """For a diff, each line's number in the file: minus its old number if it was removed, and 0 for a header."""

    @model_validator(mode="after")
    def _numbered_throughout(self) -> Self:
        if self.numbers and len(self.numbers) != len(self.lines):
            raise ValueError("a passage of a diff has one number for each line")
        return self

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def path(self) -> str:
        return self.source.removeprefix(DIFF_PREFIX) if self.numbers else self.source

    @property
    def rows(self) -> list[tuple[int, str]]:
        """Each line with its number in the file."""
        return list(zip(self.numbers or range(self.first, self.last + 1), self.lines, strict=True))

    @property
    def extent(self) -> str:
        """Its lines as a person reads them: "3-9", or "old 3-9" if all were removed."""
        span, removed = file_span(number for number, _ in self.rows)
        return f"{'old ' * removed}{span[0]}-{span[1]}" if span else "header"

    @property
    def numbered(self) -> str:
        return "\n".join(f"{line_label(number)}| {line}" for number, line in self.rows)

    def __add__(self, following: "Passage") -> "Passage":
        both = {"lines": self.lines + following.lines, "numbers": self.numbers + following.numbers}
        return self.model_copy(update=both)


def line_label(number: int) -> str:
    return f"old {-number}" if number < 0 else str(number or "")


def file_span(numbers: Iterable[int]) -> tuple[Span | None, bool]:
    """The lines that these numbers cover in the file, or else in the file as it was, and whether it is the latter."""
    numbers = list(numbers)
    kept = [number for number in numbers if number > 0]
    lines = kept or [-number for number in numbers if number]
    return (min(lines), max(lines)) if lines else None, bool(lines and not kept)
