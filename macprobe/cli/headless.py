"""Running stages with nobody at the keyboard."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from rich.console import Group
from rich.text import Text

from macprobe.asking.clerks import clerk_for
from macprobe.asking.estimate import Estimate, estimate
from macprobe.asking.run import Run
from macprobe.cli.progress import ProgressDisplay
from macprobe.cli.reading import print_dive
from macprobe.cli.verb import Invocation
from macprobe.engine.advance import Until, advance, announce
from macprobe.errors import BudgetReached, SeatFailed
from macprobe.evidence.survey import Survey
from macprobe.method.brief.lessons import lessons_for
from macprobe.method.brief.opening import dive_from_file, read_brief
from macprobe.method.brief.options import DiveOptions
from macprobe.method.freeze import freeze, freeze_new
from macprobe.method.tier1.panel import Candidate, propose_panel
from macprobe.modes.harden.rounds import harden, late_calls, round_calls
from macprobe.records.seat import Seat
from macprobe.seats.backends import Backends
from macprobe.seats.keys import require_key
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep
from macprobe.views.json import report
from macprobe.views.terminal.launch import clerk_line, panel_table, what_is_sent
from macprobe.views.terminal.layout import BLANK
from macprobe.views.terminal.links import links_line
from macprobe.views.terminal.redactions import redactions_line, redactions_table

T = TypeVar("T")
LESSONS_SHOWN = 4
REDACTIONS_SHOWN = 20


def perform(invocation: Invocation, dive: DiveFolder, work: Callable[[Run], Awaitable[T]]) -> T:
    """A dive that stops on a failed seat or its budget is still printed, as far as it got."""

    async def working(run: Run) -> T:
        return await work(run)

    try:
        with closing(Backends()) as backends, ProgressDisplay(invocation.stderr) as display:
            return asyncio.run(working(Run(invocation.workspace, dive, backends, display.on_event)))
    except (SeatFailed, BudgetReached):
        print_dive(invocation, dive)
        raise


def start(invocation: Invocation, brief_file: Path, until: Until, terms: DiveOptions) -> None:
    candidates = _preview(invocation, brief_file, terms)
    if until != "freeze":
        for candidate in (candidate for candidate in candidates if candidate.sits):
            require_key(candidate.seat)
        invocation.stderr.print(panel_table(candidates, {}))
        invocation.stderr.print(Text(f"Clerk: {clerk_line(_clerk(invocation, candidates))}", "muted"), soft_wrap=True)
    dive = dive_from_file(invocation.workspace, brief_file, terms)

    async def work(run: Run) -> None:
        if until != "freeze":
            run.backends.warm()
        await freeze_new(run, brief_file)
        if dive.state.freeze and (links := links_line(dive.state.freeze)):
            invocation.stderr.print(Text(links, "caution"), soft_wrap=True)
        if until == "freeze":
            _say_redactions(invocation, await run.redactions())
        terms.apply(dive)
        await advance(run, until, terms.seats)

    perform(invocation, dive, work)
    print_dive(invocation, dive)


def go_on(invocation: Invocation, dive: DiveFolder, until: Until, terms: DiveOptions) -> None:
    async def work(run: Run) -> None:
        if dive.state.hardening:
            await announce(run, "Each round", [] if dive.state.hardening.finished else round_calls(dive))
            await announce(run, "Your rulings", late_calls(dive))
            return await harden(run)
        await freeze(run)
        terms.apply(dive)
        return await advance(run, until, terms.seats)

    perform(invocation, dive, work)
    print_dive(invocation, dive)


def dry_run(invocation: Invocation, brief_file: Path, terms: DiveOptions) -> None:
    candidates = _preview(invocation, brief_file, terms)
    seats = [candidate.seat for candidate in candidates if candidate.sits]

    async def work(run: Run) -> tuple[dict[str, Estimate], Survey]:
        await freeze_new(run, brief_file)
        return {seat.name: await estimate(run, seat) for seat in seats}, await run.redactions()

    with tempfile.TemporaryDirectory() as scratch:
        dive = dive_from_file(invocation.workspace, brief_file, terms, Path(scratch))
        estimates, redactions = perform(invocation, dive, work)
        upkeep.catch_up()  # before the folder goes
    clerk = _clerk(invocation, candidates)
    panel = [
        seat.panelist.model_dump() | {"status": "proposed", "error": None, "estimate": asdict(estimates[seat.name])}
        for seat in seats
    ]
    invocation.print(
        report(dive.state) | {"dive": None, "seats": panel, "clerk": clerk and clerk.panelist.model_dump()},
        lambda: Group(
            panel_table(candidates, estimates),
            BLANK,
            what_is_sent(dive.state, invocation.workspace.settings(), seats, estimates, redactions_line(redactions)),
        ),
    )


def _say_redactions(invocation: Invocation, redactions: Survey) -> None:
    invocation.stderr.print(Text(f"Secrets: {redactions_line(redactions)}"), soft_wrap=True)
    if redactions.found:
        invocation.stderr.print(redactions_table(redactions, REDACTIONS_SHOWN))


def _clerk(invocation: Invocation, candidates: list[Candidate]) -> Seat | None:
    panel = [candidate.seat.panelist for candidate in candidates if candidate.sits]
    return clerk_for(invocation.workspace.settings(), None, panel)


def _preview(invocation: Invocation, brief_file: Path, terms: DiveOptions) -> list[Candidate]:
    """Say what the console would have shown while the brief was written."""
    brief, past = read_brief(brief_file)[0], invocation.workspace.past()
    for doubt in brief.doubts():
        invocation.stderr.print(Text(f"{brief_file}: {doubt}", "caution"), soft_wrap=True)
    for lesson in lessons_for(invocation.workspace, past, brief)[:LESSONS_SHOWN]:
        if lesson.id not in terms.lessons:
            offer = f"{lesson.what}: {lesson.text} (not sent; --accept {lesson.id} adds it to the {lesson.becomes})"
            invocation.stderr.print(Text(offer, "muted"), soft_wrap=True)
    return propose_panel(invocation.workspace.settings(), brief, past, terms.seats)
