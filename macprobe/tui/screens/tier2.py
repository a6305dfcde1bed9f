"""Routing the open rows to specialists, and their verdicts."""

from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult

from macprobe.errors import BadInput
from macprobe.method.gate.editor import MapEditor
from macprobe.method.plan.writing import write_plan
from macprobe.method.tier2.dispatch import dispatch, planned_calls
from macprobe.method.tier2.routing import Router, routable
from macprobe.records.map.appendix import Staffing
from macprobe.records.map.row import Row
from macprobe.records.text import clip, counted, plain
from macprobe.tui.asking import action
from macprobe.tui.dialogs import tick
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.cost import agree_to_cost
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.map.questions import Questions
from macprobe.tui.screens.setup import ask_for_budget
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, Line, fitted
from macprobe.tui.widgets.page import Page
from macprobe.tui.widgets.stream import spinner, working
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, heading
from macprobe.views.terminal.rows import row_detail, verdict_detail


class Tier2Screen(DiveScreen):
    STAGE = "tier2"
    BINDINGS = bindings("tier2")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._router: Router | None = None
        self._list, self._detail = CursorList(id="routes"), Page()

    def body(self) -> ComposeResult:
        yield from (self._list, self._detail)

    @action
    async def _load_router(self) -> None:
        self._router = Router(self.console.workspace, self.dive)
        self.draw()

    def on_mount(self) -> None:
        self._load_router()

    def draw(self) -> None:
        rows = routable(self.state)
        self._list.show([Line(row.id, partial(self._draw_row, row)) for row in rows])
        self.on_cursor_list_moved()
        waiting = sum(row.awaits_specialist for row in rows)
        if self.visit.busy:
            self.next.show(next_step("", f"Waiting for {counted(waiting, 'specialist')}…"))
        elif waiting:
            self.next.show(
                next_step(
                    "{tier2.go_on}", f"Run {counted(waiting, 'specialist')}", keyed("or {tier2.plan} to skip them")
                )
            )
        elif self.state.plan and not self.state.plan_stale:
            self.next.show(
                next_step("{tier2.go_on}", "See the plan", keyed("or {tier2.staff} to staff a row") * bool(rows))
            )
        elif any(row.verdict for row in rows):
            self.next.show(
                next_step("{tier2.go_on}", "Write the plan", keyed("or {dive.previous_stage} to rule on the map first"))
            )
        else:
            self.next.show(
                next_step(
                    "{tier2.go_on}",
                    "Skip Tier 2 and write the plan",
                    keyed("or {tier2.staff} to staff a row") * bool(rows),
                )
            )

    def on_cursor_list_moved(self) -> None:
        row = self.state.map.rows.get(self._list.cursor or "")
        self._detail.show(self._about(row) if row else Text("No open row needs a specialist.", "muted"))

    @action
    async def action_go_on(self) -> None:
        if self.visit.busy:
            return
        if any(row.awaits_specialist for row in self.state.map.rows.values()):
            calls = planned_calls(self.visit.run)
            await agree_to_cost(self, self.visit, "Run the specialists?", "Each has an auditor for its checks.", calls)
            await self.visit.doing(dispatch(self.visit.run))
        else:
            self.action_plan()

    @action
    async def action_plan(self) -> None:
        write_plan(self.console.workspace, self.dive)
        self.open_stage("plan")

    @action
    async def action_toggle_row(self) -> None:
        row = self._idle_row()
        if row.verdict:
            raise BadInput(keyed("This row has its verdict. Press {tier2.change} to ask another specialist."))
        if row.staffing:
            MapEditor(self.dive).unstaff([row.id])
        else:
            Router(self.console.workspace, self.dive).staff([row.id])
        self.redraw()

    def on_cursor_list_chosen(self) -> None:
        self.action_toggle_row()

    @action
    async def action_change(self) -> None:
        await Questions(self, self.dive, [self._idle_row()]).staff(Router(self.console.workspace, self.dive))

    @action
    async def action_budget(self) -> None:
        await ask_for_budget(self, self.dive)

    def _idle_row(self) -> Row:
        if not self._list.cursor or self.visit.running(self._list.cursor):
            raise BadInput("A specialist is at work on this row." if self._list.cursor else "There is no row here.")
        return self.state.map.row(self._list.cursor)

    def _staffing(self, row: Row) -> Staffing | None:
        return row.staffing or (self._router.propose(row) if self._router else None)

    def _draw_row(self, row: Row, width: int) -> Text:
        staffing, job = self._staffing(row), self.visit.running(row.id)
        route = Text(
            f"  {staffing.skill} · {staffing.seat} " if staffing else "", "violet" if row.staffing else "muted"
        )
        status = spinner(job) if job else Text(row.status if row.verdict else "", marks.STATUS_STYLES[row.status])
        words = Text.assemble(tick(bool(row.staffing)), marks.gravity(row), " ", clip(row.reading, 300))
        return fitted(words, Text.assemble("  ", status, route), width)

    def _about(self, row: Row) -> RenderableType:
        last, staffing = self.visit.jobs.get(row.id), self._staffing(row)
        if job := self.visit.running(row.id):
            return Group(heading("Specialist at work"), working(job))
        if row.verdict:
            return Group(
                verdict_detail(row.verdict), BLANK, row_detail(self.state, row.changed(verdict=None, staffing=None))
            )
        failure = [Text(f"✗ {plain(last.result or '')}", "bad")] if last and last.failed else []
        why = Text(staffing.why if staffing else "", "muted")
        return Group(
            heading("Staffed" if row.staffing else "Proposed"), *failure, why, BLANK, row_detail(self.state, row)
        )
