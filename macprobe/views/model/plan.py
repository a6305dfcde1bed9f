"""What a plan shows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from macprobe.formats.shell import passing_without
from macprobe.records.answer import answer_of
from macprobe.records.dive import DiveState
from macprobe.records.map.context import choices_of
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import exclusion, side_text
from macprobe.records.plan import Plan, Point, WorkItem, waves
from macprobe.records.problems import Placement, fingerprint, placements, problem_text, problem_title, unsorted
from macprobe.records.text import clip
from macprobe.views.model.comments import with_objections
from macprobe.views.model.patch import BuildView

_BY_CODE = "Code read these steps off the map"


class Placing(NamedTuple):
    wave: int
    beside: list[WorkItem]
    before: list[WorkItem]
    """What must be done first."""


class PlanView(NamedTuple):
    decision: str
    decided: bool
    basis: str
    conditions: tuple[str, ...]
    reviewed: bool
    stale: bool
    consequences: str
    thin: bool
    work: list[WorkItem]
    dropped: list[WorkItem]
    waves: list[list[WorkItem]]
    provenance: str
    """Who wrote the steps, and who approved them."""
    unapproved: bool
    """A seat drafted the steps, and the Integrator has not approved them."""
    sections: Mapping[str, tuple[Point, ...]]
    """Dissent, Open risks, Settled and Parked."""
    dissent: tuple[Point, ...]
    accepted: tuple[Point, ...]
    """Problems that stand and get no work. Each standing says who accepted it, and why."""
    avoided: tuple[Point, ...]
    """Problems only of options that were not chosen."""
    unverified: tuple[Point, ...]
    """Problems in the work that one seat reported, and that nobody has borne out."""
    still_open: tuple[Point, ...]
    """The cruxes that nobody has settled."""
    builds: Mapping[str, BuildView]
    """Each item's latest."""

    @classmethod
    def of(cls, state: DiveState, plan: Plan) -> "PlanView":
        items = state.items_of(plan)
        work = [item for item in items if item.status != "dropped"]
        placed = [each for each in placements(state, items) if not _goes_with_its_cause(state, each.row)]
        placed += _dropped_unsorted(state, items)
        in_work = [each.row for each in placed if each.place == "work"]
        held = {DECISION, *(key for item in items for key in item.rows), *(each.row.id for each in placed)}
        plan_now = plan.model_copy(update={"dissent": with_objections(state, plan.dissent)})
        return cls(
            decision=plan.decision,
            decided=plan.decided,
            basis=plan.basis,
            conditions=tuple(dict.fromkeys(each.text for each in answer_of(state).conditions if plan.decided)),
            reviewed=plan.reviewed,
            stale=state.plan_stale and plan is state.plan,
            consequences=state.amendment.consequences if state.amendment else "",
            thin=state.thin,
            work=work,
            dropped=[item for item in items if item.status == "dropped"],
            waves=waves(work),
            provenance=_provenance(state),
            unapproved=state.steps_await_approval,
            sections=dict(plan_now.sections()),
            dissent=plan_now.dissent,
            accepted=tuple(
                _point(state, each.row, _accepted(state, each)) for each in placed if each.place == "accepted"
            ),
            avoided=tuple(
                _point(state, each.row, _avoided(state, each.row)) for each in placed if each.place == "avoided"
            ),
            unverified=tuple(
                _point(state, row, f"from seat {row.standing[0].seat} alone") for row in in_work if _lone(row)
            ),
            still_open=tuple(point for point in plan.risks if point.blocking and point.row not in held),
            builds={item.id: build for item in work if (build := BuildView.of(state, item.id))},
        )

    @property
    def shows_waves(self) -> bool:
        """Waves mean something only where some work must wait, and most can go side by side."""
        sizes = [size for wave in self.waves if (size := sum(bool(item.paths) for item in wave))]
        return 1 < len(sizes) <= sum(sizes) / 2

    @property
    def lists(self) -> dict[str, tuple[Point, ...]]:
        """What follows the steps, a line for each. Even a thin plan says where every problem went."""
        lists = {"Accepted risks": self.accepted, "Avoided by this decision": self.avoided}
        lists |= {} if self.thin else {"Not verified": self.unverified, "Still open": self.still_open}
        return {title: points for title, points in lists.items() if points}

    def notes_on(self, item: WorkItem) -> list[str]:
        """Only what there is to say of it."""
        waits = [other.id for other in self.work if other.id in item.after]
        notes = {
            f"wave {self.placing(item).wave}": self.shows_waves,
            f"after {', '.join(waits)}": waits,
            f"owner: {item.owner}": item.owner,
            f"started by {item.started_by}": item.status == "started",
            "done": item.status == "done",
            "written for an earlier decision": item.made_for not in ("", self.decision),
        }
        built = [self.builds[item.id].label] if item.id in self.builds else []
        return [note for note, applies in notes.items() if applies] + built

    def placing(self, item: WorkItem) -> Placing:
        number = next(number for number, wave in enumerate(self.waves) if item in wave)
        before = [other for wave in self.waves[:number] for other in wave if item.waits_for(other)]
        return Placing(number + 1, [other for other in self.waves[number] if other != item], before)


