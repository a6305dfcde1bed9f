"""Rechecking a dive at HEAD, from Home or from any of its screens."""

from contextlib import suppress

from textual.app import App

from macprobe.engine import Dive
from macprobe.records.outcomes import offered_outcomes
from macprobe.records.text import counted
from macprobe.tui.asking import Dismissed, say, trusting
from macprobe.tui.dialogs import Read
from macprobe.tui.keys import keyed
from macprobe.views.terminal.recheck import recheck_page


async def recheck(app: App[object], dive: Dive) -> None:
    async def trusted() -> None:
        dive.require_trusted_checks()

    with suppress(Dismissed):  # the citations can still be looked up
        await trusting(app, trusted)
    say(app, "Rechecking at HEAD. No model is called.")
    found = await dive.recheck()
    offered = offered_outcomes(dive.state, dive.state.retro)
    advice = [keyed(f"{counted(len(offered), 'outcome')} for the retro, where {{retro.accept}} accepts.")]
    app.clear_notifications()
    app.push_screen(Read("Recheck", recheck_page(dive.state, found, advice if offered else [])))
