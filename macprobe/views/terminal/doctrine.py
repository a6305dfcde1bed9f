"""An audit under its doctrine."""

from rich.console import Group
from rich.text import Text

from macprobe.records.deltas import deltas, new_rows, rows_of
from macprobe.records.dive import DiveState
from macprobe.records.doctrine import MEANINGS, Tenet
from macprobe.records.problems import problem_text
from macprobe.records.text import counted
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack

_STYLES = {
    "broken": "bad.bold",
    "unconfirmed": "caution.bold",
    "kept": "good.bold",
    "unseen": "muted",
    "new": "violet.bold",
}


def standing_label(standing: str) -> Text:
    return Text(f"{standing.upper():12}", _STYLES[standing])


def in_order(state: DiveState) -> list[Tenet]:
    return sorted(state.tenets or (), key=lambda tenet: list(MEANINGS).index(tenet.standing))


def outcome(state: DiveState) -> str:
    changes = deltas(state)
    return counted(len(changes), "delta") if changes else "no deltas"


def doctrine_page(state: DiveState) -> Group:
    lines = [(standing_label(tenet.standing), _tenet(state, tenet)) for tenet in in_order(state)]
    lines += [
        (standing_label("new"), Group(Text.assemble((f"{row.id} ", "muted"), problem_text(state, row))))
        for row in new_rows(state)
    ]
    return Group(BLANK, heading(f"Doctrine: {outcome(state)}"), hanging(lines))


def _tenet(state: DiveState, tenet: Tenet) -> Group:
    rows = [Text(f"  {row.id} {row.reading}", "muted") for row in rows_of(state, tenet)]
    return stack([Text.assemble((f"{tenet.id} ", "muted"), tenet.text, (f"  {tenet.marked}", "muted")), *rows])
