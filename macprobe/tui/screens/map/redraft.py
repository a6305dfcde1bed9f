"""Asking again a clerk that failed."""

from macprobe.errors import BadInput
from macprobe.records.text import plain
from macprobe.tui.visit import Visit


async def redraft(visit: Visit) -> str:
    """Returns what came of it."""
    if not visit.dive.state.clerk_failure:
        raise BadInput("No clerk has failed, so there is nothing to draft again.")
    if not visit.dive.panel.clerk():
        raise BadInput("There is no clerk now. Name one with `clerk` in the settings.")
    if visit.busy:
        raise BadInput("Wait for the work that is running.")
    await visit.draft()
    return plain(visit.jobs["map"].result or "")
