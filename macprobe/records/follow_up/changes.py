"""What is new, gone and still there, on the map as it now stands."""

from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.follow_up import EarlierRow, How
from macprobe.records.map.row import SEVERITIES, Row, in_reading_order, opposite

GONE_MEANS = "Gone means that no seat raised it again, not that it is fixed."
_ASKED = ("decision", "crux")


class Pair(NamedTuple):
    earlier: EarlierRow
    row: Row
    how: How
    reversed: bool
    """One row is worded as the other's denial."""

    def side_now(self, earlier_side: str) -> str:
        return opposite(earlier_side) if self.reversed else earlier_side


class Changes(NamedTuple):
    new: list[Row]
    gone: list[EarlierRow]
    still: list[Pair]
    asked: list[Pair]
    """The decision and the cruxes that both briefs put. No seat raised those, so they are not counted."""

    @property
    def pairs(self) -> list[Pair]:
        return [*self.asked, *self.still]

    @property
    def counts(self) -> str:
        return f"{len(self.new)} new, {len({pair.row.id for pair in self.still})} still there, {len(self.gone)} gone"


def changes(state: DiveState) -> Changes | None:
    if not (state.compared and state.draft):
        return None
    pairs = _pairs(state)
    matched, raised = {pair.row.id for pair in pairs}, {pair.earlier.id for pair in pairs}
    gone = [row for row in state.compared.rows if row.id not in raised and row.kind not in _ASKED]
    return Changes(
        new=[row for row in in_reading_order(state.map.rows) if row.id not in matched and row.kind not in _ASKED],
        gone=sorted(gone, key=lambda row: (row.kind == "question", SEVERITIES.index(row.severity))),
        still=[pair for pair in pairs if pair.row.kind not in _ASKED],
        asked=[pair for pair in pairs if pair.row.kind in _ASKED],
    )


def _pairs(state: DiveState) -> list[Pair]:
    assert state.compared
    earlier, rows = {row.id: row for row in state.compared.rows}, state.map.rows.values()
    homes = {each.statement: (row, each.side) for row in rows for each in row.positions if each.link != "unconfirmed"}
    homes |= {row.id: (row, "for") for row in rows}
    pairs: dict[tuple[str, str], Pair] = {}
    for match in (match for match in state.compared.matches if match.anchor in homes):
        row, side = homes[match.anchor]
        if side in (match.side, opposite(match.side)):
            pairs.setdefault((match.earlier, row.id), Pair(earlier[match.earlier], row, match.how, side != match.side))
    return sorted(pairs.values(), key=lambda pair: pair.row.reading_rank)
