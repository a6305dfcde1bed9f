"""An audit's gate: the doctrine over the map, and what is kept, broken or new."""

from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult

from macprobe.errors import BadInput
from macprobe.records.deltas import new_rows, rows_of
from macprobe.records.doctrine import MEANINGS, Standing, Tenet
from macprobe.records.map.row import Row
from macprobe.records.problems import problem_text
from macprobe.records.text import clip
from macprobe.tui.asking import action, ask
from macprobe.tui.dialogs import Choose, Write
from macprobe.tui.keys import bindings, keyed, rebound
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.cost import price_and_run
from macprobe.tui.screens.frame import next_step
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import Page
from macprobe.views.model.pairs import PairsView, PairView
from macprobe.views.terminal.doctrine import in_order, outcome, standing_label
from macprobe.views.terminal.layout import BLANK, heading
from macprobe.views.terminal.pairs import page_pairs, row_pairs
from macprobe.views.terminal.rows import row_detail


class DoctrineScreen(DiveScreen):
    STAGE = "map"
    BINDINGS = [*bindings("doctrine"), rebound("dive.home", "open_map")]

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._list, self._detail = CursorList(id="tenets"), Page()

    def body(self) -> ComposeResult:
        yield from (self._list, self._detail)

    def on_mount(self) -> None:
        if self.state.tenets is None and not self.visit.busy:
            self._overlay([])

    def draw(self) -> None:
        lines: list[tuple[str, str, str]] = [(tenet.id, tenet.standing, tenet.text) for tenet in in_order(self.state)]
        if self.state.tenets is not None:
            lines += [(row.id, "new", problem_text(self.state, row)) for row in new_rows(self.state)]
        lines += [(f"page {page.source}", page.status, page.source) for page in PairsView(self.state).pages]
        self._list.show([ListLine(key, partial(_draw, standing, text)) for key, standing, text in lines])
        self.on_cursor_list_moved()
        waiting = next_step("", "Overlaying the doctrine…")
        self.next.show(
            waiting if self.visit.busy else next_step("{doctrine.map}", "Back to the map", outcome(self.state))
        )

    def on_cursor_list_moved(self) -> None:
        self._detail.show(self._about(), from_top=True)

    def action_open_map(self) -> None:
        self.open_stage("map")

    @action
    async def action_add(self) -> None:
        name = await ask(self, Write("Which document is doctrine?", "A path in the workspace."))
        self._overlay([self.dive.project.path(name)])

    @action
    async def action_mark(self, standing: Standing) -> None:
        if not (tenet := self._tenet):
            raise BadInput("This is not a tenet. Rule on a finding, or park it, on the map.")
        rows = []
        if standing == "broken":
            choices = {
                row.id: Text(clip(row.reading, 200)) for row in (*rows_of(self.state, tenet), *new_rows(self.state))
            }
            chosen = await ask(
                self, Choose("Which finding breaks it?", choices | {"-": Text("None of these")}, tenet.text)
            )
            rows = [chosen] if chosen in choices else []
        why = await ask(self, Write("Why?", tenet.text, required=False))
        self.dive.mark(tenet.id, standing, rows, why)

    @action
    async def action_open_pair(self) -> None:
        from macprobe.tui.graphics import open_outside
        from macprobe.views.pair_pictures import pair_file

        tenet, page, pairs = self._tenet, self._page, PairsView(self.state)
        rows = rows_of(self.state, tenet) if tenet else filter(None, [self.state.map.rows.get(self._list.cursor or "")])
        shots = [cited.shot for row in rows for cited in pairs.beside(row.id)]
        if not (shot := page.first_changed() if page else next(filter(None, shots), None)):
            raise BadInput("This has no pictures from before and after.")
        open_outside(self.app, pair_file(self.dive.raw, shot))

    @action
    async def _overlay(self, documents: list[Path]) -> None:
        about = "The clerk gets the tenets and the findings."
        await price_and_run(self, self.visit, self.dive.step.overlay(documents), "Overlay the doctrine?", about)

    @property
    def _tenet(self) -> Tenet | None:
        return next((tenet for tenet in self.state.tenets or () if tenet.id == self._list.cursor), None)

    @property
    def _page(self) -> PairView | None:
        return next((page for page in PairsView(self.state).pages if f"page {page.source}" == self._list.cursor), None)

    def _finding(self, row: Row) -> Group:
        return Group(row_detail(self.state, row), *row_pairs(self.state, row.id, self.dive.raw))

    def _about(self) -> RenderableType:
        if row := self.state.map.rows.get(self._list.cursor or ""):
            return Group(heading("New: the doctrine does not explain it"), self._finding(row))
        if page := self._page:
            return page_pairs(page, self.dive.raw)
        if not (tenet := self._tenet):
            return Text(
                "" if self.state.tenets is None else keyed("No doctrine yet. Press {doctrine.add} to name a document."),
                "muted",
            )
        findings = [part for row in rows_of(self.state, tenet) for part in (BLANK, self._finding(row))]
        meaning = Text(tenet.marked or MEANINGS[tenet.standing], "muted")
        return Group(heading(f"{tenet.id}, from {tenet.source}"), Text(tenet.text, "bold"), meaning, *findings)


def _draw(standing: str, text: str, width: int) -> Text:
    return Text.assemble(standing_label(standing), clip(text, 300))
