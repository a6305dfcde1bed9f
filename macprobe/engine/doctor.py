"""Checking what a dive depends on, and saying how to mend each part."""

import asyncio
import shutil
import subprocess
from datetime import date
from functools import partial
from typing import Literal, NamedTuple

from macprobe.asking.bill import billed
from macprobe.asking.preflight import probe
from macprobe.engine.debug_log import log_file
from macprobe.errors import MacprobeError, Remedy, worded
from macprobe.evidence.site.browser import HOW_TO_GET_ONE, find_browser
from macprobe.method.readiness import try_runners
from macprobe.records.events import Job
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.headline import TRIAL_WARNING
from macprobe.records.seat import Seat, families
from macprobe.records.settings import Settings
from macprobe.sandbox import sandbox_problem
from macprobe.seats.agents import Workplace, agent_problem
from macprobe.seats.backends import Backends
from macprobe.store.workspace import Workspace

PATIENCE_SECONDS = 45


class Checkup(NamedTuple):
    part: str
    status: Literal["ok", "note", "broken"]
    finding: str
    seat: str | None = None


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
    browser, no_sandbox = find_browser(settings.browser), sandbox_problem()
    return [
        Checkup("git", "ok", git.strip()) if git else Checkup("git", "broken", "It is not on PATH. Install git."),
        Checkup("browser", "ok" if browser else "note", browser or f"None for crawling sites yet. {HOW_TO_GET_ONE}"),
        Checkup("sandbox", "note" if no_sandbox else "ok", no_sandbox or "It starts."),
        Checkup("debug log", "ok", f"Attach it to a bug report: {log_file()}"),
    ]


def _panel(settings: Settings) -> Checkup:
    labs = families(seat.panelist for seat in settings.seats.values())
    if len(labs) < 2:
        return Checkup("panel", "note", "Fewer than two known families. Add a seat from another lab.")
    return Checkup("panel", "ok", f"Families: {', '.join(labs)}.")


async def _seat(seat: Seat, backends: Backends) -> Checkup:
    checkup = partial(Checkup, f"seat {seat.name}", seat=seat.name)
    if seat.trial:
        return checkup("note", worded(f"One of the {TRIAL_WARNING}.", Remedy("set_up")))
    if seat.runs:
        problem = agent_problem(seat)
        return checkup("broken" if problem else "ok", problem or "Its program is there. It was not run.")
    try:
        abilities = await backends.abilities(seat)
        quiet = Job(seat.name, lambda _: None)
        reply = await backends.complete(seat, probe(seat, PATIENCE_SECONDS), Workplace(None, ()), quiet)
    except MacprobeError as error:
        return checkup("broken", str(error))
    call = billed(reply, seat, abilities, "doctor")
    notes = {
        f"It was answered by {call.answered}.": call.substituted,
        "Its price is unknown; set input_price and output_price.": abilities.prices is None,
        "Its family is unknown; set family.": seat.lab == UNKNOWN_FAMILY,
        f"It retires on {abilities.retires}; choose a newer model.": _soon(abilities.retires),
    }
    said = [note for note, applies in notes.items() if applies]
    return checkup("note" if said else "ok", " ".join([f"{seat.model} answered in {call.seconds:.1f} s.", *said]))


def _soon(day: str | None) -> bool:
    return day is not None and day <= date.fromordinal(date.today().toordinal() + 60).isoformat()
