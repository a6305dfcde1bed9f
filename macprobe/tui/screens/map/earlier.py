"""A follow-up's map beside the earlier one, whose calls are taken with one key each."""

from functools import partial
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import App, ComposeResult

from macprobe.engine import Dive
from macprobe.errors import BadInput
from macprobe.records.dive import DiveState
from macprobe.records.follow_up.changes import GONE_MEANS, changes
from macprobe.records.follow_up.offers import CallKind, offers
from macprobe.tui.asking import action, say
from macprobe.tui.dialogs import Dialog
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.views.terminal.follow_up import changes_line, earlier_card, later_card, pair_page


class SinceLine(FittedBlock):
    def follow(self, state: DiveState) -> None:
        changed = changes(state)
        self.display = bool(changed)
        if changed:
            self.show(changes_line(state, changed) + Text(keyed(" ({map.earlier})"), "accent.bold"))


@action
async def open_earlier(app: App[Any], visit: Visit, row: str | None) -> None:
    state = visit.dive.state
    if not state.follows:
        raise BadInput(keyed("This dive follows no other. Press {dive.follow_up} to follow it up."))
    await visit.run(visit.dive.step.comparison())
    if not state.compared:
        raise BadInput(f"It was {visit.jobs['comparison'].result}")
    app.push_screen(EarlierDialog(visit.dive, row))


class EarlierDialog(Dialog[None]):
    BINDINGS = bindings("earlier")
    KEYS = (
        ("{earlier.ruling} {earlier.parking} {earlier.sorting}", "take ruling, parking, sorting"),
        ("{earlier.scroll_down}/{earlier.scroll_up}", "scroll"),
        ("{earlier.undo}", "undo"),
        ("{dialog.cancel}", "close"),
    )
    DEFAULT_CLASSES = "full"

    def __init__(self, dive: Dive, row: str | None) -> None:
        super().__init__(f"Beside {dive.state.follows}")
        self._dive, self._start = dive, row
        self._counts, self._list, self._beside = FittedBlock(), CursorList(id="pairs"), Page(id="beside")
        self._beside.can_focus = False
        self._pages: dict[str, RenderableType] = {}
        self._offered: dict[str, dict[CallKind, str]] = {}

    def body(self) -> ComposeResult:
        yield from (self._counts, self._list, self._beside)

    def on_mount(self) -> None:
        self._show()

    def on_cursor_list_moved(self) -> None:
        self._beside.show(self._pages.get(self._list.cursor or "", ""), from_top=True)

    def action_scroll_beside(self, lines: int) -> None:
        self._beside.scroll_relative(y=lines, animate=False)

    @action
    async def action_take(self, kind: CallKind) -> None:
        if not (row := self._offered.get(self._list.cursor or "", {}).get(kind)):
            raise BadInput(f"No earlier {kind} is offered here.")
        self._dive.follow_up.carry([row], kind)
        self._show()

    @action
    async def action_undo(self) -> None:
        say(self, self._dive.map.undo())
        self._show()

    def _show(self) -> None:
        state = self._dive.state
        changed, found = changes(state), offers(state)
        assert changed
        lines, self._offered = list[ListLine](), {}

        def add(key: str, status: Text, words: str, page: RenderableType) -> None:
            aside = Text("".join(f"  {kind}" for kind in self._offered.get(key, ())), "accent")
            lines.append(ListLine(key, partial(fitted, status + Text(words), aside)))
            self._pages[key] = page

        for status, pairs in (("asked again", changed.asked), ("still there", changed.still)):
            for pair in pairs:
                key = f"{pair.row.id}/{pair.earlier.id}"
                self._offered[key] = {each.kind: pair.row.id for each in found if each.pair == pair}
                page = pair_page(state, pair, found, lambda each: keyed(f"{{earlier.{each.kind}}}"))
                add(key, _status(status, "muted"), pair.row.label, page)
        for row in changed.new:
            add(f"{row.id}/", _status("new", "caution"), row.label, later_card(state, row))
        for old in changed.gone:
            add(
                f"/{old.id}",
                _status("gone", "muted"),
                old.label,
                Group(earlier_card(state, old), Text(GONE_MEANS, "caution")),
            )
        first = next((key for key in self._pages if key.startswith(f"{self._start}/")), None)
        self._counts.show(Group(changes_line(state, changed), Text(GONE_MEANS, "muted")))
        self._list.show(lines, self._list.cursor or first)
        self.on_cursor_list_moved()


def _status(words: str, style: str) -> Text:
    return Text.assemble((f"{words:13}", style))
