"""Starting dives and going between their screens. It brings in the whole engine, so it is loaded after Home is up."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.engine import Dive, DiveOptions
from macprobe.errors import BadInput
from macprobe.records.brief import Brief
from macprobe.records.dive import Stage
from macprobe.records.review import ReviewRequest
from macprobe.tui.asking import say
from macprobe.tui.pauses import shorten_pauses
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.brief import BriefScreen
from macprobe.tui.screens.freeze import FreezeScreen, SavedBriefScreen
from macprobe.tui.screens.harden import HardenScreen
from macprobe.tui.screens.launch import LaunchScreen
from macprobe.tui.screens.map.screen import MapScreen
from macprobe.tui.screens.plan import PlanScreen
from macprobe.tui.screens.retro import RetroScreen
from macprobe.tui.screens.tier1 import Tier1Screen
from macprobe.tui.screens.tier2 import Tier2Screen
from macprobe.tui.visit import Visit

if TYPE_CHECKING:
    from macprobe.tui.app import ConsoleApp

_SCREENS: dict[Stage, type[DiveScreen]] = {
    "brief": SavedBriefScreen,
    "freeze": FreezeScreen,
    "tier1": Tier1Screen,
    "map": MapScreen,
    "tier2": Tier2Screen,
    "plan": PlanScreen,
    "retro": RetroScreen,
    "done": MapScreen,
}


class Navigator:
    def __init__(self, app: "ConsoleApp") -> None:
        shorten_pauses()
        self._app, self._project = app, app.project
        self._visits: dict[Path, Visit] = {}

    @property
    def busy(self) -> bool:
        return any(visit.sitting or visit.busy for visit in self._visits.values())

    def write_brief(self, field: str = "question") -> None:
        self._project.warm()
        self._app.show(BriefScreen(self._project, field))

    def resume(self, dive: Dive, stage: Stage | None = None) -> None:
        visit = self._visit(dive)
        visit.new_rows.clear()
        self.open_stage(visit, stage or visit.dive.state.stage)

    async def start_dive(
        self, brief: Path | Brief, options: DiveOptions | None = None, drafted: Callable[[], None] | None = None
    ) -> None:
        """Open a dive and freeze it. For a brief from a draft, `drafted` is called once that has worked."""
        self._project.warm()
        dive = self._project.start(brief, options or DiveOptions())
        self.resume(dive, "freeze")
        try:
            await self._visit(dive).run(dive.step.freeze("Evidence" if drafted else ""))
        except BadInput:
            if drafted:
                self.write_brief("evidence")
            else:
                self._app.go_home()
            raise
        if drafted:
            drafted()

    async def start_review(self, request: ReviewRequest) -> None:
        """Open a review, freeze it, and show who would sit and at what cost."""
        self._project.warm()
        dive = self._project.review(request)
        self.resume(dive, "freeze")
        try:
            await self._visit(dive).run(dive.step.freeze())
        except BadInput:
            self._app.go_home()
            raise
        if isinstance(screen := self._app.screen, FreezeScreen) and screen.dive is dive:
            self.resume(dive, "tier1")

    def open_stage(self, visit: Visit, stage: Stage) -> None:
        state, self._app.last_dive = visit.dive.state, visit.dive
        if state.hardening or (state.round and stage != "map"):
            self._app.show(HardenScreen(self._visit(visit.dive.whole)))
        elif stage not in ("brief", "freeze") and not state.freeze:
            say(self._app, "The evidence is not frozen yet.")
        elif stage not in ("brief", "freeze", "tier1") and not state.draft:
            say(self._app, "There is no map yet. It comes after Tier 1.")
        elif stage == "tier1" and not (state.launched or state.draft):
            self._app.show(LaunchScreen(visit))
        else:
            self._app.show(_SCREENS[stage](visit))

    def forget(self, dive: Dive) -> None:
        self._visits.pop(dive.folder, None)
        self._app.last_dive = None

    def _visit(self, dive: Dive) -> Visit:
        if dive.folder not in self._visits:
            self._visits[dive.folder] = Visit(dive)
        return self._visits[dive.folder]
