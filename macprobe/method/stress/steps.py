"""The three ways to stress a map, by name."""

from macprobe.asking.run import Run
from macprobe.method.stress.advocate import Advocate
from macprobe.method.stress.ballot import Ballot
from macprobe.method.stress.debate import Debate
from macprobe.method.stress.hearing import Challenge
from macprobe.records.map.appendix import Stress


def stress_steps(run: Run) -> dict[Stress, Challenge]:
    return {"ballot": Ballot(run), "advocate": Advocate(run), "debate": Debate(run)}
