"""How statements reach the map, in the first draft or from a late packet."""

from macprobe.records.base import Record, Text
from macprobe.records.map.row import Position, Row, Rows, opposite
from macprobe.records.packet import UNSURE


class Arrival(Record):
    """Statements bound for `row` if the map has it, else for the row that holds `beside`, else for a new `row`.

    Naming a neighbouring statement, not its row, keeps a late packet in the right place when an earlier merge or
    split is undone. Sides are as if the neighbour were "for".
    """

    row: Row
    beside: Text | None = None


def land(rows: Rows, arrivals: tuple[Arrival, ...]) -> tuple[Rows, list[str]]:
    """The map with the arrivals on it, and the rows to which they brought an objection or a blocker."""
    rows, disturbed = dict(rows), []
    homes = {position.statement: (row.id, position) for row in rows.values() for position in row.positions}
    for arrival in arrivals:
        row_id, neighbour = homes.get(arrival.beside or "", (arrival.row.id, None))
        newcomers = tuple(_relative(position, neighbour) for position in arrival.row.positions)
        homes |= {position.statement: (row_id, position) for position in newcomers}
        if row_id not in rows:
            worded = any(position.link == "own" for position in arrival.row.positions)
            rows[row_id] = arrival.row if worded else arrival.row.changed("Worded by an edit that was undone")
            disturbed += [row_id] if arrival.row.blocking else []
            continue
        disturbed += [row_id] if arrival.row.remarks or any(map(rows[row_id].contested_by, newcomers)) else []
        rows[row_id] = _joined(
            rows[row_id], arrival.row, newcomers, flipped=bool(neighbour and neighbour.side == "against")
        )
    return rows, disturbed


def _joined(row: Row, arriving: Row, newcomers: tuple[Position, ...], *, flipped: bool) -> Row:
    if newcomers:
        row = row.receiving(newcomers, f"a late packet came from {newcomers[0].seat}")
        row = row if arriving.excluded_by else row.changed(excluded_by=None)
    if arriving.skill and not row.skill:
        row = row.changed(skill=arriving.skill)
    for remark in arriving.remarks:
        row = row.hearing(remark, flipped=flipped)
    return row


def _relative(position: Position, neighbour: Position | None) -> Position:
    if neighbour is None or position.side == UNSURE:
        return position
    side = opposite(position.side) if neighbour.side == "against" else position.side
    # A link is only as good as the one that it hangs from.
    return position.model_copy(update={"side": side, "link": position.link if neighbour.firm else "unconfirmed"})
