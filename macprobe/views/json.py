"""A dive as JSON. Scripts rely on these names."""

from typing import Any

from macprobe.records.answer import Answer
from macprobe.records.call import by_seat_and_stage, tokens, total_cost
from macprobe.records.checks import outcome_of
from macprobe.records.deltas import deltas, new_rows
from macprobe.records.dive import DiveState
from macprobe.records.exchange import Exchange
from macprobe.records.follow_up.changes import GONE_MEANS, Pair, changes
from macprobe.records.follow_up.offers import offers
from macprobe.records.freeze import EXPORT_MARK, Freeze
from macprobe.records.hardening import Hardening
from macprobe.records.listing import listing
from macprobe.records.map.row import Position, Row
from macprobe.records.packet import POINTING
from macprobe.records.pending import contradictions, open_tasks, waiting_rulings
from macprobe.records.problems import Placement, placements
from macprobe.records.reproduction import CheckOutcome
from macprobe.records.sealed import CheckedCitation, Statement
from macprobe.views.model import DiveView
from macprobe.views.model.pairs import CitedPair, PairsView, PairView
from macprobe.views.model.patch import BuildView, PatchView
from macprobe.views.model.rows import RowView
from macprobe.views.model.seats import SeatView
from macprobe.views.review_json import review_outcome

Json = dict[str, Any]
_OF_A_TASK = {"round", "text", "needs", "recalled"}


