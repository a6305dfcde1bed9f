"""A summary's parts, and how they share its room."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from macprobe.records.answer import Lead
from macprobe.records.text import clip, counted, one_line

ENTRY_CHARS = 160
QUOTE_CHARS = 260
_MOST_ENTRIES = 12


class Entry(NamedTuple):
    text: str
    note: str = ""
    row: str = ""
    group: int = 0
    """Those that are shown stand together by this."""


class Part(NamedTuple):
    heading: str
    entries: tuple[Entry, ...]
    share: int = 1
    """How many entries it gets for each that the least of the parts gets."""
    left_out: int = 0


class SummaryView(NamedTuple):
    lead: Lead
    why: str
    parts: Mapping[str, Part]
    unverified: str
    rest: str
    """What only the full report has."""

    def with_entries(self, most: int) -> "SummaryView":
        """The parts take turns, by their shares. Each keeps its first entry, so that none goes unseen."""
        turns = sorted(
            (place / part.share, order, name)
            for order, (name, part) in enumerate(self.parts.items())
            for place in range(1, min(len(part.entries), _MOST_ENTRIES))
        )
        dealt = Counter(name for *_, name in turns[:most])
        return self._replace(parts={name: _cut(part, 1 + dealt[name]) for name, part in self.parts.items()})

    @property
    def most_entries(self) -> int:
        return len(self.parts) * _MOST_ENTRIES


def _cut(part: Part, kept: int) -> Part:
    shown = sorted(part.entries[:kept], key=lambda entry: entry.group)
    return part._replace(entries=tuple(shown), left_out=len(part.entries[kept:]))


def filled(**parts: Part) -> dict[str, Part]:
    return {name: part for name, part in parts.items() if part.entries}


def excerpt(words: str, chars: int = ENTRY_CHARS) -> str:
    """Cut after a sentence or else a word, where one ends late enough, and marked as cut."""
    line = clip(words, chars)
    if line == one_line(words):
        return line
    ends = (line.rfind(". ", chars // 2) + 1, line.rfind(" ", chars // 2))
    return next((f"{line[:end]} …" for end in ends if end > 0), line)


def quoted(words: str, chars: int = QUOTE_CHARS) -> str:
    return f"“{excerpt(words, chars)}”"


def counts(nouns: Mapping[str, int]) -> list[str]:
    return [counted(number, noun) for noun, number in nouns.items() if number]


def tallied(labels: Iterable[str]) -> str:
    return ", ".join(f"{number} {label}" for label, number in Counter(labels).items())
