"""The settings that can be changed from the console: the first panel, and a dive's budget."""

from textual.dom import DOMNode

from macprobe.engine import Dive, DiveOptions, Project
from macprobe.engine.first_panel import first_panel
from macprobe.records.call import total_cost
from macprobe.tui.asking import ask, say
from macprobe.tui.dialogs import Agree, Write
from macprobe.views.terminal.proposal import proposal_page


async def set_up_panel(node: DOMNode, project: Project) -> None:
    proposal = await first_panel(project)
    page = proposal_page(proposal.settings, proposal.clerk, proposal.prices, proposal.notes)
    await ask(node, Agree("Save this panel for all your repositories?", page))
    proposal.write()
    say(node, f"Wrote {proposal.path}.")


async def ask_for_budget(node: DOMNode, dive: Dive) -> None:
    budget = dive.state.budget
    dollars = await ask(node, Write("The most that this dive may spend, in dollars", value=f"{budget.dollars:g}"))
    tokens = None
    if total_cost(dive.state.calls) is None:
        tokens = await ask(node, Write("The most tokens of unknown price", value=f"{budget.tokens:,}"))
    dive.allow(DiveOptions(dollars.removeprefix("$"), tokens and tokens.replace(",", "")))
