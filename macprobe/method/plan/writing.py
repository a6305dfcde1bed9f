"""The decision and the dissent are read off the map by code, so no model can smooth the dissent away."""

from macprobe.method.plan.placing import work_items
from macprobe.method.tier2.routing import skip_tier2
from macprobe.records.deltas import deltas
from macprobe.records.dive import DiveState
from macprobe.records.journal import Planned
from macprobe.records.map.row import DECISION, FALSE, Row, in_reading_order
from macprobe.records.map.wording import later_voices, reason, side_name, standing, voices
from macprobe.records.packet import UNSURE
from macprobe.records.plan import Plan, Point
from macprobe.records.text import counted
from macprobe.store.dive import DiveFolder


def write_plan(dive: DiveFolder, *, afresh: bool = False) -> None:
    """`afresh` also replaces a current plan where today's would differ, as one from an earlier version does."""
    with dive.locked():
        state = dive.state
        is_due = state.plan is None or state.plan_stale
        if is_due or (afresh and make_plan(state).worded_by(state.map.rows) != state.plan):
            plan = make_plan(state)
            skip_tier2(dive)
            dive.record(Planned(plan=plan))


def make_plan(state: DiveState) -> Plan:
    """Every row lands in one section, but for a decision that nobody opposed, which heads the plan."""
    sections: dict[str, list[Point]] = {"dissent": [], "settled": [], "risks": [], "parked": []}
    rows = in_reading_order(state.map.rows)
    for row in rows:
        if row.id != DECISION or not _unanimous(row):
            point = Point(
                row=row.id,
                text=row.reading,
                title=FALSE * row.is_false + row.label,
                standing=standing(state, row),
                blocking=row.blocking,
                voices=(*voices(state, row), *later_voices(state, row)),
            )
            sections[_section(row)].append(point)
    row = state.map.row(DECISION)
    decided = (state.brief.is_audit and _audit_decision(state, len(deltas(state)))) or _decision(state, row)
    open_still = f"The decision row is in {row.bucket.title()} ({reason(state, row)}) and has no ruling."
    decision, basis = decided or ("Undecided", open_still)
    return Plan(
        decision=decision,
        decided=bool(decided),
        basis=basis,
        reviewed=state.gate == "signed",
        work=tuple(work_items(state, decision if decided else None)),
        **{name: tuple(points) for name, points in sections.items()},
    )


def _unanimous(row: Row) -> bool:
    return row.agreed and not (row.contested or _overruled(row))


def _overruled(row: Row) -> bool:
    held = row.held
    return held is not None and any(position.side not in (held, UNSURE) for position in row.positions)


def _section(row: Row) -> str:
    if row.contested or _overruled(row) or (row.id == DECISION and len({p.side for p in row.positions} - {UNSURE}) > 1):
        return "dissent"
    if row.bucket == "out":
        return "parked"
    return "settled" if row.answered else "risks"


def _decision(state: DiveState, row: Row) -> tuple[str, str] | None:
    held = row.held
    if row.ruling:
        chosen = side_name(state, held) if held and row.ruling.side else row.ruling.why
        return chosen, f"Ruled by {row.ruling.by}" + (f": {row.ruling.why}" if row.ruling.side else ".")
    if held and row.positions:
        return side_name(state, held), f"The seats agree ({reason(state, row)}). Agreement is not verification."
    return None


def _audit_decision(state: DiveState, changes: int) -> tuple[str, str] | None:
    row = state.map.row(DECISION)
    if row.ruling:
        return None
    if changes:
        return counted(changes, "delta"), "What broke the doctrine, and the new findings that stand."
    if row.unsettled or state.waiting or any(tenet.standing == "unconfirmed" for tenet in state.tenets or ()):
        return None
    return "Stop", "Nothing is broken and no new problem stands that is more than minor. That is a success."
