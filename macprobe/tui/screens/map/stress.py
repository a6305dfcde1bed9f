"""Choosing a ballot, an advocate or a debate, with its cost in view."""

from rich.text import Text
from textual.dom import DOMNode

from macprobe.errors import BadInput
from macprobe.method.stress.steps import stress_steps
from macprobe.records.text import plain
from macprobe.tui.asking import ask
from macprobe.tui.dialogs import Choose
from macprobe.tui.screens.cost import agree_to_cost
from macprobe.tui.visit import Visit


async def stress(node: DOMNode, visit: Visit) -> str:
    """Returns what came of it."""
    steps = {str(name): step for name, step in stress_steps(visit.run).items()}
    advice = {name: step.advice() for name, step in steps.items()}
    choices = {
        name: Text.assemble(
            (f"{name.title():10}", "bold" if steps[name].calls() else "muted"),
            (why, "caution" if proposed else "muted"),
        )
        for name, (proposed, why) in advice.items()
    }
    first = next((name for name, (proposed, _) in advice.items() if proposed), None)
    about = "Each is a labelled appendix. Packets and blind stances never change."
    name = await ask(node, Choose("Stress the map", choices, about, first))
    if not (calls := steps[name].calls()):
        raise BadInput(advice[name][1])
    await agree_to_cost(node, visit, f"Hold the {name}?", advice[name][1], calls)
    earlier = list(visit.jobs.values())
    await visit.doing(steps[name].hold())
    results = (f"{job}: {view.result}" for job, view in visit.jobs.items() if all(view is not old for old in earlier))
    return plain("\n".join(results))
