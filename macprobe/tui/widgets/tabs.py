"""One line of labels that can be clicked."""

from collections.abc import Callable, Sequence

from rich.console import Group
from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from macprobe.tui.widgets.cursor_list import fitted
from macprobe.views.terminal.layout import BLANK


class Tabs(Widget):
    def __init__(self, choose: Callable[[str], object], id: str | None = None) -> None:
        super().__init__(id=id)
        self._choose = choose
        self._shown: object = None
        self._tabs, self._before, self._after = BLANK, BLANK, BLANK

    def show(self, tabs: Sequence[tuple[str, Text]], before: Text = BLANK, after: Text = BLANK) -> None:
        """With words before them, the tabs stand at the right."""
        if self._shown == (shown := [(key, label, label.style) for key, label in tabs], before, after):
            return
        self._shown = shown, before, after
        self._tabs = Text.assemble(*(Text.assemble(label, style=Style(meta={"tab": key})) for key, label in tabs))
        self._before, self._after = before, after
        self.refresh()

    def render(self) -> Group:
        left, right = (self._before, self._tabs) if self._before else (self._tabs, self._after)
        return Group(fitted(left, right, self.size.width))

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("tab"):
            self._choose(key)
