"""A quick dive: who chose what, with each seat's reason and everything else that was contested or blocks."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION
from macprobe.records.text import counted
from macprobe.views.model import DiveView
from macprobe.views.model.rows import PositionView, RowView
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack


def tally_page(state: DiveState) -> Group:
    failures = (Text(f"✗ {seat}: {error}", "bad") for seat, error in state.failures.items())
    dive = DiveView(state)
    answer = dive.headline.answer
    verdict = marks.answer_text(answer) if answer else None
    lead = [Text(state.brief.question, "bold"), verdict, marks.headline_text(state)]
    return stack([*lead, *failures, *(_parts(dive) if answer else ())])


def _parts(dive: DiveView) -> Iterator[RenderableType]:
    for side, seats in dive.choices.items():
        yield from (BLANK, Text(f"{len(seats)} of {len(dive.seats)}  {side.name}", marks.side_style(side.id)))
        yield hanging(_voice(position) for position in dive.rows_by_id[DECISION].positions if position.side == side)
    rows = [row for row in dive.rows if row.id != DECISION]
    pressing = [row for row in rows if row.record.contested or row.blocking]
    for row in pressing:
        yield from (BLANK, heading(f"{row.id}: {'contested' if row.record.contested else 'a blocker'}", row.bucket))
        yield Text(row.title, "bold")
        yield hanging(map(_voice, row.positions))
    assert dive.headline.answer
    if problems := [row for row in dive.headline.answer.problems if not (row.contested or row.blocking)]:
        yield from (BLANK, heading("Problems"))
        yield hanging((Text(f"  {row.id}", "muted"), _title(dive.rows_by_id[row.id])) for row in problems)
    if rest := len(rows) - len(pressing) - len(problems):
        yield from (BLANK, Text(f"{counted(rest, 'more row')} on the map.", "muted"))


def _title(row: RowView) -> Text:
    return Text.assemble(row.title, marks.flags(row))


def _voice(position: PositionView) -> tuple[Text, RenderableType]:
    words = Text.assemble(position.words, ("".join(f"  {mark}" for mark in position.qualifiers), "muted"))
    return Text(f"  {position.seat.name}", "bold"), stack([words, *map(marks.citation, position.citations)])
