"""Who sits: the proposal, and its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

from macprobe.errors import BadInput, Remedy
from macprobe.method.retro.staffing import Ranked, diverse_first, rank, weights_from
from macprobe.records.brief import Brief
from macprobe.records.past import PastDive
from macprobe.records.seat import Seat
from macprobe.records.settings import Settings


@dataclass(frozen=True)
class Candidate:
    seat: Seat
    sits: bool
    reason: str


def propose_panel(
    settings: Settings, brief: Brief, past: Sequence[PastDive], named: Sequence[str] = ()
) -> list[Candidate]:
    """Every seat in the settings, those who would sit first."""
    if strangers := [name for name in named if name not in settings.seats]:
        raise BadInput(f'The settings have no seat "{strangers[0]}". They have: {", ".join(settings.seats)}.')
    named = named or brief.seats
    weights = weights_from(past)
    ranked = diverse_first(rank(settings.reviewers, weights, brief.kind, "yield"))
    ranked += [Ranked(seat, "it is the clerk") for seat in settings.seats.values() if seat not in settings.reviewers]
    chosen = named or [seat.name for seat, _ in ranked][: settings.panel_size if settings.seat else 0]
    candidates = [
        Candidate(seat, seat.name in chosen, "you named it" if seat.name in named else reason)
        for seat, reason in ranked
    ]
    return sorted(candidates, key=lambda candidate: not candidate.sits)


def require_panel(settings: Settings, named: Sequence[str]) -> None:
    """With no seats in the settings there are only the trial ones, which sit where they are named."""
    if not (settings.seat or named):
        raise BadInput("There is no panel yet.", Remedy("choose_panel"))
