"""A quick dive: who chose what, with each seat's reason and everything else that was contested or blocks."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, Position, Row, in_reading_order
from macprobe.records.map.wording import qualifiers, side_name, spoken, tally, words_of
from macprobe.records.text import counted
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack


def tally_page(state: DiveState) -> Group:
    failures = (Text(f"✗ {seat}: {error}", "bad") for seat, error in state.failures.items())
    parts = _parts(state) if state.draft else ()
    return Group(Text(state.brief.question, "bold"), marks.headline_text(state), *failures, *parts)


def _parts(state: DiveState) -> Iterator[RenderableType]:
    decision = state.map.row(DECISION)
    for side, seats in tally(state).items():
        title = f"{len(seats)} of {len(state.panel)}  {side_name(state, side)}"
        yield from (BLANK, Text(title, marks.side_style(side)))
        yield hanging(_voice(state, position) for position in decision.positions if position.side == side)
    rows = [row for row in in_reading_order(state.map.rows) if row.id != DECISION]
    pressing = [row for row in rows if row.contested or row.blocking]
    for row in pressing:
        yield from (BLANK, *_row(state, row))
    if rest := len(rows) - len(pressing):
        yield from (BLANK, Text(f"{counted(rest, 'more row')} on the map.", "muted"))


def _row(state: DiveState, row: Row) -> Iterator[RenderableType]:
    yield heading(f"{row.id}: {'contested' if row.contested else 'a blocker'}", row.bucket)
    yield hanging(_voice(state, position) for position in spoken(state, row))


def _voice(state: DiveState, position: Position) -> tuple[Text, RenderableType]:
    details = "".join(f"  {mark}" for mark in qualifiers(state, position))
    cited = map(marks.citation, state.statements[position.statement].citations)
    return Text(f"  {position.seat}", "bold"), stack(
        [Text.assemble(words_of(state, position), (details, "muted")), *cited]
    )
