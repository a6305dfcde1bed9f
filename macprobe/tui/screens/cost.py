"""No step is taken before its cost has been seen."""

import asyncio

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
        cost = await visit.doing(_quote(node, step))
        await ask(node, Agree(question, Text(f"{about}\n{cost}.")))
    await visit.run(step)


async def _quote(node: DOMNode, step: Step) -> str:
    say(node, "Estimating the cost…")
    # A notice is only queued, and a quick quote would clear it before it was there.
    shown = asyncio.Event()
    node.app.call_later(shown.set)
    await shown.wait()
    try:
        return await step.quote()
    finally:
        node.app.clear_notifications()
