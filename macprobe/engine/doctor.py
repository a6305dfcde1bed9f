"""Checking what a dive depends on, and saying how to mend each part."""

import asyncio
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Self

from macprobe.asking.bill import billed
from macprobe.asking.preflight import probe
from macprobe.engine.checkups import Checkup, of_proof, public_error, public_seat
from macprobe.engine.debug_log import log_file
from macprobe.errors import MacprobeError, Remedy, worded
from macprobe.evidence.site.browser import HOW_TO_GET_ONE, find_browser
from macprobe.method.readiness import try_runners
from macprobe.modes.proving import proving
from macprobe.records.events import Job
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.headline import TRIAL_WARNING
from macprobe.records.seat import Seat, families
from macprobe.records.settings import Settings
from macprobe.sandbox import how_to_mend, sandbox_problem
from macprobe.seats.agents import Workplace, agent_problem
from macprobe.seats.backends import Backends
from macprobe.seats.keys import require_key
from macprobe.store.workspace import Workspace

if TYPE_CHECKING:
    from macprobe.engine.project import Project

PATIENCE_SECONDS = 45


class Conversations(ExitStack):
    """With each full-size seat that passed its checkup. Inside `with`, they can be priced and then held."""

    def __init__(self, project: "Project", checkups: Sequence[Checkup]) -> None:
        super().__init__()
        broken = {checkup.seat for checkup in checkups if checkup.status == "broken"}
        seats = {} if None in broken else project.settings().seats  # no dive could start without git or settings
        self.seats = [name for name, seat in seats.items() if not seat.trial and name not in broken]
        self._project = project

    def __enter__(self) -> Self:
        project = self._project
        opened = proving(project.workspace, self.seats, project.backends, lambda event: project.on_event(event))
        self._proving = self.enter_context(opened)
        return self

    async def quote(self) -> str:
        return await self._proving.quote()

    async def hold(self) -> list[Checkup]:
        return list(map(of_proof, await self._proving.run()))


async def examine(workspace: Workspace, backends: Backends) -> list[Checkup]:
    """Each seat is sent a few tokens, and nothing of the workspace."""
    try:
        settings = workspace.settings()
    except MacprobeError as error:
        return [*await asyncio.to_thread(_machine, Settings()), Checkup("settings", "broken", str(error))]
    seats = asyncio.gather(*(_seat(seat, backends) for seat in settings.seats.values()))
    machine = await asyncio.to_thread(_machine, settings)
    return [*machine, *await _tests(workspace, settings), _panel(settings), *await seats]


async def _tests(workspace: Workspace, settings: Settings) -> list[Checkup]:
    if sandbox_problem():
        return []
    if not settings.live_checks:
        return [Checkup("tests", "note", "None is run, because live_checks is off.")]
    try:
        tried = await try_runners(workspace.root, settings)
    except MacprobeError as error:
        return [Checkup("tests", "note", f"They could not be tried: {error}")]
    none = Checkup("tests", "note", "No Python, Node, Go or Rust project is tracked here. Seats can still run scripts.")
    return [Checkup("tests", "ok" if each.starts else "note", each.finding) for each in tried] or [none]


def _machine(settings: Settings) -> list[Checkup]:
    git = shutil.which("git") and subprocess.run(["git", "version"], capture_output=True, text=True, check=False).stdout
    browser = find_browser(settings.browser)
    return [
        Checkup("git", "ok", git.strip()) if git else Checkup("git", "broken", "It is not on PATH. Install git."),
        Checkup("browser", "ok" if browser else "note", browser or f"None for crawling sites yet. {HOW_TO_GET_ONE}"),
        _sandbox(),
        Checkup("debug log", "ok", f"Attach it to a bug report: {log_file()}"),
    ]


def _sandbox() -> Checkup:
    if not (problem := sandbox_problem()):
        return Checkup("sandbox", "ok", "It starts.")
    advice, commands = how_to_mend()
    return Checkup("sandbox", "note", f"{problem} {advice}".strip(), commands=commands, public=advice)


def _panel(settings: Settings) -> Checkup:
    labs = families(seat.panelist for seat in settings.seats.values())
    if len(labs) < 2:
        return Checkup("panel", "note", "Fewer than two known families. Add a seat from another lab.")
    return Checkup("panel", "ok", f"Families: {', '.join(labs)}.")


async def _seat(seat: Seat, backends: Backends) -> Checkup:
    public = public_seat(seat, listed=False)
    checkup = partial(Checkup, f"seat {seat.name}", seat=seat.name, public=public)
    if seat.trial:
        return checkup("note", worded(f"One of the {TRIAL_WARNING}.", Remedy("set_up")), public="a trial model")
    try:
        if seat.runs:
            require_key(seat)
            problem = agent_problem(seat)
            return checkup("broken" if problem else "ok", problem or "Its program is there.")
        public = public_seat(seat, listed=bool((await backends.gateway.facts(seat.model)).context_tokens))
        abilities = await backends.abilities(seat)
        quiet = Job(seat.name, lambda _: None)
        reply = await backends.complete(seat, probe(seat, PATIENCE_SECONDS), Workplace(None, ()), quiet)
    except MacprobeError as error:
        return checkup("broken", str(error), public=", ".join([public, *public_error(error)]))
    call = billed(reply, seat, abilities, "doctor")
    notes = {
        f"It was answered by {call.answered}.": call.substituted,
        "Its price is unknown; set input_price and output_price.": abilities.prices is None,
        "Its family is unknown; set family.": seat.lab == UNKNOWN_FAMILY,
        f"It retires on {abilities.retires}; choose a newer model.": _soon(abilities.retires),
    }
    said = [note for note, applies in notes.items() if applies]
    finding = " ".join([f"{seat.model} answered in {call.seconds:.1f} s.", *said])
    return checkup("note" if said else "ok", finding, public=public)


def _soon(day: str | None) -> bool:
    return day is not None and day <= date.fromordinal(date.today().toordinal() + 60).isoformat()
