"""Putting the seats' choices on the decision row."""

from collections.abc import Sequence

from macprobe.method.gate.grouping import Grouping, read_whole
from macprobe.records.brief import option_chosen
from macprobe.records.dive import DiveState
from macprobe.records.map.row import Position, Row
from macprobe.records.sealed import Statement


class Choices:
    def __init__(self, state: DiveState, row: Row, newcomers: Sequence[Statement]) -> None:
        self._brief, self._newcomers = state.brief, newcomers
        self._free = [choice for choice in newcomers if not option_chosen(choice.text, state.brief)]
        self._earlier = [state.statements[p.statement] for p in row.positions if p.side == p.statement and p.firm]

    @property
    def to_compare(self) -> list[Statement]:
        """The choices in free words, if there is a new one and anything to compare it with."""
        in_words = [*self._earlier, *self._free]
        return in_words if self._free and len(in_words) + len(self._brief.options) > 1 else []

    def positions(self, said: Grouping) -> tuple[Position, ...]:
        return tuple(self._position(choice, said) for choice in self._newcomers)

    def _position(self, choice: Statement, said: Grouping) -> Position:
        if option := option_chosen(choice.text, self._brief):
            return Position.of(choice, option, "id")
        side = self._side(choice, said)
        return Position.of(choice, side or choice.id, "clerk" if side else "unconfirmed")

    def _side(self, choice: Statement, said: Grouping) -> str | None:
        if not (group := _only_group(choice, said)):
            return None
        taken = [*self._brief.options_by_id, *(each.id for each in self._earlier if read_whole(each))]
        if sides := [side for side in taken if side in group]:
            return sides[0] if len(sides) == 1 else None
        return next(each.id for each in self._free if _only_group(each, said) == group)


def _only_group(choice: Statement, said: Grouping) -> tuple[str, ...] | None:
    groups = [group for group in said.choices if choice.id in group]
    return groups[0] if len(groups) == 1 and read_whole(choice) else None
