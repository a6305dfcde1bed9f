"""Who sits on a dive, and at about what cost."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from macprobe.asking.clerks import clerk_for, clerks
from macprobe.asking.estimate import Estimate, estimate
from macprobe.method.tier1 import review
from macprobe.method.tier1.panel import Candidate, propose_panel
from macprobe.records.journal import Appointed
from macprobe.records.seat import Seat

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive


class Panel:
    def __init__(self, dive: "Dive") -> None:
        self._dive = dive

    def candidates(self) -> list[Candidate]:
        """Every seat in the settings, those who would sit first."""
        dive = self._dive
        return propose_panel(dive.settings(), dive.state.brief, dive.project.workspace.past(), dive.options.seats)

    def proposed(self) -> list[Seat]:
        return [candidate.seat for candidate in self.candidates() if candidate.sits]

    async def estimate(self, seat: Seat) -> Estimate:
        return await estimate(self._dive.run, seat)

    def clerk(self, sitting: Sequence[Seat]) -> Seat | None:
        return clerk_for(self._dive.settings(), self._dive.state, [seat.panelist for seat in sitting])

    def possible_clerks(self) -> list[Seat]:
        return clerks(self._dive.settings())

    def appoint(self, clerk: str | None) -> None:
        self._dive.stored.record(Appointed(clerk=clerk))

    def launch(self, seats: Sequence[str]) -> None:
        """Seat them. `dive.step.tier1()` then asks them."""
        review.launch(self._dive.run, seats)
