"""An objection reopens a call that had not seen it, whichever of the two is replayed first."""

from typing import NamedTuple

from macprobe.records.map.appendix import Remark
from macprobe.records.map.change import Saw
from macprobe.records.map.row import Position, Row, Rows


class _Said(NamedTuple):
    entry: str
    positions: tuple[Position, ...]
    remarks: tuple[Remark, ...]


class News:
    def __init__(self, saw: Saw) -> None:
        self._saw = saw
        self._said: dict[str, list[_Said]] = {}

    def note(self, entry: str, before: Rows, after: Rows) -> None:
        for key, was in before.items() if entry else ():
            if (row := after[key]) is not was:
                said = _Said(entry, row.positions[len(was.positions) :], row.remarks[len(was.remarks) :])
                self._said.setdefault(key, []).append(said)

    def heard_after(self, entry: str, row: Row) -> Row:
        """The row as it would be if what that entry had not seen came after it."""
        for said in self._said.get(row.id, ()):
            if self._saw(entry, said.entry):
                continue
            objections = [each for each in said.remarks if each.takes_a_side and each.side != row.standing_side]
            if seats := [each.seat for each in objections] + [p.seat for p in said.positions if row.contested_by(p)]:
                return row.reopened(f"{seats[0]} objected at the same time")
        return row
