"""Both sides of what waits for the Integrator."""

from collections.abc import Iterable, Iterator
from itertools import count

from rich.console import RenderableType
from rich.text import Text

from macprobe.records.conflicts import Conflict, Side
from macprobe.records.dive import DiveState
from macprobe.views.terminal.layout import BLANK, hanging, heading


def side_text(side: Side) -> Text:
    return Text.assemble((side.by, "bold"), f" {side.words}", (f"  {side.at.astimezone():%Y-%m-%d\xa0%H:%M}", "muted"))


def conflicts_on_row(conflicts: Iterable[Conflict], integrator: str) -> Iterator[RenderableType]:
    """The sides are numbered on through all, as `map settle` takes them."""
    numbers = count(1)
    for conflict in conflicts:
        yield Text.assemble(
            ("CONFLICT", "bad.bold"), (f"  over the {conflict.about}; it waits for {integrator}", "muted")
        )
        yield hanging(((Text(str(next(numbers)), "bad.bold"), side_text(side)) for side in conflict.sides), gap=1)


def conflicts_page(state: DiveState) -> Iterator[RenderableType]:
    subjects: dict[str, list[Conflict]] = {}
    for conflict in state.conflicts:
        subjects.setdefault(conflict.subject, []).append(conflict)
    for subject, conflicts in subjects.items():
        row = state.draft.rows.get(subject) if state.draft else None
        yield BLANK
        if subject:
            yield Text.assemble((subject, "muted"), (f"  {row.label}" if row else "", "bold"))
        yield from conflicts_on_row(conflicts, state.integrator)
    if state.draft and (waiting := [key for key in state.map.rows if state.map.disputes_on(key)]):
        yield Text(f"To keep a side: macprobe map settle {state.id} {waiting[0]} --keep NUMBER", "muted")
    if notes := state.not_applied:
        yield from (BLANK, heading("After a merge"), hanging((Text("·", "faint"), Text(note)) for note in notes))
