"""Who sits on a dive, and at about what cost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from macprobe.asking.clerks import clerks
from macprobe.asking.estimate import Estimate, estimate
from macprobe.method.tier1 import review
from macprobe.method.tier1.panel import Candidate, propose_panel, require_panel
from macprobe.records.journal import Appointed
from macprobe.records.seat import Seat

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive

__all__ = ["Candidate", "Estimate", "Panel"]


class Panel:
    def __init__(self, dive: "Dive") -> None:
        self._dive = dive

    def candidates(self) -> list[Candidate]:
        """Every seat in the settings, those who would sit first. None sits if all who were named have filed."""
        dive, named = self._dive, self._dive.options.seats
        unfiled = [name for name in named if name not in dive.state.packets]
        candidates = propose_panel(dive.settings(), dive.state.brief, dive.project.workspace.past(dive.stored), unfiled)
        return candidates if unfiled or not named else [replace(each, sits=False) for each in candidates]

    def proposed(self) -> list[Seat]:
        return [candidate.seat for candidate in self.candidates() if candidate.sits]

    async def estimate(self, seat: Seat) -> Estimate:
        return await estimate(self._dive.run, seat)

    def clerk(self) -> Seat | None:
        return self._dive.run.clerk()

    def possible_clerks(self) -> list[Seat]:
        return clerks(self._dive.settings())

    def appoint(self, clerk: str | None) -> None:
        self._dive.stored.record(Appointed(clerk=clerk))

    def launch(self, seats: Sequence[str]) -> None:
        """Seat them. `dive.step.tier1()` then asks them."""
        if not self._dive.state.packets:
            require_panel(self._dive.settings(), seats)
        review.launch(self._dive.run, seats)
