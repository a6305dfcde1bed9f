"""A dive as JSON. Scripts rely on these names."""

from typing import Any

from macprobe.records.call import by_seat_and_stage, tokens, total_cost
from macprobe.records.deltas import deltas, new_rows
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK, Freeze
from macprobe.records.hardening import Hardening
from macprobe.records.listing import listing
from macprobe.records.map.row import Row
from macprobe.records.pending import contradictions, waiting_rulings
from macprobe.records.sealed import CheckedCitation, Statement
from macprobe.views.model import DiveView
from macprobe.views.model.rows import RowView
from macprobe.views.model.seats import SeatView

Json = dict[str, Any]


def report(state: DiveState) -> Json:
    dive = DiveView(state)
    return (
        {"generator": EXPORT_MARK}
        | listing(state).model_dump(mode="json")
        | {
            "brief": state.brief.model_dump(mode="json"),
            "budget": state.budget.model_dump(),
            "freeze": state.freeze and _freeze(state.freeze),
            "seats": [_seat(dive, seat) for seat in dive.seats],
            "claims": [_claim(claim) for _, claim in sorted(state.statements.items()) if claim.kind == "claim"],
            "rows": [_row(row) for row in dive.rows],
            "drafting": state.drafting_notes,
            "gate": {"status": state.gate, "by": state.signature and state.signature.by},
            "audit": _audit(state, dive) if state.brief.is_audit and state.draft else None,
            "debate": [done.model_dump(exclude={"kind"}) for done in state.debate],
            "plan": state.plan and state.plan.model_dump(mode="json") | _amended(dive),
            "retro": state.retro and state.retro.model_dump(mode="json"),
            "search": bool(state.search),
            "tally": {side.id: seats for side, seats in dive.choices.items()},
            "spending": spending_report(state),
            "calls": [call.model_dump() for call in state.calls],
        }
    )


def spending_report(state: DiveState) -> list[Json]:
    return [
        {"seat": seat, "stage": stage, "calls": len(calls), "tokens": tokens(calls), "cost": total_cost(calls)}
        | {"searches": sum(call.searches for call in calls)}
        for (seat, stage), calls in by_seat_and_stage(state.calls).items()
    ]


def hardening_report(state: DiveState) -> Json:
    """The seats, claims and rows at the top are those of the last round."""
    assert state.hardening
    hardening, reports = state.hardening, [report(each) for each in state.rounds]
    for number, each in enumerate(reports, 1):
        calls = [call for call in state.calls if call.round == number]
        each |= {"cost": total_cost(calls), "tokens": tokens(calls), "searches": sum(call.searches for call in calls)}
        if versions := hardening.of_round(number):
            each["answers"] = [answer.model_dump() for version in versions for answer in version.revision.answers]
    for each, closed in zip(reports, hardening.closed, strict=False):
        each |= closed.model_dump(exclude={"kind"}) | {"new_share": closed.new_share}
    last = {name: reports[-1][name] for name in ("freeze", "seats", "claims", "rows")} if reports else {}
    return (
        report(state)
        | last
        | {
            "document": hardening.text,
            "stopped": hardening.stopped,
            "cast": hardening.charter.model_dump(include={"author", "reviewers", "judge"}),
            "rounds": reports,
            "changes": change_reports(hardening),
            "contradictions": [{"round": each.round} | row_report(each, row) for each, row in contradictions(state)],
            "waiting_rulings": [{"round": each.round, "text": each.text} for each in waiting_rulings(state)],
        }
    )


def change_reports(hardening: Hardening) -> list[Json]:
    return [
        {
            "id": version.name(number),
            "old": version.before[change.start : change.end],
            "new": change.new,
        }
        | {"findings": [version.revision.answers[place].text for place in change.answers]}
        | {"rejected": number in version.rejected}
        for version in hardening.versions
        for number, change in enumerate(version.revision.changes)
    ]


def _amended(dive: DiveView) -> Json:
    plan = dive.outlook
    return {
        "stale": dive.headline.plan_stale,
        "thin": plan.thin,
        "consequences": plan.consequences,
        "work": [item.model_dump(mode="json") for item in plan.work],
        "waves": [[item.id for item in wave] for wave in plan.waves],
    }


def _audit(state: DiveState, dive: DiveView) -> Json:
    tenets = [tenet.model_dump() | {"rows": rows} for tenet, rows in dive.tenets.items()]
    return {
        "overlaid": state.tenets is not None,
        "tenets": tenets,
        "new": [row.id for row in new_rows(state)],
        "deltas": [delta.title for delta in deltas(state)],
    }


def _freeze(freeze: Freeze) -> Json:
    return freeze.model_dump(mode="json", exclude={"commit"}) | {
        "sha": freeze.commit and freeze.commit.sha,
        "uncommitted": freeze.uncommitted,
    }


def _seat(dive: DiveView, seat: SeatView) -> Json:
    described = seat.panelist.model_dump() | {"status": seat.status, "error": seat.failure}
    if packet := dive.packets.get(seat.name):
        sealed = packet.sealed
        described |= sealed.packet.model_dump(mode="json", exclude={"claims"}) | sealed.reading.model_dump(mode="json")
        described |= {"tainted": not sealed.blind, "grounded": sealed.grounded}
    return described


def _claim(claim: Statement) -> Json:
    described = claim.model_dump(
        include={"id", "seat", "text", "severity", "leans", "crux", "frozen_paths"}, mode="json"
    )
    return described | {"probability": claim.confidence, "citations": [_citation(c) for c in claim.citations]}


def _citation(citation: CheckedCitation) -> Json:
    checked = citation.model_dump(mode="json", include={"status", "at", "removed", "pictures", "problem", "live"})
    return citation.cited.model_dump(mode="json") | checked | {"path": citation.path, "place": citation.place}


def row_report(state: DiveState, row: Row) -> Json:
    return _row(RowView.of(state, row))


def _row(row: RowView) -> Json:
    return row.record.model_dump(mode="json") | {
        "reading": row.text,
        "held": row.record.held,
        "bucket": row.bucket,
        "reason": row.reason,
        "status": row.status,
        "blocking": row.blocking,
        "stances": row.record.stances(),
        "claims": list(row.claims),
    }
