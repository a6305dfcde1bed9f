"""The operator's questions on a row, each with its answers."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.exchange import Exchange
from macprobe.records.map.row import Row
from macprobe.views.model.rows import RowView
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, hanging, heading


def questions(row: RowView) -> Iterator[RenderableType]:
    for asked in row.questions:
        yield from (BLANK, heading(f"Appendix: {asked.label}"), Text(asked.question, "accent"))
        yield hanging((Text(each.seat, "bold"), _answer(each)) for each in asked.answers)


def answers_on(state: DiveState, row: Row) -> Group:
    return Group(Text(row.reading, "bold"), *questions(RowView.of(state, row)))


def _answer(exchange: Exchange) -> Group:
    recalled = (Text(f"Recalled, not checked: {fact}", "caution") for fact in exchange.recalled)
    return Group(Text(exchange.answer), *map(marks.citation, exchange.citations), *recalled)
