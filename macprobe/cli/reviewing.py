"""Reviewing a change in one line."""

import sys
from typing import TYPE_CHECKING

import click

from macprobe.cli.diving import open_console, with_options
from macprobe.cli.first_panel import offer_panel
from macprobe.cli.invocation import Invocation
from macprobe.cli.posting import post_review, pull_asked_for
from macprobe.cli.searching import tell_precedents
from macprobe.cli.terminal import print_document
from macprobe.cli.verb import verb
from macprobe.errors import BudgetReached, SeatFailed

if TYPE_CHECKING:
    from macprobe.engine import Dive, DiveOptions
    from macprobe.records.fail_on import FailOn
    from macprobe.records.review import ReviewRequest


@verb(calls_models=True)
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option(
    "--fail-on",
    type=click.Choice(["blocker", "major"]),
    help="Exit with 5 if a problem of this weight stands, and with 3 if the review is incomplete.",
)
@click.option("--written-by", metavar="FAMILY", help="The family of the model that wrote the change.")
@click.option("--pr", type=click.IntRange(min=1), metavar="NUMBER", help="Review this pull request, through gh.")
@click.option("--post", is_flag=True, help="Comment on the pull request, which is this branch's without --pr.")
@click.option("--yes", is_flag=True, help="Post without a preview, and without being asked.")
@with_options
def review(
    invocation: Invocation,
    revisions: str | None,
    fail_on: "FailOn | None",
    written_by: str | None,
    pr: int | None,
    post: bool,
    yes: bool,
    options: "DiveOptions",
) -> None:
    """Review this branch with its uncommitted work, or a range, another branch or one commit."""
    from macprobe.records.review import ReviewRequest

    pull = pull_asked_for(invocation, pr, post=post, revisions=revisions)
    request = pull.request(written_by) if pull else ReviewRequest(range=revisions, author_family=written_by)
    dive = _run(invocation, request, options, gated=bool(fail_on))
    if pull and post:
        _print(invocation, dive, posted=post_review(invocation, dive, pull, yes=yes))
    elif invocation.interactive and not fail_on:  # a hook must not wait for a key
        return open_console(invocation, dive=dive, stage="map" if dive.state.draft else None)
    else:
        _print(invocation, dive)
    _tell_precedents(invocation, dive)
    if fail_on:
        _leave_by_the_gate(invocation, dive, fail_on)
    return None


def _tell_precedents(invocation: Invocation, dive: "Dive") -> None:
    from macprobe.engine.finding import precedents_of

    tell_precedents(invocation, precedents_of(dive))


def _run(invocation: Invocation, request: "ReviewRequest", options: "DiveOptions", *, gated: bool) -> "Dive":
    if not options.seats:
        setup = invocation.project.setup.for_review(request)
        if setup.is_needed():
            offer_panel(invocation)
        setup.require_panel()
    dive = invocation.project.review(request, options)
    invocation.perform(_advance(invocation, dive, gated=gated), dive)
    return dive


async def _advance(invocation: Invocation, dive: "Dive", *, gated: bool) -> None:
    """With a gate, a failed seat or a spent budget is for the gate to weigh."""
    change = dive.state.review
    assert change
    if dive.state.launched:
        invocation.note(f"{change.subject} has not changed since {dive.state.id}, so this is that review.", "bold")
    else:
        invocation.note(f"Reviewing {change.subject}: {change.span}.", "bold")
        invocation.project.warm()
    if invocation.interactive and not gated:  # the console will take the summary's place
        await dive.advance("freeze")
        _tell_precedents(invocation, dive)
    try:
        await dive.advance("map")
    except (SeatFailed, BudgetReached) as error:
        if not gated:
            raise
        invocation.note(str(error), "caution")


def _leave_by_the_gate(invocation: Invocation, dive: "Dive", fail_on: "FailOn") -> None:
    from macprobe.records.fail_on import gate_result

    result = gate_result(dive.state, fail_on)
    invocation.note(result.line, "bad" if result.exit_status else "bold")
    if result.exit_status:
        sys.exit(result.exit_status)


def _print(invocation: Invocation, dive: "Dive", **more: object) -> None:
    if invocation.as_json or not dive.state.draft:
        return invocation.print_dive(dive, **more)
    invocation.project.write_views()
    print_document(dive.export.document("summary").text().rstrip("\n") + "\n")
    return invocation.note(f"For every finding: macprobe show {dive.state.id}", "muted")
