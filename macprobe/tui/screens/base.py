"""What every screen of an open dive shares: it follows the journal, and goes from stage to stage."""

from functools import partial
from typing import ClassVar, cast

from rich.text import Text

from macprobe.errors import MacprobeError
from macprobe.records.dive import DiveState, Stage
from macprobe.records.text import counted, one_line
from macprobe.tui.asking import action, say
from macprobe.tui.dialogs import Read
from macprobe.tui.keys import bindings
from macprobe.tui.screens.following import follow_up, offer_follow_up
from macprobe.tui.screens.frame import STAGES, Framed, next_step, stage_tabs
from macprobe.tui.screens.reviewing import keep
from macprobe.tui.visit import Visit
from macprobe.views.terminal.marks import headline_text
from macprobe.views.terminal.overview import drift_line
from macprobe.views.terminal.spending import spending_table

TICK_SECONDS = 0.1
FOLLOWING = next_step("", "Following the other macprobe…", "you can leave, and it goes on")


class DiveScreen(Framed):
    STAGE: ClassVar[Stage]
    BINDINGS = bindings("dive")

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self.visit, self.dive = visit, visit.dive
        visit.elsewhere = self.dive.running_elsewhere()
        self._drawn_at: tuple[object, ...] = ()

    @property
    def state(self) -> DiveState:
        return self.dive.state

    @property
    def _moment(self) -> tuple[object, ...]:
        """The screen is drawn again when this changes."""
        return self.dive.heads, self.visit.busy, self.visit.elsewhere

    def on_mount(self) -> None:
        if not self.app.is_running:  # The console closed as this screen opened, and its widgets were never mounted.
            return
        self.redraw()
        self.visit.on_finish = partial(self.call_next, self._tick)
        self.set_interval(TICK_SECONDS, self._tick)
        self.call_after_refresh(self.run_worker, self._measure_drift)
        self._offer_follow_up()

    def redraw(self) -> None:
        self._drawn_at = self._moment
        self.visit.look()
        in_a_hardening = self.state.hardening or self.state.round
        tabs = [("harden", Text(" Harden ", "key"))] if in_a_hardening else stage_tabs(self.STAGE, self.state.stage)
        self.bar.show(tabs, Text(one_line(self.state.title), "bold"))
        drifted = self.visit.drift
        moved = Text(" · ", "faint") + drift_line(drifted) if drifted and drifted.changed else ""
        live = Text(f"\n● {one_line(str(self.visit.elsewhere))}", "accent") if self.visit.elsewhere else ""
        rows = self.visit.new_rows
        new = Text.assemble((" · ", "faint"), (f"news on {counted(len(rows), 'row')}", "accent")) if rows else ""
        self.headline.show(headline_text(self.state) + moved + new + live)
        self.draw()

    def draw(self) -> None:
        """Show the dive's state."""
        raise NotImplementedError

    def draw_jobs(self) -> None:
        """Show the running jobs. Called ten times a second while there are any, however fast they talk."""
        self.draw()

    def open_stage(self, stage: str) -> None:
        self.console.navigator.open_stage(self.visit, cast(Stage, stage))

    def action_neighbour(self, step: int) -> None:
        if self.STAGE in STAGES and 0 <= (place := STAGES.index(self.STAGE) + step) < len(STAGES):
            self.open_stage(STAGES[place])

    @action
    async def action_browse(self) -> None:
        from macprobe.tui.screens.browse import BrowseDialog  # Pillow is slow to load

        with self.console.typeahead.held():
            self.app.push_screen(BrowseDialog(await self.dive.sources(), headline_text(self.state)))

    @action
    async def action_recheck(self) -> None:
        from macprobe.tui.screens.recheck import recheck

        await self.visit.doing(recheck(self.app, self.dive))

    @action
    async def action_follow_up(self) -> None:
        await follow_up(self.console, self.dive)

    def _offer_follow_up(self) -> None:
        if not self.visit.offered_follow_up and (edited := self.dive.follow_up.unanswered_edit()):
            self.visit.offered_follow_up = True
            offer_follow_up(self.console, self.dive, edited)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Only a review, or what follows one, is ever hidden from git."""
        return action != "keep" or bool(self.state.review or self.state.follows)

    @action
    async def action_keep(self) -> None:
        keep(self.console, self.dive)

    def action_spending(self) -> None:
        self.app.push_screen(Read("Spending", spending_table(self.state), headline_text(self.state)))

    def action_home(self) -> None:
        if self.state.round:
            self.console.navigator.resume(self.dive.whole)
        else:
            self.console.go_home()

    async def _measure_drift(self) -> None:
        if await self.visit.measure_drift():
            self.redraw()

    def _tick(self) -> None:
        if self not in self.app.screen_stack:  # it is on its way out
            return
        try:
            self.visit.catch_up()
        except (MacprobeError, OSError) as error:
            say(self, str(error), problem=True)
            self.console.navigator.forget(self.dive)
            self.console.go_home()
            return
        if self._drawn_at != self._moment:
            self.redraw()
        elif self.visit.busy:
            self.draw_jobs()