def check_in_words(state: DiveState, item: WorkItem) -> str:
    """A claim's check as its seat wrote it, without the shell that turns its text into an exit status."""
    words = item.check
    for check in state.checks:
        told = f"{check.command}\nmust no longer print “{check.shows}”"
        words = words.replace(passing_without(check.command, check.shows), told)
    return words


def _provenance(state: DiveState) -> str:
    draft = state.step_draft
    if not draft:
        return f"{_BY_CODE}. No seat drafted them."
    if draft.discarded_by:
        return f"{_BY_CODE}. {draft.discarded_by} discarded the draft by {draft.seat}."
    if draft.failure:
        return f"{_BY_CODE}, since {draft.seat} gave no draft. {clip(draft.failure, 200)}"
    if draft.fingerprint != fingerprint(state):
        changed = f"The decision or its problems have changed since {draft.seat} drafted steps."
        return changed if state.plan_stale else f"{_BY_CODE}. {changed}"
    return f"Drafted by {draft.seat}, " + (
        f"approved by {draft.approved_by}." if draft.approved_by else "and not approved yet."
    )


def _dropped_unsorted(state: DiveState, items: Sequence[WorkItem]) -> list[Placement]:
    """Dropping the item that sorts them accepts whatever they turn out to be."""
    dropped = {key: item for item in items if item.status == "dropped" for key in item.rows}
    return [Placement(row, "accepted", dropped[row.id]) for row in unsorted(state) if row.id in dropped]


def _goes_with_its_cause(state: DiveState, row: Row) -> bool:
    return bool(row.context.cause and state.map.row(row.context.cause).calls_for_work)


def _point(state: DiveState, row: Row, standing: str) -> Point:
    text, title = problem_text(state, row), problem_title(state, row)
    return Point(row=row.id, text=text, title=title, standing=standing, blocking=row.blocking)


def _accepted(state: DiveState, placed: Placement) -> str:
    row, item = placed.row, placed.item
    if row.overrule and row.bucket == "out":
        return f"parked by {row.overrule.by}: {row.overrule.why}"
    if item:
        return f"dropped by {item.dropped_by or state.integrator}: {item.dropped_why or 'no reason given'}"
    return f"{state.integrator} put it out of scope, with {exclusion(state, row)}"


def _avoided(state: DiveState, row: Row) -> str:
    choices = sorted(choices_of(row, state.map.rows))
    named = (each if each in state.brief.options_by_id else f'"{side_text(state, each)}"' for each in choices)
    return f"{'a condition of' if row.reports == 'condition' else 'only with'} {' or '.join(named)}"


def _lone(row: Row) -> bool:
    return row.reports == "problem" and not (row.held or row.contested) and len({p.seat for p in row.standing}) == 1
