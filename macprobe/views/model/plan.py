"""What a plan shows."""

from collections.abc import Mapping
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.map.row import Row
from macprobe.records.map.wording import exclusion
from macprobe.records.plan import Plan, Point, WorkItem, waves
from macprobe.records.problems import Placement, placements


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
    dissent: tuple[Point, ...]
    accepted: tuple[Point, ...]
    """Problems that stand and get no work. Each standing says who accepted it, and why."""
    avoided: tuple[Point, ...]
    """Problems only of options that were not chosen."""
    unverified: tuple[Point, ...]
    """Problems in the work that one seat reported, and that nobody has borne out."""
    unapproved: bool
    """A seat drafted the steps, and the Integrator has not approved them."""

    @classmethod
    def of(cls, state: DiveState, plan: Plan) -> "PlanView":
        items = state.items_of(plan)
        work = [item for item in items if item.status != "dropped"]
        placed = [each for each in placements(state, items) if not each.row.context.cause]
        return cls(
            plan.decision,
            plan.decided,
            plan.basis,
            plan.reviewed,
            consequences=state.amendment.consequences if state.amendment else "",
            thin=state.thin,
            work=work,
            waves=waves(work),
            sections=dict(plan.sections()),
            dissent=plan.dissent,
            accepted=tuple(_point(each.row, _acceptance(state, each)) for each in placed if each.place == "accepted"),
            avoided=tuple(_point(each.row, _only_with(each.row)) for each in placed if each.place == "avoided"),
            unverified=tuple(
                _point(each.row, f"only {each.row.standing[0].seat} says so")
                for each in placed
                if each.place == "work" and _is_lone(each.row)
            ),
            unapproved=state.steps_await_approval,
        )

    def placing(self, item: WorkItem) -> Placing:
        number = next(number for number, wave in enumerate(self.waves) if item in wave)
        earlier = [other for wave in self.waves[:number] for other in wave]
        before = [other for other in earlier if item.waits_for(other)]
        return Placing(number + 1, [other for other in self.waves[number] if other != item], before)


def _point(row: Row, standing: str) -> Point:
    return Point(row=row.id, text=row.text, title=row.label, standing=standing, blocking=row.blocking)


def _acceptance(state: DiveState, placed: Placement) -> str:
    row, item = placed.row, placed.item
    if row.overrule and row.bucket == "out":
        return f"parked by {row.overrule.by}: {row.overrule.why}"
    if item:
        return f"{item.id} dropped by {item.dropped_by or state.integrator}: {item.dropped_why or 'no reason given'}"
    return f"{state.integrator} put it out of scope, with {exclusion(state, row)}"


def _only_with(row: Row) -> str:
    return f"only with {' or '.join(row.options)}"


def _is_lone(row: Row) -> bool:
    return row.reports == "problem" and not (row.held or row.contested) and len({p.seat for p in row.standing}) == 1
