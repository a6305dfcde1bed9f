"""Choosing a ballot, an advocate or a debate, with its cost in view."""

from rich.text import Text
from textual.dom import DOMNode

from macprobe.errors import BadInput
from macprobe.records.text import plain
from macprobe.tui.asking import ask
from macprobe.tui.dialogs import Choose
from macprobe.tui.screens.cost import price_and_run
from macprobe.tui.visit import Visit


async def stress(node: DOMNode, visit: Visit) -> str:
    """Returns what came of it."""
    steps = {step.name: step for step in visit.dive.step.challenges()}
    choices = {
        name: Text.assemble(
            (f"{step.label:10}", "bold" if step.calls else "muted"),
            (step.advice, "caution" if step.proposed else "muted"),
        )
        for name, step in steps.items()
    }
    first = next((name for name, step in steps.items() if step.proposed), None)
    about = "Each is a labelled appendix. Packets and blind stances never change."
    step = steps[await ask(node, Choose("Stress the map", choices, about, first))]
    if not step.calls:
        raise BadInput(step.advice)
    earlier = list(visit.jobs.values())
    await price_and_run(node, visit, step, f"Hold the {step.name}?", step.advice)
    results = (f"{job}: {view.result}" for job, view in visit.jobs.items() if all(view is not old for old in earlier))
    return plain("\n".join(results))
