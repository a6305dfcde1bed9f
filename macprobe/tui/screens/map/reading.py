"""The map: the answer, the matrix, and beside or under it the positions on the row at the cursor."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from macprobe.errors import BadInput
from macprobe.records.answer import answer_of
from macprobe.records.map.row import DECISION
from macprobe.records.text import counted
from macprobe.tui.asking import action, ask
from macprobe.tui.dialogs import Read, Write
from macprobe.tui.keys import keyed
from macprobe.tui.remedies import noted
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.doctrine import DoctrineScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.map.crops import CropPane
from macprobe.tui.screens.map.earlier import SinceLine, open_earlier
from macprobe.tui.screens.map.guidance import (
    next_on_map,
    too_clean,
)
from macprobe.tui.screens.map.matrix import Matrix
from macprobe.tui.screens.map.packets import PacketsDialog
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.views.model import DiveView
from macprobe.views.model.crops import crops_on
from macprobe.views.model.seats import letters
from macprobe.views.model.sections import first_to_read
from macprobe.views.terminal import marks
from macprobe.views.terminal.follow_up import standing_line
from macprobe.views.terminal.layout import hanging, stack
from macprobe.views.terminal.options import options_page
from macprobe.views.terminal.overview import review_log
from macprobe.views.terminal.rows import row_checks, row_citations, row_detail, row_preview


class MapReading(DiveScreen):
    STAGE = "map"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._answer, self._signs = FittedBlock(id="answer"), FittedBlock(id="signs")
        self._matrix, self._detail = Matrix(self.state, visit.new_rows), Page(id="detail")
        self._detail.can_focus = False
        self._since, self._crop = SinceLine(id="since"), CropPane(self.dive.raw)
        self._last_done = self._advice = ""
        self._explained: list[RenderableType] | None = None
        self._below: list[str] = []
        self._going_to: str | None = first_to_read(self.state.map.rows).id

    def lead(self) -> ComposeResult:
        yield from (self._answer, self._since)

    def body(self) -> ComposeResult:
        with Container(id="map"):
            with Vertical(id="rows"):
                yield from (self._matrix, FittedBlock(self._seats(), id="legend"), self._signs)
            yield Container(self._detail, self._crop, id="opened")

    def on_mount(self) -> None:
        for moving in ("scroll_y", "virtual_size"):
            self.watch(self._matrix, moving, self.on_resize)
        self._finish_checks()

    @action
    async def _finish_checks(self) -> None:
        """Those that a kill cut short, or that had to wait."""
        if not (self.visit.busy or self.visit.elsewhere) and (step := self.dive.step.checks()).proposed:
            await self.visit.run(step)

    def on_key(self) -> None:
        self.dive.project.hold_views()

    def on_resize(self) -> None:
        self.call_after_refresh(self._point_below)

    def draw(self) -> None:
        was_on, answer = self._matrix.cursor, None if self.state.round else answer_of(self.state)
        self._answer.display = bool(answer)
        self._answer.show(marks.answer_text(answer) if answer else "")
        self._since.follow(self.state)
        self._matrix.follow(self.state, self._going_to)
        self._going_to = None
        self._show_signs()
        self._show_row(from_top=was_on != self._matrix.cursor)
        self.call_after_refresh(self._advise)

    def draw_jobs(self) -> None:
        self._show_next_step()

    def on_cursor_list_moved(self) -> None:
        self._last_done = ""
        self._show_row(from_top=True)

    def on_cursor_list_chosen(self) -> None:
        self.action_citations()

    # Moving about

    def action_section(self, step: int) -> None:
        self._matrix.step_section(step)
        self.on_cursor_list_moved()

    def action_scroll_detail(self, lines: int) -> None:
        self._detail.scroll_relative(y=lines, animate=False)

    @action
    async def action_next_open(self) -> None:
        rows, here = self._matrix.rows, self._matrix.row
        after = [row.id for row in rows].index(here.id) + 1 if here else 0
        ahead = rows[after:] + rows[:after]
        waiting = [row for row in ahead if row.holds_gate and row.id != DECISION]
        if not (waiting := waiting or [row for row in ahead if row.unsettled]):
            raise BadInput("No row is open" + (" under this filter." if self._matrix.search else "."))
        self._matrix.relist(waiting[0].id)
        self.on_cursor_list_moved()

    @action
    async def action_filter(self) -> None:
        about = "Words from a row, a claim or a cited path; a seat; problem, open, ruled, blocking, NOT FOUND."
        self._matrix.search = await ask(self, Write("Show only rows with", about, self._matrix.search, required=False))
        self.draw()

    def action_select(self) -> None:
        self._matrix.toggle_selected()
        self._show_next_step()

    def action_back(self) -> None:
        matrix = self._matrix
        if not (matrix.selected or matrix.search):
            return self.action_home()
        matrix.search = matrix.search if matrix.selected else ""
        matrix.selected.clear()
        return self.draw()

    @action
    async def action_citations(self) -> None:
        if self._matrix.fold:
            return self._matrix.toggle_fold()
        if not (row := self._matrix.row):
            raise BadInput("There is no row here.")
        ran, cited = row_checks(self.state, row), row_citations(self.state, row, self.dive.raw)
        title = "Cited lines, from the freeze" if cited else "The row in full; it cites nothing"
        page = Group(*ran, *cited, row_detail(self.state, row, with_check=False))
        return self._read("Checks and cited lines" if ran else title, page)

    @action
    async def action_picture(self, how: str) -> None:
        """`how` names a method of CropPane."""
        getattr(self._crop, how)()

    def action_options(self) -> None:
        self._read("By option", options_page(DiveView(self.state)))

    def action_earlier(self) -> None:
        open_earlier(self.app, self.visit, self._matrix.cursor)

    def action_log(self) -> None:
        self._read("Edits to this map", review_log(self.state))

    def action_packets(self) -> None:
        self.app.push_screen(PacketsDialog(self.state))

    @action
    async def action_doctrine(self) -> None:
        if not self.state.brief.is_audit:
            raise BadInput(
                keyed("Only an audit has a doctrine. Start one from Home with {home.audit}, once this has shipped.")
            )
        self.console.show(DoctrineScreen(self.visit))

    def _read(self, title: str, page: RenderableType) -> None:
        self.app.push_screen(Read(title, page, marks.headline_text(self.state)))

    # Drawing

    def _show_row(self, *, from_top: bool) -> None:
        page: RenderableType = Text("No rows here.", "muted")
        if row := self._matrix.row:
            page = stack([standing_line(self.state, row), row_preview(self.state, row)])
        elif fold := self._matrix.fold:
            page = hanging((Text(each.id, "muted"), Text(each.reading)) for each in self._matrix.sections[fold])
        self._detail.show(page, from_top=from_top)
        self._crop.show(crops_on(self.state, row) if row else [])
        self._show_next_step()

    def _show_signs(self) -> None:
        legend = marks.legend(self._matrix.listed.for_legend())
        if legend.renderables != self._explained:  # or the whole screen would be laid out again
            self._explained = legend.renderables
            self._signs.show(legend)

    def _advise(self) -> None:
        """After the paint, since it looks at every agreed row and seldom changes."""
        self._advice = keyed("agreement looks too clean: {map.stress} for an advocate") * too_clean(self.dive)
        self._show_next_step()

    def _point_below(self) -> None:
        if (below := self._matrix.below()) != self._below:
            self._below = below
            self._detail.border_title = Text(f"↓ {' · '.join(below)}") if below else None

    def _show_next_step(self) -> None:
        matrix = self._matrix
        if running := [name for name in self.visit.jobs if self.visit.running(name)]:
            self.next.show(next_step("", f"Waiting for {', '.join(running)}…", "you can go on editing"))
        elif matrix.selected:
            edits = keyed("{map.rule} {map.challenge} {map.park} {map.merge} and others act on all; {dive.home} clears")
            self.next.show(next_step("", f"{counted(len(matrix.selected), 'row')} selected", edits))
        else:
            filtered = f'filter "{matrix.search}", ' + keyed("{dive.home} clears") if matrix.search else ""
            opening = keyed("{map.cited} opens or closes this fold") * bool(matrix.fold)
            aside = f"✓ {self._last_done}" if self._last_done else filtered or opening
            self.next.show(next_on_map(self.state, self.dive.operator, matrix.row, aside or self._advice))

    def _seats(self) -> Group:
        seats = Text("   ").join(
            Text.assemble((letter, "muted.bold"), (f"\xa0{seat}", "muted"))
            for seat, letter in letters(self.state).items()
        )
        return Group(*(Text(noted(note), "caution") for note in self.state.drafting), seats)

    def legend(self) -> Group:
        return Group(self._seats(), marks.legend(self._matrix.listed.for_legend()))
