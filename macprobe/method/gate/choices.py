"""Putting the seats' choices on the decision row."""

from collections.abc import Sequence
from itertools import chain

from macprobe.method.gate.layout import Judgements, Pair, proposition
from macprobe.records.brief import option_chosen
from macprobe.records.dive import DiveState
from macprobe.records.map.row import Position, Row
from macprobe.records.sealed import Statement


class Choices:
    def __init__(self, state: DiveState, row: Row, newcomers: Sequence[Statement]) -> None:
        self._brief, self._newcomers = state.brief, newcomers
        self._free = [choice for choice in newcomers if not option_chosen(choice.text, state.brief)]
        self._earlier = [proposition(*option) for option in state.brief.options_by_id.items()]
        self._earlier += [state.statements[p.statement] for p in row.positions if p.side == p.statement and p.firm]

    def pairs(self) -> list[Pair]:
        """Each choice in free words against every other answer on the table."""
        return [(choice, other) for n, choice in enumerate(self._free) for other in self._earlier + self._free[:n]]

    def positions(self, said: Judgements) -> tuple[Position, ...]:
        positions, sides = [], list(self._earlier)
        for choice in self._newcomers:
            if option := option_chosen(choice.text, self._brief):
                positions.append(Position.of(choice, option, "id"))
                continue
            relations = {side.id: said.on(choice, side) for side in sides}
            same = [side for side, relation in relations.items() if relation == "same"]
            compared = any(said.on(choice, other) for other in chain(self._earlier, self._free))
            if len(same) == 1:
                positions.append(Position.of(choice, same[0], "clerk"))
            elif compared and not same and all(relations.values()):
                positions.append(Position.of(choice, choice.id, "clerk"))
                sides.append(choice)
            else:
                positions.append(Position.of(choice, choice.id, "unconfirmed"))
        return tuple(positions)
