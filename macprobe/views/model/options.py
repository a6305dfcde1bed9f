"""What speaks for and against each option."""

from collections.abc import Sequence
from typing import NamedTuple

from macprobe.records.answer import conditions_of
from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, SEVERITIES
from macprobe.records.map.wording import tally
from macprobe.records.sealed import Statement
from macprobe.views.model.rows import RowView, Side


class OptionView(NamedTuple):
    side: Side | None
    """None stands for whatever is chosen."""
    chosen: bool
    backers: tuple[str, ...]
    conditions: tuple[Statement, ...]
    problems: tuple[RowView, ...]
    benefits: tuple[RowView, ...]


def options_of(state: DiveState, rows: Sequence[RowView]) -> tuple[OptionView, ...]:
    """The brief's options, the seats' own choices, then what is so whatever is chosen, if anything is.

    What was refuted or put Out is left off, and an effect counts with its cause.
    """
    listed = [row for row in rows if row.bucket != "out" and not row.record.context.cause]
    listed.sort(key=lambda row: SEVERITIES.index(row.severity))
    backers, held = tally(state), state.map.row(DECISION).held

    def view(side: str | None) -> OptionView:
        about = [row for row in listed if (side in row.record.options if side else not row.record.options)]
        seats = tuple(backers[side]) if side else ()
        return OptionView(
            Side.of(state, side) if side else None,
            chosen=side is not None and side == held,
            backers=seats,
            conditions=tuple(each for seat in seats for each in conditions_of(state, seat)),
            problems=tuple(row for row in about if row.kind == "problem" and row.record.calls_for_work),
            benefits=tuple(row for row in about if row.kind == "benefit" and _benefit_stands(row)),
        )

    general = view(None)
    options = map(view, dict.fromkeys([*state.brief.options_by_id, *backers]))
    return (*options, general) if general.problems or general.benefits else tuple(options)


def _benefit_stands(view: RowView) -> bool:
    row = view.record
    if row.sorting:
        return row.held in (None, row.sorting.side)
    return any(position.reports == "benefit" for position in row.standing)
