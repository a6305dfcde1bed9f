"""Reviewing a change in one line."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.diving import open_console, with_options
from macprobe.cli.first_panel import offer_panel
from macprobe.cli.invocation import Invocation
from macprobe.cli.terminal import print_document
from macprobe.cli.verb import verb

if TYPE_CHECKING:
    from macprobe.engine import Dive, DiveOptions
    from macprobe.records.review import ReviewRequest


@verb()
@click.argument("revisions", metavar="[RANGE]", required=False)
@with_options
def review(invocation: Invocation, revisions: str | None, options: "DiveOptions") -> None:
    """Review this branch with its uncommitted work, or a range, another branch or one commit."""
    from macprobe.records.review import ReviewRequest

    request = ReviewRequest(range=revisions)
    dive = _run(invocation, request, options)
    _show(invocation, dive)


def _run(invocation: Invocation, request: "ReviewRequest", options: "DiveOptions") -> "Dive":
    if not options.seats:
        setup = invocation.project.setup.for_review(request)
        if setup.is_needed():
            offer_panel(invocation)
        setup.require_panel()
    dive = invocation.project.review(request, options)
    invocation.perform(_advance(invocation, dive), dive)
    return dive


async def _advance(invocation: Invocation, dive: "Dive") -> None:
    change = dive.state.review
    assert change
    end = f"{change.head[:7]} and the uncommitted work" if change.uncommitted else change.head[:7]
    invocation.note(f"Reviewing {change.subject}: from {change.base[:7]} to {end}.", "bold")
    invocation.project.warm()
    await dive.advance("map")


def _show(invocation: Invocation, dive: "Dive") -> None:
    if invocation.interactive:
        return open_console(invocation, dive=dive)
    if invocation.as_json:
        return invocation.print_dive(dive)
    invocation.project.write_views()
    print_document(dive.export.document("summary").text().rstrip("\n") + "\n")
    return invocation.note(f"For every finding: macprobe show {dive.state.id}", "muted")


COMMANDS = (review,)
