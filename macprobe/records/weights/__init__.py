"""Who has been sharp, fruitful and fast at which kind of work. docs/deciding.md gives the outline."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from typing import Literal, NamedTuple

from macprobe.records.showing import Showing
from macprobe.records.text import counted
from macprobe.records.weights.ledger import Ledger, Measure
from macprobe.records.weights.tally import Tally

Aim = Literal["yield", "sharpness", "speed"]


class Figure(NamedTuple):
    value: float
    spread: float
    """One standard deviation."""


class Weight(NamedTuple):
    sharpness: Figure
    """From 0 to 1."""
    finds: Figure
    """Its yield: findings that hold, per dive."""
    seconds: Figure | None
    cost: Figure | None
    dives: int
    """Of any kind."""
    enough: frozenset[Aim] = frozenset()
    """The figures that rest on enough evidence to mean something."""


class Prior(NamedTuple):
    measure: Measure
    start: float
    """What is assumed of a field with no record."""
    strength: float
    """How much evidence it takes to move a model halfway from the field: statements for sharpness, dives for yield."""


SHARPNESS, YIELD = Prior("sharpness", 0.5, 8), Prior("yield", 1, 2)
BORROWED = 3
"""The most that other kinds of work can weigh, in priors."""
RATING = 0.25
"""What one rating weighs, in priors."""
PATIENCE = 6
"""Dives on the bench for each standard deviation of benefit of the doubt."""
NOISE_SECONDS, HANDOVER_SECONDS = 2, 30
ENOUGH_DIVES = 3
TOO_LITTLE = "too little evidence"
_MEASURES: dict[Aim, Measure] = {"yield": "yield", "sharpness": "sharpness", "speed": "seconds"}


class Weights:
    def __init__(self, showings: Iterable[Showing]) -> None:
        self._ledger = Ledger(list(showings))
        self._earlier: dict[int, Weights] = {}

    def of(self, model: str, kind: str) -> Weight:
        return Weight(
            self._capped(Weights._sharpness, model, kind),
            self._capped(Weights._finds, model, kind),
            self._measured("seconds", model, kind),
            self._measured("cost", model, kind),
            self._ledger.dives[model],
            frozenset(aim for aim in _MEASURES if self._is_enough(model, aim)),
        )

    def order(self, models: Sequence[str], kind: str, aim: Aim) -> list[str]:
        """The best first, with a chance for the untried. Equals keep their order."""
        if aim == "speed":
            return _quickest_first({model: self._wait(model, kind) for model in models})
        standing = self._promise if aim == "yield" else self._trust
        return sorted(models, key=lambda model: -round(standing(model, kind), 9))

    def reason(self, model: str, kind: str, aim: Aim) -> str:
        """A short clause, such as "finds 2.1 ± 0.6 a dive, over 4 dives"."""
        weight = self.of(model, kind)
        if not weight.dives:
            return "untried"
        record, marked = f"over {counted(weight.dives, 'dive')}", ", marked fast" * (self._pace(model, kind) > 0.1)
        due = ", due another turn" * (aim == "yield" and self._ledger.away(model) >= PATIENCE)
        if aim not in weight.enough:
            rating = self._ledger.tally("rating", model, kind, BORROWED).mean
            rated = f", rated {'up' if rating > 0 else 'down'}" if rating else ""
            return f"{TOO_LITTLE}{marked if aim == 'speed' else rated}{due}"
        if aim == "sharpness":
            return f"right {weight.sharpness.value:.0%} ± {weight.sharpness.spread:.0%}, {record}"
        if aim == "speed" and weight.seconds:
            return f"takes {weight.seconds.value:.0f} s{marked}, {record}"
        return f"finds {weight.finds.value:.1f} ± {weight.finds.spread:.1f} a dive, {record}{due}"

    def _is_enough(self, model: str, aim: Aim) -> bool:
        return self._ledger.dives_with(_MEASURES[aim], model) >= ENOUGH_DIVES

    def _capped(self, figure: Callable[["Weights", str, str], Figure], model: str, kind: str) -> Figure:
        """A rising field, a rating or fading could each lift a model whose claims were all killed."""
        moments, now = self._ledger.slump(model), figure(self, model, kind)
        self._earlier |= {ago: Weights(self._ledger.as_of(ago)) for ago in moments - self._earlier.keys()}
        return now._replace(value=min([now.value, *(figure(self._earlier[ago], model, kind).value for ago in moments)]))

    def _sharpness(self, model: str, kind: str, *, by_record: bool = True) -> Figure:
        tally = self._shrunk(SHARPNESS, model, kind, by_record)
        tally = self._rated(SHARPNESS, model, kind, tally, swing=min(tally.mean, 1 - tally.mean))
        return Figure(tally.mean, sqrt(tally.mean * (1 - tally.mean) / (tally.weight + 1)))

    def _finds(self, model: str, kind: str, *, by_record: bool = True) -> Figure:
        tally = self._shrunk(YIELD, model, kind, by_record)
        tally = self._rated(YIELD, model, kind, tally, swing=tally.mean)
        # Counts vary about as much as their mean, and a poor start is no reason to be surer.
        return Figure(tally.mean, sqrt(max(tally.mean, self._field(YIELD, kind)) / tally.weight))

    def _trust(self, model: str, kind: str) -> float:
        """With too little evidence a model stands with the field, and only the operator's ratings move it."""
        if self._is_enough(model, "sharpness"):
            return self._capped(Weights._sharpness, model, kind).value
        return self._sharpness(model, kind, by_record=False).value

    def _promise(self, model: str, kind: str) -> float:
        """Only a Tier 1 seat earns a record, so this is where doubt is worth a turn."""
        enough = self._is_enough(model, "yield")
        finds = self._capped(Weights._finds, model, kind) if enough else self._finds(model, kind, by_record=False)
        return finds.value + finds.spread * self._ledger.away(model) / PATIENCE

    def _field(self, prior: Prior, kind: str) -> float:
        everyone = self._ledger.tally(prior.measure, None, kind, BORROWED * prior.strength)
        return everyone.plus(prior.strength, prior.start).mean

    def _shrunk(self, prior: Prior, model: str, kind: str, by_record: bool) -> Tally:
        own = self._ledger.tally(prior.measure, model, kind, BORROWED * prior.strength) if by_record else Tally()
        return own.plus(prior.strength, self._field(prior, kind))

    def _rated(self, prior: Prior, model: str, kind: str, record: Tally, swing: float) -> Tally:
        """A rating of 3 says "as its record has it", and 1 or 5 says `swing` below or above that."""
        ratings = self._ledger.tally("rating", model, kind, BORROWED)
        return record.plus(RATING * prior.strength * ratings.weight, record.mean + swing * ratings.mean)

    def _measured(self, measure: Measure, model: str, kind: str) -> Figure | None:
        """Not shrunk, or a free model would show a price. A lone measurement is taken to be good to a half."""
        tally = self._ledger.tally(measure, model, kind, 1)
        if not tally.weight:
            return None
        return Figure(tally.mean, sqrt(tally.variance / (tally.weight + 1) + (tally.mean / (tally.weight + 1)) ** 2))

    def _pace(self, model: str, kind: str) -> float:
        """Towards 1 if it is always marked fast, and towards -1 if it always fails."""
        return self._ledger.tally("pace", model, kind, BORROWED).plus(1, 0).mean

    def _wait(self, model: str, kind: str) -> float:
        """The fixed handover lets a mark count even where the measured times are tiny or missing."""
        field = self._ledger.tally("seconds", None, kind, 1).mean
        own = self._ledger.tally("seconds", model, kind, 1) if self._is_enough(model, "speed") else Tally()
        seconds = own.plus(0.5, field).mean
        return (seconds + HANDOVER_SECONDS) / 2 ** self._pace(model, kind)


def _quickest_first(waits: dict[str, float]) -> list[str]:
    """Those within noise of the quickest that remains keep their order."""
    order: list[str] = []
    while waiting := [model for model in waits if model not in order]:
        quickest = min(waits[model] for model in waiting)
        order += [model for model in waiting if waits[model] <= quickest + NOISE_SECONDS]
    return order
