"""The dialogs in which help with a brief is taken or left."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult

from macprobe.engine.briefs import Source
from macprobe.records.suggestion import Suggestion
from macprobe.tui.dialogs import Dialog, tick
from macprobe.tui.keys import bindings
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import FittedBlock
from macprobe.views.terminal.assistant import SECTIONS, reading_table, suggestion_table
from macprobe.views.terminal.layout import BLANK


class Taken(NamedTuple):
    suggestions: list[Suggestion]
    then_save: bool


class SuggestionsDialog(Dialog[Taken]):
    BINDINGS = bindings("suggestions")
    KEYS = (
        ("{suggestions.accept}", "accept"),
        ("{suggestions.save}", "accept and freeze"),
        ("{suggestions.tick}", "untick"),
        ("{dialog.cancel}", "take none"),
    )

    def __init__(self, seat: str, suggestions: Sequence[Suggestion]) -> None:
        super().__init__(f"{seat} suggests", "The ticked lines go into the brief, where you can edit them.")
        self._suggestions = {str(number): each for number, each in enumerate(suggestions)}
        self._left: set[str | None] = set()
        self._list, self._whole = CursorList(), FittedBlock()
        self._list.styles.max_height = "40vh"  # the readings must fit below it

    def body(self) -> ComposeResult:
        yield from (self._list, self._whole)

    def on_mount(self) -> None:
        self._list.show([ListLine(key, partial(self._draw, key)) for key in self._suggestions])
        self.on_cursor_list_moved()

    def on_cursor_list_moved(self) -> None:
        self._whole.show(Group(BLANK, suggestion_table(self._suggestions[self._list.cursor or ""])))

    def action_tick(self) -> None:
        self._left ^= {self._list.cursor}
        self._list.refresh()

    on_cursor_list_chosen = action_tick

    def action_accept(self, then_save: bool) -> None:
        self.dismiss(Taken([each for key, each in self._suggestions.items() if key not in self._left], then_save))

    def _draw(self, key: str, width: int) -> Text:
        each, ticked = self._suggestions[key], key not in self._left
        words = " · ".join(each.lines), "" if ticked else "muted"
        return Text.assemble(tick(ticked), (f"{SECTIONS[each.section]:12}", "muted"), words)


class SourceDialog(Dialog[bool]):
    """Its result is whether the conclusion is withheld."""

    BINDINGS = bindings("source")
    KEYS = (
        ("{source.accept}", "start from it"),
        ("{source.withhold}", "withhold or show"),
        ("{dialog.cancel}", "keep it as typed"),
    )

    def __init__(self, source: Source) -> None:
        super().__init__("Start the brief from this document?", "It was read by its headings. Nothing was sent.")
        self._source, self._withhold = source, True
        self._reading = FittedBlock(reading_table(source, withhold=True))

    def body(self) -> ComposeResult:
        yield self._reading

    def action_withhold(self) -> None:
        self._withhold = not self._withhold
        self._reading.show(reading_table(self._source, withhold=self._withhold))

    def action_accept(self) -> None:
        self.dismiss(self._withhold)
