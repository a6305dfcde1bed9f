"""Proposing a first panel: on request, and before a dive that has none."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.engine.first_panel import Proposal


@verb()
@click.option("--user/--workspace", default=True, help="Save it for every repository, the default, or for this one.")
@click.option("--yes", is_flag=True, help="Agree to the proposal without being asked.")
def init(invocation: Invocation, user: bool, yes: bool) -> None:
    """Propose a panel from your coding agents, API keys and servers, and save it if you agree."""
    named, invocation.config = invocation.config, None  # it is to be written, and cannot be read yet
    setup = invocation.project.setup
    path = named or (setup.user_file() if user else setup.file())
    proposal = _propose(invocation, path)
    agreed = yes or (invocation.interactive and click.confirm(f"Save this panel in {path}?", err=True))
    if agreed:
        proposal.write()
    seats = [seat.panelist.model_dump() for seat in proposal.settings.seat]
    clerk = proposal.clerk and proposal.clerk.name
    invocation.print(
        {"file": str(path), "written": agreed, "seats": seats, "clerk": clerk, "notes": proposal.notes},
        lambda: f"Wrote {path}. Now try: macprobe review" if agreed else "Nothing written. To agree, add --yes.",
    )


def offer_panel(invocation: Invocation) -> None:
    """To someone at a terminal who has no seats."""
    if not (invocation.interactive and invocation.project.setup.is_needed()):
        return
    path = invocation.project.setup.user_file()
    try:
        proposal = _propose(invocation, path)
    except BadInput as error:
        invocation.note(str(error), "caution")
        return
    if click.confirm("You have no panel yet. Save this one for all your repositories?", err=True):
        proposal.write()
        invocation.note(f"Wrote {path}.")


def _propose(invocation: Invocation, path: Path) -> "Proposal":
    from macprobe.engine.first_panel import first_panel
    from macprobe.views.terminal.proposal import proposal_page

    proposal = invocation.perform(first_panel(invocation.project, invocation.path(path)))
    invocation.stderr.print(proposal_page(proposal.settings, proposal.clerk, proposal.prices, proposal.notes))
    return proposal
