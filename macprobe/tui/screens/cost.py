"""No step is taken before its cost has been seen."""

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine.steps import Step
from macprobe.tui.asking import Dismissed, ask, say
from macprobe.tui.dialogs import Agree
from macprobe.tui.visit import Visit


async def price_and_run(node: DOMNode, visit: Visit, step: Step, question: str, about: str) -> None:
    """A step that asks no seat anything just runs."""
    if step.calls:
        if visit.busy:  # the key was pressed twice
            raise Dismissed
        app = node.app
        say(app, "Estimating the cost…")
        cost = await visit.doing(step.quote())
        app.clear_notifications()
        await ask(app, Agree(question, Text(f"{about}\n{cost}.")))
    await visit.run(step)
