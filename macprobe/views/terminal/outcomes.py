"""A retro, and the weights that follow from them all."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.calls import as_typed
from macprobe.records.outcomes import offered_outcomes, open_outcomes, seat_record, view_lines
from macprobe.records.weights import ENOUGH_DIVES, TOO_LITTLE, Figure
from macprobe.records.weights.building import BuilderWeight
from macprobe.views.terminal.layout import BLANK, hanging, heading, listing, stack
from macprobe.views.terminal.marks import headline_text

if TYPE_CHECKING:
    from macprobe.method.retro.staffing import Standing


def seat_detail(state: DiveState, seat: str) -> Group:
    record, failure = seat_record(state, seat), state.failures.get(seat)
    alone = [Text.assemble((f"Alone, {row.id}: ", "muted"), row.text) for row in record.alone]
    return stack([Text(str(record), "muted"), Text(failure, "bad") if failure else None, *alone])


def retro_page(state: DiveState) -> Group:
    seats = hanging((Text(seat, "bold"), seat_detail(state, seat)) for seat in state.panel)
    waiting = [Text.assemble((f"{row.id} ", "muted"), row.text) for row in open_outcomes(state)]
    offered = [
        Text.assemble((f"{key} was {as_typed([side])}, and is gone: ", "muted"), state.map.row(key).label)
        for key, side in offered_outcomes(state, state.retro).items()
    ]
    sections = {
        "Outcomes still open": waiting,
        "From a recheck: --accept records them": offered,
        "Recorded": [Text(line) for line in view_lines(state)],
    }
    filled = [Group(BLANK, heading(title), *lines) for title, lines in sections.items() if lines]
    return Group(headline_text(state), BLANK, seats, *filled)


def weights_page(standings: Sequence["Standing"], last: DiveState | None, builders: Sequence[BuilderWeight]) -> Group:
    none_yet = Text(f"No retro yet, so every seat weighs the same{' as a reviewer' * bool(builders)}.", "muted")
    return stack([_reviewing(standings, last) if last else none_yet, _building(builders) if builders else None])


def _building(builders: Sequence[BuilderWeight]) -> Group:
    table = listing("Model", "Next patch passes", "Passed", "Seconds", "Attempts")
    for each in builders:
        chance = Text(f"{each.chance:.0%}") if each.enough else Text(TOO_LITTLE, "muted")
        figures = f"{each.passed} of {each.builds}", f"{each.seconds:.0f}", f"{each.attempts:.1f}"
        table.add_row(Text(each.model), chance, *figures)
    return Group(BLANK, heading("Building"), table)


def _reviewing(standings: Sequence["Standing"], last: DiveState) -> Group:
    parts: list[RenderableType] = []
    for kind, group in groupby(standings, lambda standing: standing.kind):
        table = listing("Model", "Sharpness", "Yield", "Seconds", "Cost", "Dives")
        for _, model, weight, before in group:
            sharpness = _figure(weight.sharpness, before and before.sharpness, ".0%")
            finds = _figure(weight.finds, before and before.finds, ".1f")
            table.add_row(
                Text(model),
                sharpness if "sharpness" in weight.enough else Text(TOO_LITTLE, "muted"),
                finds
                if "yield" in weight.enough
                else Text(TOO_LITTLE if "sharpness" in weight.enough else "–", "muted"),
                Text(f"{weight.seconds.value:.0f}" if weight.seconds else "?"),
                Text(f"${weight.cost.value:.2f}" if weight.cost else "?"),
                Text(str(weight.dives)),
            )
        parts += [BLANK, heading(kind), table]
    notes = ["Sharpness is how often it is right, and yield how much it finds that holds."]
    if any({"sharpness", "yield"} - each.weight.enough for each in standings):
        notes.append(f"Each needs {ENOUGH_DIVES} dives with known outcomes. Until then your ratings count.")
    if any({"sharpness", "yield"} & each.weight.enough for each in standings):
        notes.append(f'▲▼ is what the last retro changed, on "{last.title}".')
    return Group(*parts, BLANK, Text("\n".join(notes), "muted"))


def _figure(now: Figure, before: Figure | None, form: str) -> Text:
    change = f"{abs(now.value - before.value):{form}}" if before else ""
    moved = before and change != f"{0:{form}}"
    arrow = (f" ▲{change}", "good") if before and now.value > before.value else (f" ▼{change}", "caution")
    return Text.assemble(f"{now.value:{form}}", (f" ±{now.spread:{form}}", "muted"), arrow if moved else "")
