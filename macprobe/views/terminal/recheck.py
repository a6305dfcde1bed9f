"""What a recheck found, with the news first."""

from typing import get_args

from rich.console import Group
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.recheck import Now, Recheck
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack

STYLES: dict[Now, str] = {"gone": "good", "changed": "caution", "holds": "accent", "unchecked": "muted"}


def recheck_page(state: DiveState, found: Recheck, advice: list[str]) -> Group:
    """`advice` says what to do next, in the front end's own terms."""
    where = f"At {found.commit[:7]}, since {state.freeze.label}: " if found.commit and state.freeze else ""
    parts = [Text.assemble((where, "muted"), (found.tally, "bold")), *(Text(note, "caution") for note in found.notes)]
    sections = []
    for now in get_args(Now):
        lines = [
            (Text(row.id, "muted"), Text.assemble(state.map.row(row.id).label, (f"\n{row.why}", "muted")))
            for row in found.rows
            if row.now == now
        ]
        sections += [Group(BLANK, heading(now.title(), f"{STYLES[now]}.bold"), hanging(lines))] * bool(lines)
    return stack([*parts, *map(Text, advice), *sections])
