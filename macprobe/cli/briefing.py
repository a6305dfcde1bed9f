"""The verb that writes a brief, from a sentence or a design document."""

import os
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BudgetReached, MacprobeError, SeatFailed

if TYPE_CHECKING:
    from macprobe.engine.brief_writing import BriefWriting


@verb()
@click.argument("start", metavar="SENTENCE | FILE | -")
@click.option("--draft", is_flag=True, help="Have a seat draft options, cruxes, anti-brief and evidence.")
@click.option("--check", is_flag=True, help="Have a seat point out lines that read two ways or say two things.")
@click.option("--accept", is_flag=True, help="Take every suggestion. A brief's file is kept, and a new one written.")
@click.option("--not", "anti_brief", multiple=True, metavar="TEXT", help="What it is not about.")
@click.option("--show-conclusion", is_flag=True, help="Let reviewers read the ADR or RFC itself.")
@click.option("--seat", metavar="NAME", help="Who helps. By default, the clerk or the first capable seat.")
@click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend.")
@click.option("--token-budget", type=click.IntRange(min=1), metavar="N", help="The most tokens of unknown price.")
@click.option("--dry-run", is_flag=True, help="Show the brief, and what help would send and cost. Keep nothing.")
def brief(
    invocation: Invocation,
    start: str,
    draft: bool,
    check: bool,
    accept: bool,
    anti_brief: tuple[str, ...],
    show_conclusion: bool,
    seat: str | None,
    budget: float | None,
    token_budget: int | None,
    dry_run: bool,
) -> None:
    """Write a brief from a sentence, an ADR or an RFC, or check one's wording."""
    from macprobe.engine import DiveOptions
    from macprobe.engine.brief_writing import BriefWriting

    options = DiveOptions(budget, token_budget, seats=(seat,) if seat else ())
    writing = BriefWriting(
        invocation.project, _origin(invocation, start), anti_brief, options, withhold=not show_conclusion
    )
    failure: MacprobeError | None = None
    try:
        if draft or check:
            invocation.perform(_help(invocation, writing, draft, check, accept, dry_run))
    except (SeatFailed, BudgetReached) as error:  # the brief is written all the same
        failure = error
    _print(invocation, writing, None if dry_run else writing.save(), failure)
    if failure:
        raise failure


def _origin(invocation: Invocation, start: str) -> Path | str | bytes:
    """A single word is taken for a file, so that a misspelt name does not become a question."""
    if start == "-":
        return sys.stdin.buffer.read()
    is_file = len(start.split()) == 1 or os.path.isfile(start)  # noqa: PTH113 - a long sentence makes Path raise
    return invocation.path(Path(start)) if is_file else start


async def _help(
    invocation: Invocation, writing: "BriefWriting", draft: bool, check: bool, accept: bool, dry_run: bool
) -> None:
    from macprobe.views.terminal.assistant import facts_table

    steps = [(writing.to_draft, accept or writing.is_new)] * draft + [(writing.to_check, accept)] * check
    for prepare, accepting in steps:
        if dry_run and writing.offers and not (writing.brief.options or writing.brief.cruxes):
            return invocation.note("The check can be priced once there is a draft.", "muted")
        offer = await prepare()
        invocation.note(offer.request.label, "bold")
        invocation.stderr.print(facts_table(offer.terms))
        if not dry_run:
            await writing.take(offer, accept=accepting)
    return None


def _print(invocation: Invocation, writing: "BriefWriting", path: Path | None, failure: MacprobeError | None) -> None:
    from rich.console import Group, RenderableType
    from rich.text import Text

    from macprobe.views.terminal.assistant import reading_table, suggestion_table
    from macprobe.views.terminal.layout import BLANK, heading

    def page() -> RenderableType:
        parts: list[RenderableType] = [Text(writing.markdown)] if writing.is_new or writing.accepted else []
        if source:
            parts += [heading("How it was read"), reading_table(source, withhold=writing.withhold), BLANK]
        if writing.pending:
            parts += [heading("Suggested; --accept takes them"), *map(suggestion_table, writing.pending), BLANK]
        if path:
            name = shlex.quote(os.path.relpath(path))
            first = "Read it over" if writing.brief.anti_brief else "Add an anti-brief line"
            parts.append(Text(f"{first}, then run: macprobe dive {name}", "bold"))
            offer = f"A seat can help: macprobe brief {name} --draft --check. Add --dry-run for the cost."
            parts += [] if writing.offers else [Text(offer, "muted")]
        return Group(*parts)

    source = writing.source
    offers = [
        {"seat": each.seat.name, "to": each.seat.destination, "sends": each.request.sends} | asdict(each.estimate)
        for each in writing.offers
    ]
    data = {
        "file": path and str(path),
        "brief": writing.brief.model_dump(mode="json"),
        "headings": source and source.proposal.headings,
        "offers": offers,
        "accepted": [each.model_dump() for each in writing.accepted],
        "suggested": [each.model_dump() for each in writing.pending],
        "calls": [call.model_dump() for call in writing.calls],
        "error": failure and str(failure),
    }
    invocation.print(data, page)
