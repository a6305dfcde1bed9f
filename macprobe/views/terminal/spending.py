"""What a dive has used, by seat and stage."""

from collections.abc import Sequence
from typing import cast

from rich.table import Table
from rich.text import Text

from macprobe.records.call import Call, by_seat_and_stage, known_cost, total_cost
from macprobe.records.dive import STAGE_NAMES, DiveState, Stage
from macprobe.views.terminal.layout import listing


def spending_table(state: DiveState) -> Table:
    table = listing("Seat", "Stage", "Calls", "In", "Cached", "Out", "Searches", "Seconds", "Cost")
    for column in table.columns[2:]:
        column.justify = "right"
    for (seat, stage), calls in by_seat_and_stage(state.calls).items():
        table.add_row(Text(seat), Text(STAGE_NAMES.get(cast(Stage, stage), stage.capitalize())), *_figures(calls))
    table.add_row("Total", Text(f"of ${state.budget.dollars:g}"), *_figures(state.calls), style="bold")
    return table


def _figures(calls: Sequence[Call]) -> list[Text]:
    counts = ("input_tokens", "cached_tokens", "output_tokens", "searches", "seconds")
    sums = [f"{sum(getattr(call, count) for call in calls):,.0f}" for count in counts]
    dollars = f"{'about ' * any(call.estimated for call in calls)}${known_cost(calls):.3f}"
    if total_cost(calls) is None:
        dollars = f"{dollars} + unknown" if known_cost(calls) else "unknown"
    return [Text(figure) for figure in (str(len(calls)), *sums, dollars)]
