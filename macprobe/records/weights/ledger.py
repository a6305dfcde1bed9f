"""Showings, faded by age and added up by measure, model and kind of work."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import takewhile
from typing import Literal

from macprobe.records.showing import Showing
from macprobe.records.weights.scoring import appraise, tells_of_yield, tested_claims
from macprobe.records.weights.tally import Observation, Tally

Measure = Literal["sharpness", "yield", "rating", "seconds", "cost", "pace"]
Faded = tuple[float, Showing]
Evidence = dict[tuple[Measure, str], set[str]]
"""By measure and model, the dives that told of it."""

HALF_LIFE_DIVES, HALF_LIFE = 40, timedelta(days=365)
FORGOTTEN = 0.001
SPARE_DISSENTS = 2
LONGEST_SLUMP = 20


class Ledger:
    def __init__(self, showings: Sequence[Showing]) -> None:
        newest_first = sorted(showings, key=lambda showing: (showing.when, showing.dive), reverse=True)
        self._newer = {dive: count for count, dive in enumerate(dict.fromkeys(each.dive for each in newest_first))}
        self._away = {showing.model: self._newer[showing.dive] for showing in reversed(newest_first)}
        self.dives = Counter(model for model, _ in {(showing.model, showing.dive) for showing in showings})
        self._newest_first = newest_first
        self._tallies, self._evidence = _tallies(list(self._faded(newest_first)))

    def dives_with(self, measure: Measure, model: str) -> int:
        """How many told anything of this measure."""
        return len(self._evidence[measure, model])

    def slump(self, model: str) -> set[int]:
        """The moments, in dives ago, before and after each dive since its tested claims began to be all killed."""
        own = [(self._newer[each.dive], tested_claims(each)) for each in self._newest_first if each.model == model]
        since = list(takewhile(lambda each: not any(each[1]), own[:LONGEST_SLUMP]))
        began = max((ago for ago, tested in since if tested), default=-1)
        return {moment for ago, _ in since if ago <= began for moment in (ago, ago + 1)} - {0}

    def as_of(self, dives_ago: int) -> list[Showing]:
        return [each for each in self._newest_first if self._newer[each.dive] >= dives_ago]

    def away(self, model: str) -> int:
        """How many dives have had a retro since it last sat."""
        return self._away.get(model, len(self._newer))

    def tally(self, measure: Measure, model: str | None, kind: str, borrow: float) -> Tally:
        """With up to `borrow` of weight from other kinds of work. No model means the whole field."""
        cells = [(of, tally) for (by, of), tally in self._tallies[measure].items() if model in (None, by)]
        here = Tally.joined(tally for of, tally in cells if of == kind)
        return here.borrowing(Tally.joined(tally for of, tally in cells if of != kind), borrow)

    def _faded(self, newest_first: Sequence[Showing]) -> Iterator[Faded]:
        """Age is counted back from the newest dive, so today's date changes nothing."""
        for showing in newest_first:
            age = self._newer[showing.dive] / HALF_LIFE_DIVES + (newest_first[0].when - showing.when) / HALF_LIFE
            if (fade := 0.5**age) < FORGOTTEN:
                return
            yield fade, showing


def _tallies(faded: Sequence[Faded]) -> tuple[dict[Measure, dict[tuple[str, str], Tally]], Evidence]:
    judged = {showing.dive for _, showing in faded if any(map(tells_of_yield, showing.scored))}
    credits = _dissent_credits(faded)
    seen: dict[tuple[Measure, str, str], list[Observation]] = defaultdict(list)
    evidence: Evidence = defaultdict(set)
    for fade, showing in faded:
        for measure, weight, value in _observed(showing, showing.dive in judged, credits.get(showing.model, 1)):
            seen[measure, showing.model, showing.kind].append((fade * weight, value))
            if weight:
                evidence[measure, showing.model].add(showing.dive)
    tallies: dict[Measure, dict[tuple[str, str], Tally]] = defaultdict(dict)
    for (measure, model, kind), observations in seen.items():
        tallies[measure][model, kind] = Tally.of(observations)
    return tallies, evidence


def _observed(showing: Showing, judged: bool, dissent_credit: float) -> Iterator[tuple[Measure, float, float]]:
    sharpness, found = appraise(showing, dissent_credit)
    for weight, value in sharpness:
        yield "sharpness", weight, value
    # Until some finding of a dive has an outcome, having found nothing that held says nothing.
    if judged or showing.failed:
        yield "yield", 1, found
    if showing.rating is not None:
        yield "rating", 1, (showing.rating - 3) / 2
    if showing.seconds is not None:
        yield "seconds", 1, showing.seconds
    if showing.cost is not None:
        yield "cost", 1, showing.cost
    yield "pace", 1, showing.fast - showing.failed


def _dissent_credits(faded: Sequence[Faded]) -> dict[str, float]:
    """Losing a checked dissent is free, so a seat that mostly loses them cannot keep its lucky wins."""
    checked = defaultdict(list)
    for fade, showing in faded:
        for statement in showing.scored:
            if statement.forced_a_check:
                checked[showing.model].append((fade, statement.held))
    return {model: _kept(Tally.of(dissents)) for model, dissents in checked.items()}


def _kept(dissents: Tally) -> float:
    won, lost = dissents.total, dissents.weight - dissents.total
    return max(0, 1 - max(0, lost - SPARE_DISSENTS) / won) if won else 0
