"""A builder's patch: read it, then apply or discard it."""

import asyncio
from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult

from macprobe.errors import CheckFailed
from macprobe.tui.asking import action, ask, say
from macprobe.tui.dialogs import Agree
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.page import Page
from macprobe.views.model.patch import PatchView
from macprobe.views.terminal.patch import patch_page


class PatchScreen(DiveScreen):
    """It keeps the patch that it opened with, so that what is applied is what was read."""

    STAGE = "plan"
    BINDINGS = bindings("patch")

    def __init__(self, visit: Visit, patch: PatchView, plan: Callable[[], DiveScreen]) -> None:
        super().__init__(visit)
        self._patch, self._plan, self._page = patch, plan, Page()

    def body(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._page.show(patch_page(self._patch))

    def draw(self) -> None:
        self.next.show(self._next_step())

    def _next_step(self) -> Text:
        build = self._patch.build
        if not build.waits or self._patch.obstacle:
            return next_step("{patch.back}", "Back to the plan", keyed("where {plan.build} builds it again"))
        aside = "asks first" if build.doubts else "nothing is staged or committed"
        return next_step("{patch.apply}", "Apply to your working tree", aside)

    @action
    async def action_apply(self) -> None:
        item, build = self._patch.item.id, self._patch.build
        if build.waits and build.doubts:
            if obstacle := (await asyncio.to_thread(self.dive.patches.read, item)).obstacle:
                raise CheckFailed(obstacle)
            await ask(self, Agree("Apply it anyway?", Text("\n".join(build.doubts))))
        self._leave(self.dive.patches.apply(item, force=True, build=build.built.id))

    @action
    async def action_discard(self) -> None:
        await ask(self, Agree("Discard this patch?", "To get another, you would build the item again."))
        self._leave(self.dive.patches.discard(self._patch.item.id, build=self._patch.build.built.id))

    def action_home(self) -> None:
        self.console.show(self._plan())

    def _leave(self, done: str) -> None:
        app = self.app
        self.action_home()
        say(app, done)
