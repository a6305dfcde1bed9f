"""Putting each form of each case to the seats, as an ordinary blind dive."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BadInput, BudgetReached, Remedy
from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.options import DiveOptions
from macprobe.method.freeze import freeze
from macprobe.method.tier1 import review as tier1
from macprobe.modes.calibrate.cases import FORMS, Case, Form, bundled_cases
from macprobe.modes.calibrate.scores import Calibration
from macprobe.records.call import known_cost, spending, unpriced_tokens
from macprobe.records.events import Emit, Event, Finished
from macprobe.records.journal import Opened
from macprobe.records.seat import MAX_PANEL
from macprobe.records.settings import Budget, Settings
from macprobe.seats.backends import Backends
from macprobe.seats.keys import require_key
from macprobe.store import places
from macprobe.store.files import write_whole
from macprobe.store.scratch import ScratchWorkspace
from macprobe.store.workspace import Workspace


def _bench(home: Workspace) -> Workspace:
    """A folder for one form alone. Its random name does not tell the form."""
    benches = places.state_home() / "calibration"
    benches.mkdir(parents=True, exist_ok=True)
    return ScratchWorkspace(Path(tempfile.mkdtemp(prefix="", dir=benches)), home)


def prepare(settings: Settings, names: Sequence[str]) -> Calibration:
    """For the named seats, else for all that could review. A missing key is refused before anything is spent."""
    if strangers := [name for name in names if name not in settings.seats]:
        raise BadInput(f'The settings have no seat "{strangers[0]}". They have: {", ".join(settings.seats)}.')
    seats = [settings.seats[name] for name in dict.fromkeys(names)] or settings.reviewers
    if len(seats) > MAX_PANEL:
        raise BadInput(f"At most {MAX_PANEL} seats can sit.", Remedy("name_seats"))
    for seat in seats:
        require_key(seat)
    return Calibration(bundled_cases(), [seat.panelist for seat in seats])


async def calibrate(calibration: Calibration, home: Workspace, budget: Budget, backends: Backends, emit: Emit) -> None:
    """Fill in the calibration, which keeps what was answered even if the budget ends the run."""
    forms = [(case, form) for case in calibration.cases for form in FORMS]
    for number, (case, form) in enumerate(forms, 1):
        run = _open(case, form, _bench(home), backends, _prefixed(f"{number}/{len(forms)}", emit))
        _remaining(budget, calibration).apply(run.dive)
        calibration.dives[case.name, form], calibration.folders[case.name, form] = run.dive.state, str(run.dive.folder)
        await freeze(run)
        tier1.launch(run, calibration.names)
        try:
            await tier1.review(run, calibration.names)
        except BudgetReached:
            raise BudgetReached(
                _out_of_budget(budget, calibration, f"{number} of {len(forms)}"), Remedy("recalibrate")
            ) from None


def _open(case: Case, form: Form, bench: Workspace, backends: Backends, emit: Emit) -> Run:
    write_whole(bench.root / case.file, case.written(form))
    dive = bench.new_dive(Opened(brief=case.brief, budget=Budget()), brief_markdown(case.brief))
    return Run(bench, dive, backends, emit)


def _prefixed(prefix: str, emit: Emit) -> Emit:
    def relay(event: Event) -> None:
        if isinstance(event, Finished):
            # The budget's remedy is to resume this one dive, which would not go on with the calibration.
            event = replace(event, remedy=None)
        emit(replace(event, job=f"{prefix} {event.job}"))

    return relay


def _remaining(budget: Budget, calibration: Calibration) -> DiveOptions:
    calls = calibration.calls(calibration.names)
    return DiveOptions(max(0.0, budget.dollars - known_cost(calls)), max(1, budget.tokens - unpriced_tokens(calls)))


def _out_of_budget(budget: Budget, calibration: Calibration, place: str) -> str:
    return (
        f"Stopped in dive {place}, after {spending(calibration.calls(calibration.names))}: the next call could pass "
        f"the budget of ${budget.dollars:g}, or of {budget.tokens:,} tokens of unknown price."
    )
