"""No step is taken before its cost has been seen."""

from collections.abc import Sequence

from rich.text import Text
from textual.dom import DOMNode

from macprobe.asking.estimate import quote
from macprobe.tui.asking import Dismissed, ask, say
from macprobe.tui.dialogs import Agree
from macprobe.tui.visit import Visit


async def agree_to_cost(node: DOMNode, visit: Visit, question: str, about: str, calls: Sequence[str]) -> None:
    if visit.busy:  # the key was pressed twice
        raise Dismissed
    if calls:
        app = node.app
        say(app, "Estimating the cost…")
        cost = await visit.doing(quote(visit.run, calls))
        app.clear_notifications()
        await ask(app, Agree(question, Text(f"{about}\n{cost}.")))
