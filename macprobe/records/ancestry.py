"""Which entries the writer of an entry had seen."""

from collections.abc import Sequence
from typing import NamedTuple


class _Place(NamedTuple):
    strand: int
    number: int
    seen: dict[int, int]
    """For each other strand, the number of the last entry seen there. Entries share it until the next merge."""


class Ancestry:
    """The journal is cut into strands, in which each entry saw the one before. With no fork there is one strand.

    So a question takes two look-ups, and memory grows with the number of clones and not of ancestors.
    """

    def __init__(self) -> None:
        self._places: dict[str, _Place] = {}
        self._ends: list[int] = []

    @property
    def forked(self) -> bool:
        """Whether any two entries so far were made at once."""
        return len(self._ends) > 1

    def add(self, entry_id: str, after: Sequence[str]) -> None:
        """Parents come first. An entry that is in no journal has no id, and no place."""
        if not entry_id or entry_id in self._places:
            return
        parents = [self._places[parent] for parent in after]
        if len(parents) == 1 and self._ends[parents[0].strand] == parents[0].number:
            strand, _, seen = parents[0]
        else:
            seen = _seen_by(parents)
            strand = next((each for each, number in seen.items() if self._ends[each] == number), len(self._ends))
        if strand == len(self._ends):
            self._ends.append(0)
        self._ends[strand] += 1
        self._places[entry_id] = _Place(strand, self._ends[strand], seen)

    def saw(self, later_id: str, earlier_id: str) -> bool:
        """An entry saw itself. One with no place is taken to be in line with all others."""
        later, earlier = self._places.get(later_id), self._places.get(earlier_id)
        if later is None or earlier is None:
            return True
        return earlier.number <= (later.number if later.strand == earlier.strand else later.seen.get(earlier.strand, 0))


def _seen_by(parents: Sequence[_Place]) -> dict[int, int]:
    seen: dict[int, int] = {}
    for parent in parents:
        for strand, number in (*parent.seen.items(), (parent.strand, parent.number)):
            seen[strand] = max(number, seen.get(strand, 0))
    return seen
