"""Measuring the seats on known flaws, and a hardened document against its baselines."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from macprobe.modes.calibrate import rounds
from macprobe.modes.calibrate.scores import Calibration
from macprobe.modes.compare import cases, running
from macprobe.modes.compare.cases import Matchup
from macprobe.records.comparison import Comparison
from macprobe.records.settings import Budget
from macprobe.views.markdown.comparison import write_comparison

if TYPE_CHECKING:
    from macprobe.engine.project import Project


class Measures:
    """Each is prepared first, which sends nothing. A budget is for the whole run."""

    def __init__(self, project: "Project") -> None:
        self._project, self._workspace = project, project.workspace

    def calibration(self, seats: Sequence[str] = ()) -> Calibration:
        return rounds.prepare(self._workspace.settings(), seats)

    async def calibrate(self, calibration: Calibration, budget: Budget) -> None:
        """Fill it in. It keeps what was answered, even if the budget ends the run."""
        await rounds.calibrate(calibration, self._workspace, budget, self._project.backends, self._project.on_event)

    def cases(self, names: Sequence[str], judge: str | None = None) -> Sequence[Matchup]:
        """`names` are hardenings, or two files."""
        return cases.prepare(self._workspace, names, judge)

    async def compare(self, prepared: Sequence[Matchup], budget: Budget) -> list[Comparison]:
        backends, emit = self._project.backends, self._project.on_event
        return await running.compare(self._workspace, prepared, budget, backends, emit, write_comparison)
