"""The two stages that are read, not worked on: the brief once it is saved, and the freeze."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from macprobe.method.freeze import freeze
from macprobe.tui.asking import action
from macprobe.tui.screens.base import BROWSE, DiveScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.widgets.page import Page
from macprobe.tui.widgets.stream import working
from macprobe.views.terminal.overview import brief_page, freeze_page


class SavedBriefScreen(DiveScreen):
    STAGE = "brief"
    BINDINGS = [Binding("enter", "neighbour(1)", "Freeze", tooltip="See the frozen evidence")]

    def body(self) -> ComposeResult:
        yield Page(brief_page(self.state.brief))

    def draw(self) -> None:
        self.next.show(next_step("enter", "See the frozen evidence"))


class FreezeScreen(DiveScreen):
    STAGE = "freeze"
    BINDINGS = [Binding("enter", "go_on", "Go on", tooltip="Go on to the seats"), BROWSE]

    def body(self) -> ComposeResult:
        yield Page()

    def draw(self) -> None:
        page = self.query_one(Page)
        if self.state.freeze:
            page.show(freeze_page(self.state.freeze, self.visit.drift))
            sent = "" if self.state.launched else "nothing has been sent yet; v browses the evidence"
            self.next.show(next_step("enter", "See who sits", sent))
        elif job := self.visit.running("freeze"):
            page.show(working(job))
            self.next.show(next_step("", "Freezing the evidence…"))
        else:
            page.show(Text("The evidence is not frozen yet.", "muted"))
            self.next.show(next_step("enter", "Freeze it"))

    @action
    async def action_go_on(self) -> None:
        if self.state.freeze:
            self.open_stage("tier1")
        elif not self.visit.busy:
            await self.visit.doing(freeze(self.visit.run))
