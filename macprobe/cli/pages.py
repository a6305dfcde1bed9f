"""A dive as the command line prints it."""

from collections.abc import Callable

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.engine import Dive
from macprobe.records.answer import answer_of
from macprobe.records.dive import DiveState
from macprobe.views.terminal.layout import BLANK, stack
from macprobe.views.terminal.marks import answer_text
from macprobe.views.terminal.overview import dive_page


def dive(state: DiveState, page: Callable[[DiveState], RenderableType] | None) -> RenderableType:
    further = f"For one row in full (or --all for everything):\n  macprobe show {state.id} ROW\n" * bool(state.draft)
    return stack([(page or dive_page)(state), BLANK, Text(further + _way_back(state), "muted")])


def parting(state: DiveState) -> RenderableType:
    """What stays in the terminal once the console has closed."""
    answer = answer_text(answer_of(state)) if state.draft else None
    return stack([Text(state.title, "bold"), answer, Text(_way_back(state), "muted")])


def hardening(whole: Dive) -> RenderableType:
    from macprobe.views.terminal.hardening import hardening_page

    where = Text(f"\nThe document: {whole.folder / 'document.md'}", "muted", overflow="ignore", no_wrap=True)
    return Group(hardening_page(whole.state), where)


def _way_back(state: DiveState) -> str:
    return f"Open it with:\n  macprobe resume {state.id}"
