"""The map: the matrix, and beside or under it the positions on the row at the cursor."""

from contextlib import suppress
from typing import cast

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from macprobe.errors import BadInput, MacprobeError
from macprobe.records.map.calls import Bucket
from macprobe.records.map.edits import Confirm
from macprobe.records.map.row import BUCKETS, Row, in_reading_order
from macprobe.records.text import counted
from macprobe.tui.asking import action, ask, say
from macprobe.tui.dialogs import Agree, Read, Write
from macprobe.tui.keys import bindings, keyed, rebound
from macprobe.tui.remedies import noted
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.doctrine import DoctrineScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.map import matrix
from macprobe.tui.screens.map.guidance import next_on_map
from macprobe.tui.screens.map.packets import PacketsDialog
from macprobe.tui.screens.map.questions import Questions
from macprobe.tui.screens.map.redraft import redraft
from macprobe.tui.screens.map.stress import stress
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.tui.widgets.tabs import Tabs
from macprobe.views.model.seats import letters
from macprobe.views.terminal import marks
from macprobe.views.terminal.overview import review_log
from macprobe.views.terminal.rows import row_citations, row_detail

WIDE = 120


class MapScreen(DiveScreen):
    STAGE = "map"
    BINDINGS = [*bindings("map"), rebound("dive.home", "back")]

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._tabs = Tabs(self._open_bucket, id="buckets")
        self._matrix, self._detail = CursorList(id="matrix"), Page(id="detail")
        self._detail.can_focus = False
        self._rows: list[Row] = []
        self._bucket: Bucket = in_reading_order(self.state.map.rows)[0].bucket
        self._selected: set[str] = set()
        self._search = self._last_done = self._advice = ""
        self._going_to: str | None = None

    def body(self) -> ComposeResult:
        with Container(id="map"):
            with Vertical(id="rows"):
                yield from (self._tabs, self._matrix, FittedBlock(self.legend(), id="legend"))
            yield self._detail

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A round of a hardening leads to its author, and not to a gate or a plan."""
        return not (self.state.round and action in ("staff", "sign", "stress", "doctrine"))

    def on_resize(self) -> None:
        self._list_rows(self._matrix.cursor)

    def draw(self) -> None:
        self._advice = ""
        with suppress(MacprobeError):  # settings that are not trusted are asked about when a step is chosen
            proposed = not self.state.map.holding_gate and self.dive.step.advocate().proposed
            self._advice = keyed("agreement looks too clean: {map.stress} for a devil's advocate") if proposed else ""
        rows = in_reading_order(self.state.map.rows)
        self._rows = [row for row in rows if matrix.matches(self.state, row, self._search)] if self._search else rows
        self._selected &= {row.id for row in self._rows}
        self._list_rows(self._going_to or self._matrix.cursor)
        self._going_to = None

    def draw_jobs(self) -> None:
        self._show_next_step()

    def on_cursor_list_moved(self) -> None:
        self._last_done = ""
        self._show_row(from_top=True)

    def on_cursor_list_chosen(self) -> None:
        self.action_citations()

    # Moving about

    def action_bucket(self, step: int) -> None:
        here = BUCKETS.index(self._bucket)
        filled = {row.bucket for row in self._rows}
        order = [BUCKETS[(here + step * distance) % len(BUCKETS)] for distance in range(1, len(BUCKETS) + 1)]
        self._open_bucket(next((bucket for bucket in order if bucket in filled), self._bucket))

    def action_scroll_detail(self, lines: int) -> None:
        self._detail.scroll_relative(y=lines, animate=False)

    @action
    async def action_next_open(self) -> None:
        ids = [row.id for row in self._rows]
        after = ids.index(self._matrix.cursor) + 1 if self._matrix.cursor else 0
        ahead = self._rows[after:] + self._rows[:after]
        if not (waiting := [row for row in ahead if row.holds_gate] or [row for row in ahead if row.unsettled]):
            raise BadInput("No row is open" + (" under this filter." if self._search else "."))
        self._last_done = ""
        self._list_rows(waiting[0].id)

    @action
    async def action_filter(self) -> None:
        about = "Words from a row, a claim or a cited path; a seat; open, ruled, blocking, NOT FOUND."
        self._search = await ask(self, Write("Show only rows with", about, self._search, required=False))
        self.draw()

    def action_select(self) -> None:
        if self._matrix.cursor:
            self._selected ^= {self._matrix.cursor}
            self._matrix.action_step(1)
            self._matrix.refresh()
            self._show_next_step()

    def action_back(self) -> None:
        if not (self._selected or self._search):
            return self.action_home()
        self._search = self._search if self._selected else ""
        self._selected.clear()
        return self.draw()

    @action
    async def action_citations(self) -> None:
        if not (row := self._row):
            raise BadInput("There is no row here.")
        cited = row_citations(self.state, row, self.dive.raw)
        title = "Cited lines, from the freeze" if cited else "Nothing is cited on this row"
        self.app.push_screen(Read(title, Group(*cited, row_detail(self.state, row)), marks.headline_text(self.state)))

    @action
    async def action_stress(self) -> None:
        if self.visit.busy:
            raise BadInput("Wait for the work that is running.")
        app = self.app  # the screen may be gone by the time that it ends
        say(app, await stress(self, self.visit))

    @action
    async def action_redraft(self) -> None:
        app = self.app
        say(app, await redraft(self.visit))

    @action
    async def action_doctrine(self) -> None:
        if not self.state.brief.is_audit:
            raise BadInput(
                keyed("Only an audit has a doctrine. Start one from Home with {home.audit}, once this has shipped.")
            )
        self.console.show(DoctrineScreen(self.visit))

    def action_log(self) -> None:
        self.app.push_screen(Read("Edits to this map", review_log(self.state), marks.headline_text(self.state)))

    def action_packets(self) -> None:
        self.app.push_screen(PacketsDialog(self.state))

    # Editing

    @action
    async def action_move(self, bucket: Bucket) -> None:
        self._did(await self._questions().move(bucket))

    @action
    async def action_rule(self) -> None:
        self._did(await self._questions().rule())

    @action
    async def action_split(self) -> None:
        self._did(await self._questions().split())

    @action
    async def action_merge(self) -> None:
        self._did(await self._questions().merge())

    @action
    async def action_reword(self) -> None:
        self._did(await self._questions().reword())

    @action
    async def action_correct(self) -> None:
        self._did(await self._questions().correct())

    @action
    async def action_staff(self) -> None:
        self._did(await self._questions().staff())

    @action
    async def action_confirm(self) -> None:
        self._did(self.dive.apply(Confirm(rows=tuple(row.id for row in self._targets()))))

    @action
    async def action_add(self) -> None:
        self._did(self.dive.map.add(await ask(self, Write("Add a row", "A statement that no seat made."))))

    @action
    async def action_undo(self) -> None:
        edit = self.state.map.last_edit
        self._did(self.dive.map.undo(), edit.rows[0] if edit else None)

    @action
    async def action_redo(self) -> None:
        self._did(self.dive.map.redo())

    @action
    async def action_sign(self) -> None:
        if self.state.gate != "signed":
            if not self.state.map.holding_gate:
                dissent = counted(sum(row.contested for row in self.state.map.rows.values()), "contested row")
                await ask(
                    self, Agree(f"Sign this map as {self.dive.project.operator}?", f"The plan will keep its {dissent}.")
                )
            self.dive.map.sign()
        self.open_stage("plan" if self.state.stage == "done" else "tier2")

    def _did(self, what: str, cursor: str | None = None) -> None:
        edit = self.state.map.last_edit
        self._selected.clear()
        self._last_done = what
        self._going_to = cursor or (edit.rows[0] if edit else None)
        self.redraw()

    def _questions(self) -> Questions:
        return Questions(self, self.dive, self._targets())

    def _targets(self) -> list[Row]:
        if not (rows := [row for row in self._rows if row.id in (self._selected or {self._matrix.cursor or ""})]):
            raise BadInput("There is no row here.")
        return rows

    # Drawing

    @property
    def _row(self) -> Row | None:
        return self.state.map.rows.get(self._matrix.cursor or "")

    def _open_bucket(self, bucket: str) -> None:
        self._bucket = cast(Bucket, bucket)
        self._list_rows(next((row.id for row in self._rows if row.bucket == bucket), None))

    def _list_rows(self, cursor: str | None) -> None:
        buckets, was_on = matrix.by_bucket(self._rows), self._matrix.cursor
        following = next((row.bucket for row in self._rows if row.id == cursor), None)
        if self._search and not following and not buckets[self._bucket] and self._rows:
            following = self._rows[0].bucket
        self._bucket = following or self._bucket
        if self.app.size.width >= WIDE:
            self._matrix.show(matrix.bucket_lines(self.state, buckets, self._selected), cursor)
        else:
            self._matrix.show(matrix.row_lines(self.state, buckets[self._bucket], self._selected), cursor)
            self._tabs.show(matrix.bucket_tabs(buckets, self._bucket), after=matrix.columns(self.state) + " ")
        self._show_row(from_top=was_on != self._matrix.cursor)

    def _show_row(self, *, from_top: bool) -> None:
        row = self._row
        self._bucket = row.bucket if row else self._bucket
        self._detail.show(row_detail(self.state, row) if row else Text("No rows here.", "muted"), from_top=from_top)
        self._show_next_step()

    def _show_next_step(self) -> None:
        if running := [name for name in self.visit.jobs if self.visit.running(name)]:
            self.next.show(next_step("", f"Waiting for {', '.join(running)}…", "you can go on editing"))
        elif self._selected:
            selected = f"{counted(len(self._selected), 'row')} selected"
            edits = "{map.agree} {map.disagree} {map.unknown} {map.park} {map.rule} {map.staff} {map.merge}"
            self.next.show(next_step("", selected, keyed(edits + " act on all; {dive.home} clears")))
        else:
            filtered = f'filter "{self._search}", ' + keyed("{dive.home} clears") if self._search else ""
            aside = f"✓ {self._last_done}" if self._last_done else filtered
            self.next.show(next_on_map(self.state, self._row, aside or self._advice))

    def legend(self) -> Group:
        seats = Text("   ").join(
            Text.assemble((letter, "muted.bold"), (f"\xa0{seat}", "muted"))
            for seat, letter in letters(self.state).items()
        )
        return Group(*(Text(noted(note), "caution") for note in self.state.drafting), seats, marks.legend())
