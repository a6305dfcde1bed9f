"""From the retros to who is proposed. Family diversity comes before weight."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.outcomes import kind_of, showings
from macprobe.records.past import PastDive
from macprobe.records.seat import Seat
from macprobe.records.showing import Showing
from macprobe.records.weights import Aim, Weight, Weights
from macprobe.records.weights.building import BuilderWeights
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace


class Ranked(NamedTuple):
    seat: Seat
    reason: str


class Standing(NamedTuple):
    kind: str
    model: str
    weight: Weight
    before: Weight | None
    """Before the last retro, if that changed it."""


def weights_from(past: Iterable[PastDive]) -> Weights:
    return Weights(_showings(past))


def rank(seats: Iterable[Seat], weights: Weights, kind: str, aim: Aim) -> list[Ranked]:
    seats, kind = list(seats), kind.strip().casefold()
    order = weights.order(list(dict.fromkeys(seat.label for seat in seats)), kind, aim)
    ordered = sorted(seats, key=lambda seat: order.index(seat.label))
    return [Ranked(seat, weights.reason(seat.label, kind, aim)) for seat in ordered]


def builder_weights(workspace: Workspace) -> BuilderWeights:
    """A build has its outcome at once, so it needs no retro."""
    dives = sorted(workspace.dives_with("has_builds"), key=lambda dive: dive.opened)
    return BuilderWeights([built for dive in dives for built in dive.builds])


def builders(workspace: Workspace, seats: Sequence[Seat]) -> list[Ranked]:
    weights = builder_weights(workspace)
    order = weights.order([seat.label for seat in seats])
    return [Ranked(seat, weights.reason(seat.label)) for seat in sorted(seats, key=lambda it: order.index(it.label))]


def diverse_first(ranked: Sequence[Ranked]) -> list[Ranked]:
    """The best seat of each known family, then the rest."""
    seen, leaders, others = {UNKNOWN_FAMILY}, [], []
    for seat, reason in ranked:
        if seat.lab in seen:
            kinship = "its family is unknown" if seat.lab == UNKNOWN_FAMILY else "its family has a seat"
            others.append(Ranked(seat, f"{reason}; {kinship}"))
        else:
            leaders.append(Ranked(seat, reason))
        seen.add(seat.lab)
    return leaders + others


def standings(workspace: Workspace) -> tuple[list[Standing], DiveState | None]:
    """Every model at every kind of work that it has done, and the dive whose retro came last."""
    past = workspace.past()
    if not (latest := max(past, key=lambda dive: dive.reflected, default=None)):
        return [], None
    last = DiveFolder(workspace.dives / latest.id, "").state
    earlier = showings(last, last.retros[-2][1]) if len(last.retros) > 1 else ()
    every, others = _showings(past), _showings(dive for dive in past if dive is not latest)
    now, then = Weights(every), Weights([*others, *earlier])
    touched = {(kind_of(last), seat.model) for seat in last.panel.values()}
    return [
        Standing(kind, model, now.of(model, kind), then.of(model, kind) if (kind, model) in touched else None)
        for kind, model in sorted({(showing.kind, showing.model) for showing in every})
    ], last


def _showings(past: Iterable[PastDive]) -> list[Showing]:
    return [showing for dive in past for showing in dive.showings]
