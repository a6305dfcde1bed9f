"""Starting dives and going between their screens. It brings in the whole engine, so it is loaded after Home is up."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.errors import BadInput
from macprobe.method.brief.opening import dive_from_file
from macprobe.method.brief.options import DiveOptions
from macprobe.method.freeze import freeze_new
from macprobe.records.dive import Stage
from macprobe.seats.backends import Backends
from macprobe.store.dive import DiveFolder
from macprobe.tui import garbage
from macprobe.tui.asking import say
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
    def __init__(self, app: "ConsoleApp", backends: Backends | None) -> None:
        garbage.settle()
        self._app = app
        self._backends, self._owns_backends = backends or Backends(), backends is None
        self._visits: dict[Path, Visit] = {}

    @property
    def busy(self) -> bool:
        return any(visit.sitting or visit.busy for visit in self._visits.values())

    def close(self) -> None:
        if self._owns_backends:
            self._backends.close()

    def write_brief(self, field: str = "question") -> None:
        self._backends.warm()
        self._app.show(BriefScreen(self._app.workspace, field))

    def resume(self, dive: DiveFolder, stage: Stage | None = None, terms: DiveOptions | None = None) -> None:
        visit = self._visit(dive)
        visit.terms = terms or visit.terms
        self.open_stage(visit, stage or visit.dive.state.stage)

    async def start_dive(
        self, brief: Path, terms: DiveOptions | None = None, drafted: Callable[[], None] | None = None
    ) -> None:
        """Open a dive and freeze it. For a brief from a draft, `drafted` is called once that has worked."""
        self._backends.warm()
        terms = terms or DiveOptions()
        dive = dive_from_file(self._app.workspace, brief, terms)
        self.resume(dive, "freeze", terms)
        visit = self._visit(dive)
        try:
            await visit.doing(freeze_new(visit.run, "Evidence" if drafted else brief))
        except BadInput:
            if drafted:
                self.write_brief("evidence")
            else:
                self._app.go_home()
            raise
        terms.apply(dive)
        if drafted:
            drafted()

    def open_stage(self, visit: Visit, stage: Stage) -> None:
        state = visit.dive.state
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

    def forget(self, dive: DiveFolder) -> None:
        self._visits.pop(dive.folder, None)

    def _visit(self, dive: DiveFolder) -> Visit:
        return self._visits.setdefault(dive.folder, Visit(self._app.workspace, dive, self._backends))
