"""Who sits, and what is sent where."""

from collections.abc import Mapping, Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text

from macprobe.asking.clerks import clerk_for
from macprobe.asking.estimate import Estimate, total
from macprobe.errors import Remedy, worded
from macprobe.method.tier1.panel import Candidate
from macprobe.records.dive import DiveState
from macprobe.records.headline import TRIAL_WARNING
from macprobe.records.seat import THIS_MACHINE, Seat, families
from macprobe.records.settings import Settings
from macprobe.records.text import counted
from macprobe.views.terminal.layout import hanging, listing, stack
from macprobe.views.terminal.links import links_line


def panel_table(candidates: Sequence[Candidate], estimates: Mapping[str, Estimate]) -> Table:
    table = listing("Seat", "Family", "Model", "Sent to", "Why", *(["Estimate"] if estimates else []))
    for candidate in candidates:
        seat = candidate.seat
        cells = [
            seat.name,
            seat.lab,
            seat.label,
            seat.destination if candidate.sits else "does not sit",
            candidate.reason,
        ]
        cells += [str(estimates.get(seat.name, ""))] if estimates else []
        table.add_row(*map(Text, cells), style="" if candidate.sits else "muted")
    return table


def clerk_line(clerk: Seat | None) -> str:
    if not clerk:
        return "None. You confirm the look-alikes on the map."
    return f"{clerk.name} ({clerk.lab}) at {clerk.destination} gets the claims, with no authors."


def what_is_sent(
    state: DiveState, settings: Settings, seats: Sequence[Seat], estimates: Mapping[str, Estimate], secrets: str
) -> Group:
    clerk = clerk_for(settings, state, [seat.panelist for seat in seats])
    search = settings.search if state.search is None else state.search
    assert state.freeze
    places = dict.fromkeys(seat.destination for seat in (*seats, clerk) if seat)
    labs = families(seat.panelist for seat in seats)
    cost = _total([estimates.get(seat.name) for seat in seats])
    walks = [str(walk) for walk in state.brief.evidence.walks if walk.steps]
    facts = {
        "Sent": f"The brief, and passages from {', '.join(state.freeze.contents())}.",
        "Secrets": secrets,
        **state.freeze.left_out(),
        **({"Links": links} if (links := links_line(state.freeze)) else {}),
        **({"Steps": "\n".join(walks)} if walks else {}),
        "To": "Nothing leaves this machine." if list(places) == [THIS_MACHINE] else ", ".join(places),
        "Blind": f"No seat sees another's packet. {counted(len(labs), 'known family', 'known families')}.",
        "Clerk": clerk_line(clerk),
        "Web": "Seats may search the live web, with words from the evidence." if search else "No search.",
        "Cost": f"{cost} The dive stops before it passes {_limit(state, estimates)}.",
    }
    trial = Text(worded(f"These are {TRIAL_WARNING}.", Remedy("set_up")), "caution")
    lines = hanging((Text(label, "muted"), Text(fact)) for label, fact in facts.items())
    return stack([lines, trial if any(seat.trial for seat in seats) else None])


def _total(estimates: Sequence[Estimate | None]) -> str:
    known = [estimate for estimate in estimates if estimate]
    if len(known) < len(estimates):
        return "Estimating…"
    return f"Tier 1: {total(known)}."


def _limit(state: DiveState, estimates: Mapping[str, Estimate]) -> str:
    unpriced = any(estimate.dollars is None for estimate in estimates.values())
    return f"${state.budget.dollars:g}" + (f", or {state.budget.tokens:,} tokens of unknown price" if unpriced else "")
