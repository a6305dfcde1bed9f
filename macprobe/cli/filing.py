"""The verb that files an answer written elsewhere."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.engine import Review
    from macprobe.records.brief import Brief

_SEAL, _QUIT = "seal", "quit"


@verb("file")
@click.argument("dive")
@click.argument("packet", type=FILE)
@click.option("--seat", required=True, metavar="NAME", help="The name to file it under.")
@click.option("--blind", is_flag=True, help="Its author had seen no other packet.")
@click.option("--saw-others", is_flag=True, help="Its author had. It will never count toward Agree.")
@click.option("--model", help="The model that wrote it, if one did.")
@click.option("--family", help="That model's lab, where its name does not tell.")
@click.option("--lens", help="The point of view that its author was given, if any.")
@click.option("--choice", metavar="OPTION", help="What the prose chooses: an option's id, other words, or unsure.")
@click.option("--side", "sides", multiple=True, metavar="CRUX=SIDE", help="Its side on a crux, as in x1=against.")
@click.option("--blocker", "blockers", multiple=True, metavar="CLAIM", help="A claim that is a blocker, such as c2.")
@click.option("--not-blocker", "not_blockers", multiple=True, metavar="CLAIM", help="A claim that is not one.")
@click.option("--dry-run", is_flag=True, help="Show how it is read, and seal nothing.")
@click.option("--yes", is_flag=True, help="Seal prose without being asked.")
def file_packet(
    invocation: Invocation,
    dive: str,
    packet: Path,
    seat: str,
    blind: bool,
    saw_others: bool,
    model: str | None,
    family: str | None,
    lens: str | None,
    dry_run: bool,
    yes: bool,
    **corrections: Any,
) -> None:
    """File an answer that was written elsewhere, as JSON or as prose."""
    from macprobe.records.seat import outsider
    from macprobe.views.terminal.review import review_page

    if blind == saw_others:
        raise BadInput("Say whether its author had seen other packets, with either --blind or --saw-others.")
    opened, author = invocation.dive(dive), outsider(seat, model, family, lens)
    brief = opened.state.brief
    review = opened.read_review(invocation.path(packet), **corrections)
    if dry_run:
        return invocation.print({"reading": review.report()}, lambda: review_page(review, brief, every_claim=True))
    if review.original is not None and invocation.interactive and not yes:
        review = _confirmed(invocation, review, brief)
    elif review.original is not None and not invocation.as_json:
        invocation.stderr.print(review_page(review, brief))
    invocation.perform(opened.file(review, author, blind=blind), opened)
    return invocation.print_dive(opened, reading=review.report())


def _confirmed(invocation: Invocation, review: "Review", brief: "Brief") -> "Review":
    from macprobe.views.terminal.review import corrections_hint, review_page

    shown = None
    while True:
        if review is not shown:
            invocation.stderr.print(
                review_page(review, brief, every_claim=shown is None), corrections_hint(review, brief)
            )
            shown = review
        answer = click.prompt("Seal it, or correct it", default=_SEAL, err=True).strip()
        if answer.lower() in (_SEAL, "y", "yes"):
            return review
        if answer.lower() in (_QUIT, "q", "n", "no"):
            raise BadInput("Nothing was filed.")
        try:
            review = review.as_typed(answer, brief)
        except BadInput as error:
            invocation.stderr.print(str(error), style="bad")
