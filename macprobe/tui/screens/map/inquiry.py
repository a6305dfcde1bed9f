"""Putting the operator's own question about a row, with its cost in view."""

from typing import Any

from rich.text import Text
from textual.app import App

from macprobe.errors import BadInput
from macprobe.records.map.row import Row
from macprobe.records.text import plain
from macprobe.tui.asking import ask
from macprobe.tui.dialogs import Write
from macprobe.tui.screens.map.challenge import priced
from macprobe.tui.screens.map.questions import subject
from macprobe.tui.screens.map.weighing import Alternative, Weigh
from macprobe.tui.visit import Visit

_ALL = "all seats"  # no seat's name has a space


async def inquire(app: App[Any], visit: Visit, row: Row) -> None:
    if visit.busy:
        raise BadInput("Wait for the work that is running.")
    make = visit.dive.step
    question = await ask(app, Write("Ask about this row", subject([row])))
    steps = {_ALL: make.ask(row.id, question)} | {seat: make.ask(row.id, question, seat) for seat in make.askable()}
    offers = dict(zip(steps, await visit.doing(priced(list(steps.values()))), strict=True))
    choices = {
        name: Alternative(
            Text(name, "bold" if step.calls else "muted"),
            Text(f"{', '.join(step.calls)} " * (name == _ALL), "muted"),
            Text.assemble(plain(step.advice), (plain(f"\n{cost}.") * bool(step.calls), "caution")),
        )
        for name, (step, cost) in offers.items()
    }
    name, _ = await ask(app, Weigh("Ask whom?", question, choices, _ALL, does="ask", why=False))
    step, _ = offers[name]
    if not step.calls:
        raise BadInput(step.advice)
    await visit.run(step)
