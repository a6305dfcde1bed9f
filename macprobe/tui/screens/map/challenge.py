"""Choosing a ballot, an advocate, a debate or a specialist, with its cost in view."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rich.text import Text
from textual.app import App

from macprobe.engine import Untrusted
from macprobe.engine.steps import Step
from macprobe.errors import BadInput, MacprobeError
from macprobe.records.map.row import Row
from macprobe.records.text import counted, plain
from macprobe.tui.asking import ask, say
from macprobe.tui.remedies import explained
from macprobe.tui.screens.map.questions import subject
from macprobe.tui.screens.map.weighing import Alternative, Weigh
from macprobe.tui.visit import Visit


async def challenge(app: App[Any], visit: Visit, rows: Sequence[Row]) -> str:
    """Challenges the rows or, given none, the whole map. Returns what came of it."""
    if visit.busy:
        raise BadInput("Wait for the work that is running.")
    offered = visit.dive.step.challenges([row.id for row in rows])
    say(app, "Estimating the cost…")
    costs = await visit.doing(priced(offered))
    steps = {step.name: step for step, _ in costs}
    choices = {step.name: _alternative(step, cost) for step, cost in costs}
    app.clear_notifications()
    title = "Challenge it how?" if rows else "Challenge the whole map how?"
    about = subject(rows) if rows else "Each is a labelled appendix. Packets and blind stances never change."
    first = next((name for name, step in steps.items() if step.proposed and step.calls), None)
    name, _ = await ask(app, Weigh(title, about, choices, first, does="run it", why=False))
    if not steps[name].calls:
        raise BadInput(steps[name].advice)
    earlier = list(visit.jobs.values())
    await visit.run(steps[name])
    results = (f"{job}: {view.result}" for job, view in visit.jobs.items() if all(view is not old for old in earlier))
    return plain("\n".join(results))


async def priced(steps: Sequence[Step]) -> list[tuple[Step, str]]:
    return [await _with_cost(step) for step in steps]


async def _with_cost(step: Step) -> tuple[Step, str]:
    """A step that cannot be priced cannot run, and must not take the others with it."""
    try:
        return step, await step.quote()
    except Untrusted:
        raise
    except MacprobeError as error:
        return replace(step, calls=(), advice=explained(error)), ""


def _alternative(step: Step, cost: str) -> Alternative:
    if not step.calls:
        return Alternative(Text(step.label, "muted"), Text("cannot run ", "muted"), Text(plain(step.advice), "muted"))
    label = Text.assemble((f"{step.label:12}", "bold"), ("proposed" * step.proposed, "good"))
    detail = Text.assemble(plain(step.advice), "\n", (plain(f"{cost}."), "caution"))
    return Alternative(label, Text(f"{counted(len(step.calls), 'question')} ", "muted"), detail)
