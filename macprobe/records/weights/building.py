"""Whose patches pass, and how soon. The constants are choices, and were not tuned or measured."""

from collections.abc import Sequence
from typing import NamedTuple

from macprobe.records.build import Built
from macprobe.records.text import counted
from macprobe.records.weights.tally import Tally

HALF_LIFE_BUILDS = 40
STRENGTH = 3
"""How many builds it takes to move a model halfway from the field, and to be ranked by its record at all."""
NOISE = 0.05


class BuilderWeight(NamedTuple):
    model: str
    builds: int
    passed: int
    chance: float
    """That its next patch passes."""
    seconds: float
    attempts: float

    @property
    def enough(self) -> bool:
        return self.builds >= STRENGTH

    @property
    def reason(self) -> str:
        record = f"passed {self.passed} of {counted(self.builds, 'build')}, taking {self.seconds:.0f} s each"
        return record if self.enough else f"{record}, which is too little evidence"


class BuilderWeights:
    def __init__(self, oldest_first: Sequence[Built]) -> None:
        """A patch that neither a check nor an auditor judged says nothing of its builder."""
        judged = [built for built in oldest_first if built.trials or built.audit or not built.accepted]
        faded = [(0.5 ** (ago / HALF_LIFE_BUILDS), built) for ago, built in enumerate(reversed(judged))]
        self._field = Tally.of([(fade, built.accepted) for fade, built in faded]).plus(STRENGTH, 0.5).mean
        models = sorted({built.model for built in judged})
        self.by_model = {model: self._weight([each for each in faded if each[1].model == model]) for model in models}

    def order(self, models: Sequence[str]) -> list[str]:
        """The likeliest to pass first, and the quickest of those within noise of it. Equals keep their order."""
        known = {model: weight for model, weight in self.by_model.items() if weight.enough}
        chances = {model: known[model].chance if model in known else self._field for model in models}
        order = []
        while chances:
            close = [model for model, chance in chances.items() if chance >= max(chances.values()) - NOISE]
            order.append(min(close, key=lambda model: known[model].seconds if model in known else float("inf")))
            del chances[order[-1]]
        return order

    def reason(self, model: str) -> str:
        return self.by_model[model].reason if model in self.by_model else "untried as a builder"

    def _weight(self, own: Sequence[tuple[float, Built]]) -> BuilderWeight:
        return BuilderWeight(
            model=own[0][1].model,
            builds=len(own),
            passed=sum(built.accepted for _, built in own),
            chance=Tally.of([(fade, built.accepted) for fade, built in own]).plus(STRENGTH, self._field).mean,
            seconds=Tally.of([(fade, built.seconds) for fade, built in own]).mean,
            attempts=Tally.of([(fade, built.attempts) for fade, built in own]).mean,
        )
