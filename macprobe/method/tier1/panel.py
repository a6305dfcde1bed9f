"""Who sits: the proposal, its reasons, and the settings proposed to a newcomer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from macprobe.errors import BadInput
from macprobe.method.retro.staffing import Ranked, diverse_first, rank, weights_from
from macprobe.records.brief import Brief
from macprobe.records.dive import DiveState
from macprobe.records.family import family_of
from macprobe.records.seat import USUAL_PANEL, Seat
from macprobe.records.settings import Budget, Settings
from macprobe.records.vendors import VENDORS


@dataclass(frozen=True)
class Candidate:
    seat: Seat
    sits: bool
    reason: str


def propose_panel(
    settings: Settings, brief: Brief, past: Sequence[DiveState], named: Sequence[str] = ()
) -> list[Candidate]:
    """Every seat in the settings, those who would sit first."""
    if strangers := [name for name in named if name not in settings.seats]:
        raise BadInput(f'The settings have no seat "{strangers[0]}". They have: {", ".join(settings.seats)}.')
    named = named or brief.seats
    weights = weights_from(past)
    ranked = diverse_first(rank(settings.reviewers, weights, brief.kind, "yield"))
    ranked += [Ranked(seat, "it is the clerk") for seat in settings.seats.values() if seat not in settings.reviewers]
    chosen = named or [seat.name for seat, _ in ranked][: settings.panel_size]
    candidates = [
        Candidate(seat, seat.name in chosen, "you named it" if seat.name in named else reason)
        for seat, reason in ranked
    ]
    return sorted(candidates, key=lambda candidate: not candidate.sits)


def propose_settings() -> Settings:
    """A seat for each lab that a key in the environment reaches. Nothing is sent until the operator agrees."""
    seats: dict[str, Seat] = {}
    for provider, vendor in VENDORS.items():
        if vendor.key_variable and os.environ.get(vendor.key_variable):
            for model in vendor.models:
                name = model.rpartition("/")[2].partition("-")[0]
                seats.setdefault(family_of(model), Seat(name=name, model=f"{provider}/{model}"))
    if not seats:
        names = ", ".join(vendor.key_variable for vendor in VENDORS.values() if vendor.key_variable)
        raise BadInput(f"No API key is set. Set some of {names}, or write seats for your own servers in macprobe.toml.")
    return Settings(panel=USUAL_PANEL, budget=Budget().dollars, seat=tuple(seats.values()))
