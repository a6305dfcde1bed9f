"""A dive as JSON. Scripts rely on these names."""

from typing import Any

from macprobe.records.call import by_seat_and_stage, tokens, total_cost
from macprobe.records.deltas import deltas, new_rows, rows_of
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK, Freeze
from macprobe.records.hardening import Hardening
from macprobe.records.listing import listing
from macprobe.records.map.row import Row, in_reading_order
from macprobe.records.map.wording import reason, tally
from macprobe.records.pending import contradictions, waiting_rulings
from macprobe.records.plan import waves
from macprobe.records.sealed import CheckedCitation, Statement
from macprobe.records.seat import Panelist

Json = dict[str, Any]


def report(state: DiveState) -> Json:
    return (
        {"generator": EXPORT_MARK}
        | listing(state).model_dump(mode="json")
        | {
            "brief": state.brief.model_dump(mode="json"),
            "budget": state.budget.model_dump(),
            "freeze": state.freeze and _freeze(state.freeze),
            "seats": [_seat(state, seat) for seat in state.panel.values()],
            "claims": [_claim(claim) for _, claim in sorted(state.statements.items()) if claim.kind == "claim"],
            "rows": [row_report(state, row) for row in in_reading_order(state.draft.rows)] if state.draft else [],
            "drafting": state.drafting_notes,
            "gate": {"status": state.gate, "by": state.signature and state.signature.by},
            "audit": _audit(state) if state.brief.is_audit and state.draft else None,
            "debate": [done.model_dump(exclude={"kind"}) for done in state.debate],
            "plan": state.plan and state.plan.model_dump(mode="json") | _amended(state),
            "retro": state.retro and state.retro.model_dump(mode="json"),
            "search": bool(state.search),
            "tally": tally(state) if state.draft else {},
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


def _amended(state: DiveState) -> Json:
    return {
        "stale": state.plan_stale,
        "thin": state.thin,
        "consequences": state.amendment.consequences if state.amendment else "",
        "work": [item.model_dump(mode="json") for item in state.work],
        "waves": [[item.id for item in wave] for wave in waves(state.work)],
    }


def _audit(state: DiveState) -> Json:
    tenets = [tenet.model_dump() | {"rows": [row.id for row in rows_of(state, tenet)]} for tenet in state.tenets or ()]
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


def _seat(state: DiveState, seat: Panelist) -> Json:
    described = seat.model_dump() | {"status": state.seat_status(seat.name), "error": state.failures.get(seat.name)}
    if sealed := state.packets.get(seat.name):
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
    return row.model_dump(mode="json") | {
        "reading": row.reading,
        "held": row.held,
        "bucket": row.bucket,
        "reason": reason(state, row),
        "status": row.status,
        "blocking": row.blocking,
        "stances": row.stances(),
        "claims": [p.statement for p in row.positions if state.statements[p.statement].kind == "claim"],
    }
