"""Routing the open rows to specialists, and their verdicts."""

from collections.abc import Callable
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult

from macprobe.errors import BadInput
from macprobe.records.map.appendix import Staffing, in_part
from macprobe.records.map.row import DECISION, FALSE, Row
from macprobe.records.text import counted, plain
from macprobe.tui.asking import action
from macprobe.tui.dialogs import tick
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.cost import price_and_run
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.map.questions import Questions
from macprobe.tui.screens.setup import ask_for_budget
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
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
        self._propose: Callable[[Row], Staffing | None] = lambda _: None
        self._list, self._detail = CursorList(id="routes"), Page()

    def body(self) -> ComposeResult:
        yield from (self._list, self._detail)

    @action
    async def _load_router(self) -> None:
        self._propose = self.dive.router().propose
        self.draw()

    def on_mount(self) -> None:
        self._load_router()

    def draw(self) -> None:
        rows = self.state.map.routable
        self._list.show([ListLine(row.id, partial(self._draw_row, row)) for row in rows])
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
        elif self._awaits_the_map:
            staff = keyed("or {tier2.staff} to staff a row") * bool(rows)
            self.next.show(next_step("{tier2.go_on}", "Back to the map, to decide", staff))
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

    @property
    def _awaits_the_map(self) -> bool:
        """Specialists may come before the decision, but the plan follows it."""
        return self.state.stage == "map" and self.state.map.row(DECISION).holds_gate

    def on_cursor_list_moved(self) -> None:
        row = self.state.map.rows.get(self._list.cursor or "")
        self._detail.show(self._about(row) if row else Text("No open row needs a specialist.", "muted"))

    @action
    async def action_go_on(self) -> None:
        if self.visit.busy:
            return
        if any(row.awaits_specialist for row in self.state.map.rows.values()):
            about = "Each has an auditor for its checks."
            await price_and_run(self, self.visit, self.dive.step.tier2(), "Run the specialists?", about)
        elif self._awaits_the_map:
            self.open_stage("map")
        else:
            self.action_plan()

    @action
    async def action_plan(self) -> None:
        self.dive.plan.write()
        self.open_stage("plan")

    @action
    async def action_toggle_row(self) -> None:
        row = self._idle_row()
        if row.verdict:
            raise BadInput(keyed("This row has its verdict. Press {tier2.change} to ask another specialist."))
        if row.staffing:
            self.dive.map.unstaff([row.id])
        else:
            self.dive.router().staff([row.id])
        self.redraw()

    def on_cursor_list_chosen(self) -> None:
        self.action_toggle_row()

    @action
    async def action_change(self) -> None:
        await Questions(self, self.dive, [self._idle_row()]).staff()

    @action
    async def action_budget(self) -> None:
        await ask_for_budget(self, self.dive)

    def _idle_row(self) -> Row:
        if not self._list.cursor or self.visit.running(self._list.cursor):
            raise BadInput("A specialist is at work on this row." if self._list.cursor else "There is no row here.")
        return self.state.map.row(self._list.cursor)

    def _staffing(self, row: Row) -> Staffing | None:
        return row.staffing or self._propose(row)

    def _draw_row(self, row: Row, width: int) -> Text:
        staffing, job = self._staffing(row), self.visit.running(row.id)
        route = Text(
            f"  {staffing.skill} · {staffing.seat} " if staffing else "", "violet" if row.staffing else "muted"
        )
        found = "partly" if in_part(row.remarks, row.verdict) else row.status if row.verdict else ""
        status = spinner(job) if job else Text(found, marks.STATUS_STYLES[row.status])
        words = Text.assemble(tick(bool(row.staffing)), marks.gravity(row), " ", FALSE * row.is_false + row.label)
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
