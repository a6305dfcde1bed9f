"""Reviewing a change in one line."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.diving import with_options
from macprobe.cli.first_panel import offer_panel
from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb

if TYPE_CHECKING:
    from macprobe.engine import Dive, DiveOptions
    from macprobe.records.review import ReviewRequest


@verb()
@click.argument("revisions", metavar="[RANGE]", required=False)
@with_options
def review(invocation: Invocation, revisions: str | None, options: "DiveOptions") -> None:
    """Review this branch, the uncommitted work, or a range of commits."""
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
    invocation.perform(dive.advance("map"), dive)
    return dive


def _show(invocation: Invocation, dive: "Dive") -> None:
    invocation.print_dive(dive)


COMMANDS = (review,)
