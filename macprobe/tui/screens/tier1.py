"""The seats at work, side by side."""

import asyncio

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Grid
from textual.content import Content
from textual.worker import Worker

from macprobe.errors import BadInput
from macprobe.records.sealed import filing_summary
from macprobe.records.text import counted, plain
from macprobe.tui.asking import action
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import FOLLOWING, DiveScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.setup import ask_for_budget
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.page import Page
from macprobe.tui.widgets.stream import working
from macprobe.views.terminal.layout import BLANK
from macprobe.views.terminal.packets import packet

PANE_WIDTH = 26
FRAME_SECONDS = 0.02


class SeatPane(Page):
    def __init__(self, seat: str) -> None:
        super().__init__()
        self.seat = seat
        self._shows = ""

    async def draw(self, visit: Visit) -> None:
        state, job = visit.dive.state, visit.running(self.seat)
        elsewhere = visit.elsewhere.asks(self.seat) and self.seat not in state.packets
        status = "working" if job or elsewhere else state.seat_status(self.seat)
        if job:
            self.show(working(job, self.size.area), end_only=True)
        elif elsewhere:
            calls = [call for call in state.calls if call.seat == self.seat and not call.is_preparation]
            so_far = f" {counted(len(calls), 'call')} so far." * bool(calls)
            self.show(Text(f"At work in the other macprobe.{so_far}", "muted"))
        elif status != self._shows:
            await self.show_long(self._at_rest(visit))
        elif status != "filed":
            self.show(self._at_rest(visit))
        if status != self._shows:
            self._shows, panelist = status, state.panel[self.seat]
            self.set_classes(status)
            self.border_title = Content(f"{self.seat} · {panelist.family}")
            self.border_subtitle = Content(f"trial-size · {status}" if panelist.trial else status)

    def _at_rest(self, visit: Visit) -> Group:
        state, last = visit.dive.state, visit.jobs.get(self.seat)
        if sealed := state.packets.get(self.seat):
            return Group(Text(f"✓ {filing_summary(sealed)}", "good"), BLANK, packet(state, self.seat))
        if error := (last and last.result) or state.failures.get(self.seat):
            remedy = Text(keyed("Press {tier1.retry} here to try this seat again."), "muted")
            return Group(Text(f"✗ {plain(error)}", "bad"), BLANK, remedy)
        return Group(Text("Waiting.", "muted"))


class Tier1Screen(DiveScreen):
    STAGE = "tier1"
    BINDINGS = bindings("tier1")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._panes = [SeatPane(seat) for seat in self.state.panel]
        self._had_map = self.state.draft is not None
        self._drawing: Worker[None] | None = None
        self._outdated = False

    def body(self) -> ComposeResult:
        yield Grid(*self._panes)

    def on_resize(self) -> None:
        rows = -(-len(self._panes) // max(2, self.size.width // PANE_WIDTH))
        self.query_one(Grid).styles.grid_size_columns = -(-len(self._panes) // rows)

    def on_screen_resume(self) -> None:
        self.draw()

    def draw(self) -> None:
        if self.state.draft and not self._had_map and self.is_active:
            self._had_map = True
            return self.open_stage("map")
        if not self._drawing or self._drawing.is_finished:
            self._drawing = self.run_worker(self._draw_panes)
        else:
            self._outdated = True
        return self.next.show(self._next_step())

    async def _draw_panes(self) -> None:
        """One to a frame, so that keys are heard in between."""
        self._outdated = True
        while self._outdated:
            self._outdated = False
            for pane in self._panes:
                await pane.draw(self.visit)
                await asyncio.sleep(FRAME_SECONDS)

    def _next_step(self) -> Text:
        state, idle = self.state, self._idle()
        if drafting := self.visit.running("map"):
            return next_step("", "Drafting the map…", plain(drafting.doing))
        if self.visit.sitting:
            return next_step(
                "", f"Waiting for {counted(len(self.visit.sitting), 'seat')}…", "each packet is sealed as it arrives"
            )
        if self.visit.elsewhere:
            return FOLLOWING
        if any(seat in state.failures for seat in idle):
            return next_step(
                "{tier1.retry}",
                "Try the failed seat again",
                keyed("or {tier1.map} for the map without it") if state.packets else "",
            )
        return next_step("{tier1.go_on}", f"Run {', '.join(idle)}" if idle else "Open the map")

    def _idle(self) -> list[str]:
        return [seat for seat in self.state.waiting if seat not in self.visit.sitting]

    @action
    async def action_go_on(self) -> None:
        if unrun := [seat for seat in self._idle() if seat not in self.state.failures]:
            await self.visit.review(unrun)
        elif not self.visit.sitting:
            self.action_map()

    @action
    async def action_retry(self) -> None:
        if not (idle := self._idle()):
            raise BadInput("No seat has failed. A filed packet is sealed, and is never asked for again.")
        focused = self.focused.seat if isinstance(self.focused, SeatPane) else None
        await self.visit.review([focused if focused in idle else idle[0]])

    @action
    async def action_map(self) -> None:
        if not self.state.packets:
            raise BadInput("No seat has filed yet, so there is nothing to map.")
        await self.visit.draft()
        if self._had_map and self.is_current:
            self.open_stage("map")

    @action
    async def action_budget(self) -> None:
        await ask_for_budget(self, self.dive)
