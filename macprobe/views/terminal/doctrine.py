"""An audit under its doctrine."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from macprobe.records.deltas import deltas, new_rows, rows_of
from macprobe.records.dive import DiveState
from macprobe.records.doctrine import MEANINGS, Tenet
from macprobe.records.problems import problem_text
from macprobe.records.text import counted
from macprobe.views.model.pairs import PairsView
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack

_STYLES = {
    "broken": "bad.bold",
    "unconfirmed": "caution.bold",
    "kept": "good.bold",
    "unseen": "muted",
    "new": "violet.bold",
    "changed": "caution.bold",
    "gone": "bad.bold",
    "uncompared": "caution",
    "alike": "muted",
}


def standing_label(standing: str) -> Text:
    return Text(f"{standing.upper():12}", _STYLES[standing])


def in_order(state: DiveState) -> list[Tenet]:
    return sorted(state.tenets or (), key=lambda tenet: list(MEANINGS).index(tenet.standing))


def outcome(state: DiveState) -> str:
    changes = deltas(state)
    return counted(len(changes), "delta") if changes else "no deltas"


def doctrine_page(state: DiveState) -> Group:
    pairs = PairsView(state)
    lines = [(standing_label(tenet.standing), _tenet(state, tenet, pairs)) for tenet in in_order(state)]
    lines += [
        (
            standing_label("new"),
            Group(Text.assemble((f"{row.id} ", "muted"), problem_text(state, row)), *_changes(pairs, row.id)),
        )
        for row in new_rows(state)
    ]
    return Group(BLANK, heading(f"Doctrine: {outcome(state)}"), hanging(lines), *_pages(pairs))


def _tenet(state: DiveState, tenet: Tenet, pairs: PairsView) -> Group:
    rows = [
        Group(Text(f"  {row.id} {row.reading}", "muted"), *_changes(pairs, row.id)) for row in rows_of(state, tenet)
    ]
    return stack([Text.assemble((f"{tenet.id} ", "muted"), tenet.text, (f"  {tenet.marked}", "muted")), *rows])


def _changes(pairs: PairsView, row_id: str) -> list[Padding]:
    return [Padding.indent(Text(f"Before and after: {cited.words}", "muted"), 2) for cited in pairs.beside(row_id)]


def _pages(pairs: PairsView) -> list[RenderableType]:
    lines = [
        (standing_label(page.status), Group(Text(page.source), *(Text(line, "muted") for line in page.account)))
        for page in pairs.pages
    ]
    return [BLANK, heading(f"Pages, before and after: {pairs.tally}"), hanging(lines)] if lines else []
