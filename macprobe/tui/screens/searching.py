"""Searching the dives as you type."""

import asyncio
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input

from macprobe.engine import Project, Summary
from macprobe.engine.finding import search
from macprobe.errors import MacprobeError
from macprobe.records.findable import Found, Hit
from macprobe.tui.dialogs import Choose, Dialog
from macprobe.tui.keys import bindings
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import Page
from macprobe.views.model.found import notes
from macprobe.views.terminal.found import hit_detail, title_line
from macprobe.views.terminal.layout import BLANK, stack

SHOWN = 30


class SearchDialog(Dialog[Summary]):
    BINDINGS = bindings("choose")
    KEYS = (Choose.KEYS[0], ("enter", "open"), ("{dialog.cancel}", "close"))
    DEFAULT_CLASSES = "full"

    def __init__(self, project: Project) -> None:
        super().__init__("Search the dives")
        self._project, self._asking = project, asyncio.Lock()
        self._asked, self._notes = "", list[str]()
        self._hits: dict[str, Hit] = {}
        self._field = Input(placeholder="Words of a question, decision, row or ruling, or a path")
        self._list, self._detail = CursorList(id="dives"), Page()
        self._list.can_focus = self._detail.can_focus = False
        self._list.styles.margin = (1, 0)

    def body(self) -> ComposeResult:
        yield from (self._field, self._list, self._detail)

    def on_input_changed(self) -> None:
        self.run_worker(self._catch_up())

    def on_input_submitted(self) -> None:
        self.run_worker(self._open())

    on_cursor_list_chosen = on_input_submitted

    def action_step(self, steps: int) -> None:
        self._list.action_step(steps)

    def on_cursor_list_moved(self) -> None:
        hit = self._hits.get(self._list.cursor or "")
        shown = [hit_detail(hit), BLANK] if hit else []
        self._detail.show(stack([*shown, *(Text(note, "muted") for note in self._notes)]))

    async def _open(self) -> None:
        await self._catch_up()  # Enter may come before the answer
        if self._list.cursor:
            self.dismiss(self._hits[self._list.cursor].summary)

    async def _catch_up(self) -> None:
        """One search at a time, and only for what the field holds by then."""
        async with self._asking:
            if (typed := self._field.value.strip()) == self._asked:
                return
            if not self._asked:
                self._detail.show(Text("Reading the dives…", "muted"))
            try:
                found = await asyncio.to_thread(search, self._project, typed, SHOWN) if typed else Found([], 0)
                self._notes = notes(found) if typed else []
            except MacprobeError as error:
                found, self._notes = Found([], 0), [str(error)]
            self._asked, self._hits = typed, {hit.summary["dive"]: hit for hit in found.hits}
            lines = [ListLine(name, partial(_draw, hit.summary)) for name, hit in self._hits.items()]
            self._list.show(lines, next(iter(self._hits), None))
            self.on_cursor_list_moved()


def _draw(dive: Summary, width: int) -> Text:
    return fitted(title_line(dive), Text(f"  {dive['opened'][:10]} ", "muted"), width)
