"""A proposed first panel: who sits, where evidence would go, and what each costs."""

from collections.abc import Mapping, Sequence

from rich.console import Group
from rich.text import Text

from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.seat import Seat, families
from macprobe.records.settings import Settings
from macprobe.records.text import plain
from macprobe.views.terminal.layout import BLANK, hanging, stack

Prices = tuple[float, float] | None
ONE_FAMILY = (
    "No second family is known, so the seats get conflicting lenses. They will look in different places but share "
    "blind spots, so their agreement counts for little. Another lab's agent or key would mend that."
)


def proposal_page(settings: Settings, clerk: Seat | None, prices: Mapping[str, Prices], notes: Sequence[str]) -> Group:
    sitting = settings.reviewers[: settings.panel_size]
    seats = hanging(
        (Text(seat.name, "accent.bold"), _about(seat, prices.get(seat.name), sits=seat in sitting, clerk=seat == clerk))
        for seat in settings.seat
    )
    alike = len(families(seat.panelist for seat in sitting)) < 2
    limits = f"A dive stops at ${settings.budget:g}, or {settings.token_budget:,} tokens of unknown price."
    return stack(
        [
            seats,
            BLANK,
            Text(ONE_FAMILY, "caution") if alike else None,
            *(Text(plain(note), "caution") for note in notes),
            Text(f"{limits} No key is stored.", "muted"),
        ]
    )


def _about(seat: Seat, prices: Prices, *, sits: bool, clerk: bool) -> Text:
    jobs = " and ".join(["reviewer"] * sits + ["clerk"] * clerk) or "specialist"
    key = f", with ${seat.key_variable}" if seat.key_variable else ""
    place = f"{seat.lab}'s service" if seat.agent and seat.lab != UNKNOWN_FAMILY else seat.destination
    return Text.assemble(
        f"{seat.label} ({seat.lab}), {jobs}\n",
        (f"Evidence goes to {place}{key}. {_cost(seat, prices)}", "muted"),
    )


def _cost(seat: Seat, prices: Prices) -> str:
    if seat.agent:
        return "Billed to its login."
    if seat.ollama:
        return "Free."
    return f"${prices[0] * 1e6:g} in, ${prices[1] * 1e6:g} out per million tokens." if prices else "Price unknown."
