"""The verb that checks the machine and the seats."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BadInput, SeatFailed

if TYPE_CHECKING:
    from macprobe.engine.checkups import Checkup


@verb(calls_models=True)
@click.option(
    "--converse/--no-converse",
    default=None,
    help="Pay for a short conversation with each seat, or do not. The default is to ask, and off a terminal not to.",
)
def doctor(invocation: Invocation, converse: bool | None) -> None:
    """Check git, the browser, the sandbox, this project's tests and each seat, and say how to mend them."""
    from macprobe.cli import tables
    from macprobe.engine.checkups import bug_report

    checkups = invocation.perform(invocation.project.examine())
    if not invocation.as_json:
        invocation.print(None, lambda: tables.checkups(checkups))
    talks = [] if converse is False else _conversations(invocation, checkups, agreed=bool(converse))
    everything = [*checkups, *talks]
    invocation.print([each._asdict() for each in everything], lambda: tables.ending(talks, bug_report(everything)))
    if broken := [checkup for checkup in everything if checkup.status == "broken"]:
        kind = SeatFailed if all(checkup.seat for checkup in broken) else BadInput
        raise kind(f"Mend: {', '.join(checkup.part for checkup in broken)}.")


def _conversations(invocation: Invocation, checkups: "list[Checkup]", *, agreed: bool) -> "list[Checkup]":
    from macprobe.engine.doctor import Conversations

    conversations = Conversations(invocation.project, checkups)
    if not conversations.seats:
        return []
    with conversations:
        invocation.note(f"\n{invocation.perform(conversations.quote())}")
        if agreed or (invocation.interactive and click.confirm("Hold them?", err=True)):
            return invocation.perform(conversations.hold())
    invocation.note("None was held. To hold them: macprobe doctor --converse")
    return []
