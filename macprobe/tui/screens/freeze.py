"""The two stages that are read, not worked on: the brief once it is saved, and the freeze."""

from rich.text import Text
from textual.app import ComposeResult

from macprobe.tui.asking import action
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import FOLLOWING, DiveScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.page import Page
from macprobe.tui.widgets.stream import working
from macprobe.views.terminal.overview import brief_page, freeze_page


class SavedBriefScreen(DiveScreen):
    STAGE = "brief"
    BINDINGS = bindings("saved_brief")

    def body(self) -> ComposeResult:
        yield Page(brief_page(self.state.brief))

    def draw(self) -> None:
        self.next.show(next_step("{saved_brief.go_on}", "See the frozen evidence"))


class FreezeScreen(DiveScreen):
    STAGE = "freeze"
    BINDINGS = bindings("freeze")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._was_launched = self.state.launched

    def body(self) -> ComposeResult:
        yield Page()

    def draw(self) -> None:
        page = self.query_one(Page)
        if self.state.launched and not self._was_launched and self.is_active:  # by another process
            self._was_launched = True
            self.app.call_later(self.open_stage, self.state.stage)
        elif self.state.freeze:
            page.show(freeze_page(self.state.freeze, self.visit.drift))
            sent = (
                ""
                if self.state.launched
                else keyed("nothing has been sent yet; {freeze.evidence} browses the evidence")
            )
            self.next.show(next_step("{freeze.go_on}", "See who sits", sent))
        elif job := self.visit.running("freeze"):
            page.show(working(job))
            self.next.show(next_step("", "Freezing the evidence…"))
        else:
            page.show(Text("The evidence is not frozen yet.", "muted"))
            self.next.show(FOLLOWING if self.visit.elsewhere else next_step("{freeze.go_on}", "Freeze it"))

    def on_screen_resume(self) -> None:
        self.draw()

    @action
    async def action_go_on(self) -> None:
        if self.state.freeze:
            self.open_stage("tier1")
        elif not self.visit.busy:
            await self.visit.run(self.dive.step.freeze())
