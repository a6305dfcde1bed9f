"""Who builds an item, and who audits it."""

from macprobe.asking.run import Run
from macprobe.errors import BadInput
from macprobe.method.retro.staffing import Ranked, builders
from macprobe.method.tier2.auditor import auditor_for
from macprobe.method.tier2.routing import Router
from macprobe.records.plan import WorkItem
from macprobe.records.seat import Seat
from macprobe.seats.agents import agent_problem
from macprobe.seats.keys import has_key

_HOW = 'Add a [[seat]] with an agent, such as agent = "claude-code", or with a command.'


def builder_for(run: Run, item: WorkItem, named: str | None = None) -> Ranked:
    """The seat that was named, else the item's owner if it can edit files, else the one with the best record."""
    if named and not run.seat(named).runs:
        raise BadInput(f'Seat "{named}" is a model with no tools to edit files, so it cannot build. {_HOW}')
    able = [seat for seat in run.workspace.settings(run.dive).seats.values() if seat.runs]
    if not able:
        raise BadInput(f"{run.workspace.settings_file(run.dive)}: no seat can build. {_HOW}")
    if named or any(seat.name == item.owner for seat in able):
        return Ranked(run.seat(named or item.owner), "you chose it" if named else "it owns the item")
    return min(builders(run.workspace, able), key=lambda each: not has_key(each.seat) or bool(agent_problem(each.seat)))


def auditor_of(run: Run, builder: Seat) -> Seat | None:
    return auditor_for(run, Router(run.workspace, run.dive).seats, builder.name, ())
