"""Starting a dive with nobody at the keyboard."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Group

from macprobe.cli.first_panel import offer_panel
from macprobe.cli.invocation import Invocation
from macprobe.cli.searching import reading_the_dives, tell_precedents
from macprobe.engine import Dive, DiveOptions
from macprobe.engine.briefs import Preview
from macprobe.engine.dive import Until
from macprobe.engine.finding import precedents_of_brief
from macprobe.records.brief import Brief
from macprobe.views.json import report
from macprobe.views.terminal.launch import clerk_line, panel_table, what_is_sent
from macprobe.views.terminal.layout import BLANK
from macprobe.views.terminal.links import links_line
from macprobe.views.terminal.redactions import redactions_line, redactions_table

if TYPE_CHECKING:
    from macprobe.engine import Estimate

LESSONS_SHOWN = 4
REDACTIONS_SHOWN = 20


def start(invocation: Invocation, brief: Path | Brief, until: Until, options: DiveOptions) -> None:
    preview = _preview(invocation, brief, options, seated=until != "freeze")
    if until != "freeze":
        preview.require_keys()
        invocation.stderr.print(panel_table(preview.candidates, {}))
        invocation.note(f"Clerk: {clerk_line(preview.clerk)}", "muted")
    dive = invocation.project.start(brief, options)
    invocation.perform(_advance(invocation, dive, until), dive)
    invocation.print_dive(dive)


def dry_run(invocation: Invocation, brief: Path | Brief, options: DiveOptions) -> None:
    preview = _preview(invocation, brief, options, seated=True)
    seats, clerk = preview.seats, preview.clerk

    async def price(dive: Dive) -> tuple[dict[str, "Estimate"], str]:
        await dive.advance("freeze")
        return {seat.name: await dive.panel.estimate(seat) for seat in seats}, redactions_line(await dive.redactions())

    with invocation.project.rehearse(brief, options) as dive:
        estimates, secrets = invocation.perform(price(dive), dive)
        settings = dive.settings()
    panel = [
        seat.panelist.model_dump() | {"status": "proposed", "error": None, "estimate": asdict(estimates[seat.name])}
        for seat in seats
    ]
    invocation.print(
        report(dive.state) | {"dive": None, "seats": panel, "clerk": clerk and clerk.panelist.model_dump()},
        lambda: Group(
            panel_table(preview.candidates, estimates),
            BLANK,
            what_is_sent(dive.state, settings, seats, estimates, secrets),
        ),
    )


async def _advance(invocation: Invocation, dive: Dive, until: Until) -> None:
    if until != "freeze":
        invocation.project.warm()
    await dive.advance("freeze")
    if dive.state.freeze and (links := links_line(dive.state.freeze)):
        invocation.note(links, "caution")
    if until != "freeze":
        return await dive.advance(until)
    redactions = await dive.redactions()
    invocation.note(f"Secrets: {redactions_line(redactions)}")
    if redactions.found:
        invocation.stderr.print(redactions_table(redactions, REDACTIONS_SHOWN))
    return None


def _preview(invocation: Invocation, source: Path | Brief, options: DiveOptions, *, seated: bool) -> Preview:
    """Say what the console would have shown while the brief was written."""
    briefs = invocation.project.briefs_under(options)
    brief, place = (source, "") if isinstance(source, Brief) else (briefs.read(source), f"{source}: ")
    if seated and not (options.seats or brief.seats or options.rules_commit):
        offer_panel(invocation)
        invocation.project.setup.require_panel()
    for doubt in brief.doubts():
        invocation.note(invocation.as_typed(place) + doubt, "caution")
    with reading_the_dives(invocation):
        decided = precedents_of_brief(invocation.project, brief)
    told = [each._replace(sent=each.sent or each.lesson.id in options.lessons) for each in decided]
    tell_precedents(invocation, told)
    for lesson in [each for each in briefs.lessons(brief) if each not in [it.lesson for it in told]][:LESSONS_SHOWN]:
        if lesson.id not in options.lessons:
            offer = f"{lesson.what}: {lesson.text} (not sent; --accept {lesson.id} adds it to the {lesson.becomes})"
            invocation.note(offer, "muted")
    return briefs.preview(brief, options.seats)
