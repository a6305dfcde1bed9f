"""The settings that can be changed from the console: the first panel, and a dive's budget."""

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine import Dive, DiveOptions, Project
from macprobe.records.call import total_cost
from macprobe.tui.asking import ask, say
from macprobe.tui.dialogs import Agree, Write
from macprobe.views.terminal.layout import BLANK, listing, stack


async def set_up_panel(node: DOMNode, project: Project) -> None:
    proposal = project.setup.propose()
    path, settings = proposal.path, proposal.settings
    table = listing("Model", "Sent to", "Key")
    for seat in settings.seat:
        table.add_row(Text(seat.model), Text(seat.destination), Text(f"${seat.key_variable}"))
    terms = Text(f"{settings.panel_size} sit at a time, within ${settings.budget:g} a dive. No key is stored.", "muted")
    await ask(node, Agree(f"Write {path.name} with these seats?", stack([table, BLANK, terms])))
    proposal.write()
    say(node, f"Wrote {path}.")


async def ask_for_budget(node: DOMNode, dive: Dive) -> None:
    budget = dive.state.budget
    dollars = await ask(node, Write("The most that this dive may spend, in dollars", value=f"{budget.dollars:g}"))
    tokens = None
    if total_cost(dive.state.calls) is None:
        tokens = await ask(node, Write("The most tokens of unknown price", value=f"{budget.tokens:,}"))
    dive.allow(DiveOptions(dollars.removeprefix("$"), tokens and tokens.replace(",", "")))
