"""A choice that is made in one dialog, with what bears on the highlighted line in view."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.widgets import Input

from macprobe.records.text import one_line
from macprobe.tui.dialogs import Dialog
from macprobe.tui.keys import bindings
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import FittedBlock


class Alternative(NamedTuple):
    label: Text
    aside: Text
    detail: RenderableType = ""
    reason: str = ""
    """The reason that is taken if none is typed."""


class Weigh(Dialog[tuple[str, str]]):
    """Answers with the alternative's key, and the reason if one was asked for."""

    BINDINGS = bindings("weigh")

    def __init__(
        self, title: str, about: str, choices: Mapping[str, Alternative], start: str | None, *, does: str, why: bool
    ) -> None:
        super().__init__(title, about)
        self.KEYS = (("{weigh.up}/{weigh.down}", "move"), ("{weigh.accept}", does), ("{dialog.cancel}", "cancel"))
        self._choices, self._start = choices, start
        self._list, self._detail = CursorList(), FittedBlock(id="bearing")
        self._list.can_focus = False
        self._reason = Input() if why else None

    def body(self) -> ComposeResult:
        yield from filter(None, (self._list, self._reason, self._detail))

    def on_mount(self) -> None:
        lines = [ListLine(key, partial(fitted, each.label, each.aside)) for key, each in self._choices.items()]
        self._list.show(lines, self._start)
        self.on_cursor_list_moved()

    def on_cursor_list_moved(self) -> None:
        here = self._choices[self._list.cursor or ""]
        self._detail.show(here.detail)
        self._detail.display = bool(here.detail)
        if self._reason:
            self._reason.placeholder = f"{here.reason} (or type your own reason)" if here.reason else "Type your reason"

    def action_step(self, steps: int) -> None:
        self._list.action_step(steps)

    def action_accept(self) -> None:
        key = self._list.cursor or ""
        reason = (self._reason.value.strip() or self._choices[key].reason) if self._reason else ""
        if reason or not self._reason:
            self.dismiss((key, reason))

    def on_cursor_list_chosen(self) -> None:
        self.action_accept()


class Annotate(Weigh):
    """A choice, with a note that may be left empty."""

    def __init__(
        self, title: str, about: str, choices: Mapping[str, Alternative], start: str, *, hint: str, note: str
    ) -> None:
        super().__init__(title, about, choices, start, does="choose", why=False)
        self._note = Input(one_line(note), placeholder=hint, select_on_focus=False)

    def body(self) -> ComposeResult:
        yield from (self._list, self._note, self._detail)

    def dismiss(self, result: tuple[str, str] | None = None) -> AwaitComplete:
        return super().dismiss(result and (result[0], self._note.value.strip()))
