"""Before launch: who sits, and what is sent where."""

import asyncio
from dataclasses import replace
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.worker import Worker, get_current_worker

from macprobe.engine import DiveOptions
from macprobe.engine.finding import precedents_of
from macprobe.engine.panel import Candidate, Estimate
from macprobe.engine.sources import Survey
from macprobe.records.settings import Settings
from macprobe.records.text import counted
from macprobe.tui.asking import action, ask
from macprobe.tui.dialogs import Choose, Read, tick
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import FOLLOWING, DiveScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.setup import ask_for_budget, set_up_panel
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import PagedPage
from macprobe.views.terminal.found import precedents_in_brief
from macprobe.views.terminal.launch import what_is_sent
from macprobe.views.terminal.layout import hanging, heading, stack
from macprobe.views.terminal.redactions import redactions_line, redactions_table

HEAD_START_SECONDS = 0.2
"""For the first requests. Building the next screen takes as long, and would hold them up."""
GLANCE_SECONDS = 0.3
"""Someone who launches within this never sees the count of redactions, which would hold up the launch."""


class LaunchScreen(DiveScreen):
    STAGE = "tier1"
    BINDINGS = bindings("launch")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._settings = Settings()
        self._candidates: dict[str, Candidate] = {}
        self._sitting: set[str | None] = set()
        self._estimates: dict[str, Estimate] = {}
        self._leaving = False
        self._decided: RenderableType | None = None
        self._redactions: Survey | None = None
        self._counting: Worker[None] | None = None
        self._seats, self._terms = CursorList(id="seats"), PagedPage("{launch.more}")

    def body(self) -> ComposeResult:
        yield from (self._seats, self._terms)

    def on_mount(self) -> None:
        self._propose()

    @action
    async def _propose(self) -> None:
        self._settings = self.dive.settings()
        self._candidates = {candidate.seat.name: candidate for candidate in self.dive.panel.candidates()}
        self._decided = precedents_in_brief(decided) if (decided := precedents_of(self.dive)) else None
        self._sitting = {name for name, candidate in self._candidates.items() if candidate.sits}
        self.draw()
        self._estimate()
        if not (self._settings.seat or self._sitting or self.state.packets):
            self.action_set_up()

    @action
    async def _estimate(self) -> None:
        for name, candidate in list(self._candidates.items()):
            self._estimates[name] = await self.dive.panel.estimate(candidate.seat)
        if self.is_attached:
            self.draw()
            await self._count_redactions()

    async def _count_redactions(self) -> None:
        if self._counting or self._leaving:
            return
        self._counting = get_current_worker()
        await asyncio.sleep(GLANCE_SECONDS)
        self._redactions = await self.dive.redactions()
        if self.is_attached:
            self.draw()

    def _stop_counting(self) -> None:
        """Only this screen shows the count. What a seat reads is redacted as it is read."""
        if self._counting:
            self._counting.cancel()

    on_unmount = _stop_counting

    def on_screen_resume(self) -> None:
        self.draw()

    def _leave(self) -> None:
        if not self._leaving:
            self._leaving = True
            self._stop_counting()
            self.next.show(next_step("", "Launching…"))
            self._follow_the_seats()

    @action
    async def _follow_the_seats(self) -> None:
        with self.console.typeahead.held():
            await asyncio.sleep(HEAD_START_SECONDS)
            if self in self.app.screen_stack:
                self.open_stage(self.state.stage)

    def draw(self) -> None:
        if self.state.launched and self.is_active:  # perhaps by another process
            self._leave()
        if self._leaving:
            return
        self._seats.show(
            [
                ListLine(None, partial(self._draw_seat, None)),
                *(ListLine(n, partial(self._draw_seat, n)) for n in self._candidates),
            ]
        )
        seats = [candidate.seat for name, candidate in self._candidates.items() if name in self._sitting]
        if here := self._candidates.get(self._seats.cursor or ""):
            facts = {
                "Why": here.reason + (f". Its lens: {here.seat.lens}" if here.seat.lens else ""),
                "Cost": str(self._estimates.get(here.seat.name, "Estimating…")),
            }
            about = hanging((Text(f"{label:5}", "muted"), Text(fact)) for label, fact in facts.items())
            sent = (
                what_is_sent(self.state, self._settings, seats, self._estimates, self._secrets_line())
                if seats
                else Text(
                    f"No seat is ticked.{' The filed packets will be the whole panel.' * bool(self.state.packets)}",
                    "caution",
                )
            )
            self._terms.show(stack([heading(here.seat.name), about, self._decided, heading("On launch"), sent]))
        ready = self._candidates and all(seat.name in self._estimates for seat in seats)
        launching = next_step("{launch.go_on}", f"Launch {counted(len(seats), 'seat')}", "in parallel and blind")
        own = launching if ready else next_step("", "Estimating the cost…")
        self.next.show(FOLLOWING if self.visit.elsewhere else own)

    def on_cursor_list_moved(self) -> None:
        self.draw()

    def action_more(self) -> None:
        self._terms.turn()

    def action_toggle_seat(self) -> None:
        self._sitting ^= {self._seats.cursor}
        self.draw()

    on_cursor_list_chosen = action_toggle_seat

    @action
    async def action_launch(self) -> None:
        if not self._candidates:
            return self._propose()
        names = [name for name in self._candidates if name in self._sitting]
        if not self._estimates.keys() >= set(names):
            return self._estimate()
        self.visit.refuse_if_run_elsewhere()
        self.dive.panel.launch(names)
        self._leave()
        return await self.visit.review(names)

    @action
    async def action_clerk(self) -> None:
        clerks = self.dive.panel.possible_clerks()
        seats = {seat.name: Text(f"{seat.name}  {seat.lab}, {seat.destination}") for seat in clerks}
        chosen = await ask(self, Choose("Who is the clerk?", seats | {"-": Text("Nobody")}))
        self.dive.panel.appoint(chosen if chosen in seats else None)

    @action
    async def action_redactions(self) -> None:
        found = self._redactions or await self.dive.redactions()
        self.app.push_screen(Read("Redacted", redactions_table(found), redactions_line(found)))

    def action_search(self) -> None:
        searching = self._settings.search if self.state.search is None else self.state.search
        self.dive.allow(DiveOptions(search=not searching))

    @action
    async def action_budget(self) -> None:
        await ask_for_budget(self, self.dive)

    @action
    async def action_set_up(self) -> None:
        await set_up_panel(self, self.dive.project)
        self.dive.options = replace(self.dive.options, seats=())  # any that were named were the trial ones
        self._propose()

    def _secrets_line(self) -> str:
        if not self._redactions:
            return "Counting what is redacted…"
        return redactions_line(self._redactions) + keyed(" {launch.redactions} lists them.") * bool(
            self._redactions.found
        )

    def _draw_seat(self, name: str | None, width: int) -> Text:
        rows = {None: ("Seat", "Family", "Sent to", "Model")} | {
            key: (key, each.seat.lab, each.seat.destination, each.seat.label) for key, each in self._candidates.items()
        }
        widths = [max(map(len, column)) + 2 for column in zip(*rows.values(), strict=True)]
        cells = "".join(cell.ljust(size) for cell, size in zip(rows[name], widths, strict=True)).rstrip()
        return Text.assemble(
            tick(name in self._sitting) if name else "  ", (cells, "" if name in self._sitting else "muted")
        )
