"""What a plan shows."""

from collections.abc import Mapping
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.plan import Plan, Point, WorkItem, waves


class Placing(NamedTuple):
    wave: int
    beside: list[WorkItem]
    before: list[WorkItem]
    """What must be done first."""


class PlanView(NamedTuple):
    decision: str
    decided: bool
    basis: str
    reviewed: bool
    consequences: str
    thin: bool
    work: list[WorkItem]
    waves: list[list[WorkItem]]
    sections: Mapping[str, tuple[Point, ...]]
    """Dissent, Open risks, Settled and Parked."""

    @classmethod
    def of(cls, state: DiveState, plan: Plan) -> "PlanView":
        return cls(
            plan.decision,
            plan.decided,
            plan.basis,
            plan.reviewed,
            consequences=state.amendment.consequences if state.amendment else "",
            thin=state.thin,
            work=state.work,
            waves=waves(state.work),
            sections=dict(plan.sections()),
        )

    def placing(self, item: WorkItem) -> Placing:
        number = next(number for number, wave in enumerate(self.waves) if item in wave)
        earlier = [other for wave in self.waves[:number] for other in wave]
        before = [other for other in earlier if item.shared_path(other) or (other.first and not item.first)]
        return Placing(number + 1, [other for other in self.waves[number] if other != item], before)
