"""The verbs of a follow-up."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.diving import DRY_RUN, UNTIL, open_console, start, with_options
from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput, Remedy

if TYPE_CHECKING:
    from macprobe.engine import DiveOptions
    from macprobe.engine.dive import Until
    from macprobe.records.follow_up.offers import CallKind


@verb("follow-up", calls_models=True)
@click.argument("dive")
@click.argument("evidence", nargs=-1)
@click.option("--rev", metavar="REV", help="A newer commit, or a range such as main...fix. A diff keeps its base.")
@click.option("--brief", type=FILE, help="Ask this brief. If the dive's own was edited, that is the default.")
@UNTIL
@DRY_RUN
@with_options
def follow_up(
    invocation: Invocation,
    dive: str,
    evidence: tuple[str, ...],
    rev: str | None,
    brief: Path | None,
    until: "Until | None",
    dry_run: bool,
    options: "DiveOptions",
) -> None:
    """Ask again, blind, with more EVIDENCE, a newer commit or an edited brief, and compare the maps."""
    from macprobe.records.brief import Brief

    earlier = invocation.dive(dive)
    file = invocation.path(brief) if brief else earlier.follow_up.edited_brief()
    opening = earlier.follow_up.opening([invocation.here.path(each) for each in evidence], rev, file, options)
    diff = opening.brief.evidence.diff if isinstance(opening.brief, Brief) else None
    with_what = f", with {file}" * bool(file) + f", on the diff {diff}" * bool(diff)
    invocation.note(invocation.as_typed(f"Following up {earlier.state.id}{with_what}."), "muted")
    if invocation.interactive and not (until or dry_run):
        return open_console(invocation, brief=opening.brief, options=opening.options)
    return start(invocation, opening.brief, until, dry_run, opening.options)


@verb()
@click.argument("dive")
@click.argument("rows", nargs=-1)
@click.option("--only", type=click.Choice(["ruling", "parking", "sorting"]), help="Take just this kind of call.")
def carry(invocation: Invocation, dive: str, rows: tuple[str, ...], only: "CallKind | None") -> None:
    """In a follow-up, take the earlier dive's calls on ROWS. With none, list what is offered."""
    from macprobe.views.json import report
    from macprobe.views.terminal.follow_up import offers_page

    opened = invocation.dive(dive)
    state = opened.state
    if not state.follows:
        raise BadInput(f"{state.id} follows no dive.", Remedy("follow_up", state.id))
    if rows:
        return invocation.print_done(opened, opened.follow_up.carry(rows, only))
    invocation.perform(opened.step.comparison().run(), opened)
    return invocation.print(report(state), lambda: offers_page(state))