def report(state: DiveState) -> Json:
    dive, places = DiveView(state), _places(state)
    listed = listing(state).model_dump(mode="json", exclude={"activity"})
    if answer := dive.headline.answer:
        listed["answer"] |= _answer(answer)
    return (
        {"generator": EXPORT_MARK, "answer": listed["answer"]}
        | listed
        | {
            "brief": state.brief.model_dump(mode="json"),
            "budget": state.budget.model_dump(),
            "freeze": state.freeze and _freeze(state.freeze),
            "seats": [_seat(dive, seat) for seat in dive.seats],
            "claims": _claims(state),
            "rows": [_row(row, places) for row in dive.rows],
            "drafting": state.drafting_notes,
            "gate": {"status": state.gate, "by": state.signature and state.signature.by},
            "cosignatures": [each._asdict() | {"at": each.at.isoformat()} for each in state.team.cosignatures],
            "conflicts": [each.model_dump(mode="json") for each in state.conflicts],
            "not_applied": state.not_applied,
            "audit": _audit(state, dive) if state.brief.is_audit and state.draft else None,
            "follows": state.follows,
            "followed_by": [each.dive for each in state.followed],
            "since": _since(state),
            **(review_outcome(state) if state.review else {}),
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
            each["answers"] = [a.model_dump() | {"action": a.action} for v in versions for a in v.revision.answers]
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
            "tasks": [{"id": task.id} | task.finding.model_dump(include=_OF_A_TASK) for task in open_tasks(state)],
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


def _answer(answer: Answer) -> Json:
    rows = {
        name: [row.id for row in getattr(answer, name)] for name in ("blockers", "problems", "unsorted", "disputes")
    }
    conditions = [{"seat": each.seat, "text": each.text} for each in answer.conditions]
    return {
        "how": answer.how,
        "choice": answer.choice or None,
        "backers": answer.backers,
        "conditions": conditions,
    } | rows


def _amended(dive: DiveView) -> Json:
    plan = dive.outlook
    return {
        "stale": dive.headline.plan_stale,
        "dissent": [point.model_dump(mode="json") for point in plan.dissent],
        "thin": plan.thin,
        "unapproved": plan.unapproved,
        "accepted": [point.model_dump(include={"row", "title", "standing"}) for point in plan.accepted],
        "avoided": [point.model_dump(include={"row", "title", "standing"}) for point in plan.avoided],
        "consequences": plan.consequences,
        "work": [item.model_dump(mode="json") for item in plan.work],
        "waves": [[item.id for item in wave] for wave in plan.waves],
        "builds": {item: _build(build) for item, build in plan.builds.items()},
    }


def _build(build: BuildView) -> Json:
    return {"state": build.state} | build.built.model_dump(mode="json", exclude={"kind"})


def patch_report(patch: PatchView) -> Json:
    files = [{"path": file.path, "note": file.note, "diff": file.text} for file in patch.files]
    return _build(patch.build) | {"status": patch.item.status, "obstacle": patch.obstacle or None, "files": files}


def _audit(state: DiveState, dive: DiveView) -> Json:
    tenets = [tenet.model_dump() | {"rows": rows} for tenet, rows in dive.tenets.items()]
    pairs = PairsView(state)
    return {
        "overlaid": state.tenets is not None,
        "tenets": tenets,
        "new": [row.id for row in new_rows(state)],
        "deltas": [delta.title for delta in deltas(state)],
        "pairs": [_page_pair(page) for page in pairs.pages],
        "pairs_by_row": {row: list(map(_cited_pair, cited)) for row, cited in pairs.by_row().items()},
    }


def _page_pair(page: PairView) -> Json:
    return {"status": page.status, "account": page.account} | page.record.model_dump(mode="json")


def _cited_pair(cited: CitedPair) -> Json:
    return {"source": cited.page.source, "screenshot": cited.shot.label if cited.shot else None, "words": cited.words}


def _since(state: DiveState) -> Json | None:
    if not (changed := changes(state)):
        return None
    return {
        "new": [row.id for row in changed.new],
        "still": list(map(_pair, changed.still)),
        "asked_again": list(map(_pair, changed.asked)),
        "gone": [row.model_dump() for row in changed.gone],
        "note": GONE_MEANS,
        "offers": [
            {
                "row": each.pair.row.id,
                "earlier": each.pair.earlier.id,
                "kind": each.kind,
                "edit": each.edit.model_dump(),
            }
            for each in offers(state)
        ],
    }


def _pair(pair: Pair) -> Json:
    return {"row": pair.row.id, "earlier": pair.earlier.model_dump(), "by": pair.how, "reversed": pair.reversed}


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


def _claims(state: DiveState) -> list[Json]:
    rows = state.draft.rows.values() if state.draft else ()
    homes = {position.statement: (row, position) for row in rows for position in row.positions}
    return [
        _claim(state, claim) | (_as_sorted(*homes[key]) if key in homes and not claim.reports else {})
        for key, claim in sorted(state.statements.items())
        if claim.kind == "claim"
    ]


def _claim(state: DiveState, claim: Statement) -> Json:
    own = {"id", "seat", "text", "options", "severity", "basis", "fix", "leans", "crux", "frozen_paths"}
    return claim.model_dump(include=own, mode="json") | {
        "title": claim.label,
        "kind": claim.reports,
        "check": claim.check and _check(outcome_of(state, claim.check)),
        "probability": claim.confidence,
        "citations": [_citation(citation) for citation in claim.citations],
    }


def _check(outcome: CheckOutcome) -> Json:
    base = outcome.base and outcome.base.model_dump(exclude={"status"})
    return outcome.check.model_dump() | outcome.head.model_dump() | {"at_base": outcome.at_base, "base": base}


def _as_sorted(row: Row, position: Position) -> Json:
    """What the Integrator, or else the clerk, says of a claim whose author gave no kind."""
    said = row.sorting if row.sorting and row.sorting.side == position.side else position
    return {"kind": said.reports, "options": list(said.options)}


def _citation(citation: CheckedCitation) -> Json:
    checked = citation.model_dump(mode="json", include={"status", "at", "removed", "pictures", "problem", "live"})
    checked |= citation.model_dump(mode="json", include={"element", "rectangle"}, exclude_defaults=True)
    cited = citation.cited.model_dump(mode="json", exclude=None if citation.cited.points else set(POINTING))
    return cited | checked | {"path": citation.path, "place": citation.place}


def _exchange(exchange: Exchange) -> Json:
    citations = [_citation(citation) for citation in exchange.citations]
    return exchange.model_dump(mode="json", exclude={"kind"}) | {"citations": citations}


def row_report(state: DiveState, row: Row) -> Json:
    return _row(RowView.of(state, row), _places(state))


def _places(state: DiveState) -> dict[str, Placement]:
    items = state.items_of(state.plan) if state.plan else ()
    return {placed.row.id: placed for placed in placements(state, items)} if state.draft else {}


def _row(row: RowView, places: dict[str, Placement]) -> Json:
    return row.record.model_dump(mode="json") | {
        "title": row.record.label,
        "reports": row.kind,
        "options": list(row.record.options),
        "severity": row.severity,
        "cause": row.record.context.cause,
        "place": places[row.id].place if row.id in places else None,
        "reading": row.text,
        "held": row.record.held,
        "bucket": row.bucket,
        "reason": row.reason,
        "status": row.status,
        "blocking": row.blocking,
        "stances": row.record.stances(),
        "claims": list(row.claims),
        "exchanges": [_exchange(each) for asked in row.questions for each in asked.answers],
        "comments": [each._asdict() | {"on": each.on.isoformat()} for each in row.comments],
        "check": row.check and _check(row.check),
    }
