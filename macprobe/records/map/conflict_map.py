"""The map as it stands, and the history from which undo rebuilds it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

from macprobe.errors import BadInput
from macprobe.records.map.appendix import Remark, Verdict
from macprobe.records.map.arrivals import Arrival, land
from macprobe.records.map.context import in_context
from macprobe.records.map.edits import Add, Edit, Merge
from macprobe.records.map.redraft import redrafted
from macprobe.records.map.row import DECISION, Position, Row, Rows, in_reading_order


@dataclass
class _Change:
    apply: Callable[[Rows], Rows]
    in_effect: bool = True


class ConflictMap:
    """Only edits can be undone. Late packets and verdicts stay, whatever is undone around them."""

    def __init__(self, draft: Iterable[Row]) -> None:
        self._draft = {row.id: row for row in draft}
        self._changes: list[_Change] = []
        self._done: list[tuple[Edit, _Change]] = []
        self._undone: list[tuple[Edit, _Change]] = []
        self._first_positions: dict[str, Position | None] = {}
        self._regrouped: set[str] = set()
        self._remember(self._draft)
        self._plain: Rows = self._draft
        self._in_context: tuple[Rows, Rows] | None = None

    @property
    def rows(self) -> Rows:
        """Worked out on first use, so that replaying many edits does it once."""
        if not self._in_context or self._in_context[0] is not self._plain:
            self._in_context = self._plain, in_context(self._plain)
        return self._in_context[1]

    def row(self, row_id: str) -> Row:
        if row_id in self.rows:
            return self.rows[row_id]
        if trail := self._merged_into(row_id):
            raise BadInput(f"Row {row_id} was merged into {', and that into '.join(trail)}.")
        if row_id in self._regrouped and (homes := self._homes(row_id, self.rows)):
            raise BadInput(f"When the map was drafted again, row {row_id} became part of {homes[0][0].id}.")
        raise BadInput(f'The map has no row "{row_id}".')

    def home_of(self, row_id: str) -> str | None:
        """The row itself, or the one that has taken it in."""
        if row_id in self._plain:
            return row_id
        homes = [*self._merged_into(row_id)[-1:], *(row.id for row, _ in self._homes(row_id, self._plain))]
        return next((home for home in homes if home in self._plain), None)

    def current(self, row_id: str) -> Row | None:
        """The row, or the one that it has become part of."""
        return self.rows.get(row_id) or next((row for row, _ in self._homes(row_id, self.rows)), None)

    def _merged_into(self, row_id: str) -> list[str]:
        trail = [row_id]
        for edit, _ in self._done:
            if isinstance(edit, Merge) and trail[-1] != edit.rows[0] and trail[-1] in edit.rows:
                trail.append(edit.rows[0])
        return trail[1:]

    def fresh_ids(self) -> Iterator[str]:
        """Ids that no row has ever had, even one that was merged away or undone."""
        highest = max((int(used[1:]) for used in self._first_positions if re.fullmatch(r"r\d+", used)), default=0)
        return (f"r{number}" for number in count(highest + 1))

    @property
    def holding_gate(self) -> list[Row]:
        return [row for row in self.rows.values() if row.holds_gate]

    @property
    def routable(self) -> list[Row]:
        """The rows that a specialist could settle, or has. The decision itself is the Integrator's."""
        return [
            row
            for row in in_reading_order(self.rows)
            if row.verdict or row.awaits_specialist or (row.unsettled and row.id != DECISION)
        ]

    @property
    def edited_rows(self) -> set[str]:
        return {row_id for edit, _ in self._done for row_id in edit.rows}

    @property
    def last_edit(self) -> Edit | None:
        return self._done[-1][0] if self._done else None

    @property
    def last_undone(self) -> Edit | None:
        return self._undone[-1][0] if self._undone else None

    def edit(self, edit: Edit, by: str) -> None:
        for row_id in () if isinstance(edit, Add) else set(edit.rows) - self._plain.keys():
            self.row(row_id)
        self._done.append((edit, self._make(lambda rows: edit.apply(rows, by))))
        self._undone.clear()

    def undo(self) -> Edit:
        return self._shift(self._done, self._undone, "undo")

    def redo(self) -> Edit:
        return self._shift(self._undone, self._done, "redo")

    def join(self, arrivals: tuple[Arrival, ...]) -> list[str]:
        """Take in a late packet, and name the rows that it disturbed."""
        _, disturbed = land(self._plain, arrivals)
        self._make(lambda rows: land(rows, arrivals)[0])
        return disturbed

    def redraft(self, lifted: tuple[str, ...], arrivals: tuple[Arrival, ...]) -> bool:
        """Whether the map changed. What was undone cannot be redone, since its rows may be gone."""
        before = self._plain
        self._make(lambda rows: redrafted(rows, lifted, arrivals))
        self._regrouped |= before.keys() - self._plain.keys()
        self._undone.clear()
        return self._plain != before

    def attach(self, row_id: str, verdict: Verdict) -> None:
        """A verdict holds only for the words that were examined. On any others it is history."""

        def change(row: Row, _: bool) -> Row:
            if row.id == row_id and (row.id == DECISION or row.text == verdict.statement):
                return row.changed(verdict=verdict)
            return row.changed(
                f'{verdict.staffing.seat} found "{verdict.statement}" {verdict.outcome}: {verdict.findings}'
            )

        self._make(partial(self._at_home, row_id, change))

    def hear(self, row_id: str, remark: Remark) -> None:
        self._make(partial(self._at_home, row_id, lambda row, flipped: row.hearing(remark, flipped=flipped)))

    def _at_home(self, row_id: str, change: Callable[[Row, bool], Row], rows: Rows) -> Rows:
        """A row that was merged away, or whose split was undone, is followed by its first statement."""
        if row_id in rows:
            return rows | {row_id: change(rows[row_id], False)}
        return rows | {row.id: change(row, flipped) for row, flipped in self._homes(row_id, rows)}

    def _homes(self, row_id: str, rows: Rows) -> list[tuple[Row, bool]]:
        """Where its first statement is now, and whether on the other side."""
        if not (first := self._first_positions.get(row_id)):
            return []
        placed = ((row, position) for row in rows.values() for position in row.positions)
        return [(row, position.side != first.side) for row, position in placed if position.statement == first.statement]

    def _make(self, apply: Callable[[Rows], Rows]) -> _Change:
        self._plain = apply(self._plain)
        self._remember(self._plain)
        self._changes.append(_Change(apply))
        return self._changes[-1]

    def _remember(self, rows: Rows) -> None:
        new = rows.keys() - self._first_positions.keys()
        self._first_positions |= {key: next(iter(rows[key].positions), None) for key in new}

    def _shift(self, source: list[tuple[Edit, _Change]], target: list[tuple[Edit, _Change]], verb: str) -> Edit:
        if not source:
            raise BadInput(f"There is nothing to {verb}.")
        edit, change = source.pop()
        target.append((edit, change))
        change.in_effect = not change.in_effect
        rows = self._draft
        for past in self._changes:
            rows = past.apply(rows) if past.in_effect else rows
        self._plain = rows
        return edit
