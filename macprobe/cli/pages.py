"""A dive as the command line prints it."""

from collections.abc import Callable

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.engine import Dive
from macprobe.records.dive import DiveState
from macprobe.views.terminal.layout import BLANK, stack
from macprobe.views.terminal.overview import dive_page


def dive(state: DiveState, page: Callable[[DiveState], RenderableType] | None) -> RenderableType:
    further = f"For one row in full (or --all for everything):\n  macprobe show {state.id} ROW\n" * bool(state.draft)
    hint = Text(f"{further}Open it with:\n  macprobe resume {state.id}", "muted")
    return stack([(page or dive_page)(state), BLANK, hint])


def hardening(whole: Dive) -> RenderableType:
    from macprobe.views.terminal.hardening import hardening_page

    where = Text(f"\nThe document: {whole.folder / 'document.md'}", "muted", overflow="ignore", no_wrap=True)
    return Group(hardening_page(whole.state), where)
