"""The summary of a dive that has a map."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from macprobe.records.answer import CHOICE_CHARS, Answer, Lead
from macprobe.records.checks import best_check
from macprobe.records.conflicts import Conflict
from macprobe.records.dive import DiveState
from macprobe.records.follow_up.changes import GONE_MEANS, changes
from macprobe.records.map import wording
from macprobe.records.map.row import DECISION, SEVERITIES, Row
from macprobe.records.problems import problem_title
from macprobe.records.text import counted
from macprobe.views.model import DiveView
from macprobe.views.model.summary.dissent import dissent
from macprobe.views.model.summary.progress import since_last_review
from macprobe.views.model.summary.shape import (
    ENTRY_CHARS,
    QUOTE_CHARS,
    Entry,
    Part,
    SummaryView,
    counts,
    excerpt,
    filled,
    quoted,
    tallied,
)


def decision_summary(state: DiveState, dive: DiveView, lead: Lead) -> SummaryView:
    answer = dive.headline.answer
    assert answer

    def findings(rows: Sequence[Row]) -> tuple[Entry, ...]:
        return tuple(
            Entry(excerpt(problem_title(state, row)), _support(state, row) + _checked(state, row), row.id)
            for row in rows
        )

    untold = sorted(answer.unsorted, key=lambda row: (SEVERITIES.index(row.severity), -len(row.blind_seats)))
    parts = filled(
        conflicts=Part(f"In conflict, for {state.integrator} to settle", tuple(map(_conflict, state.conflicts)), 8),
        progress=since_last_review(state),
        conditions=Part("Conditions", tuple(Entry(excerpt(each.text), each.seat) for each in answer.conditions), 4),
        broken=Part("Doctrine broken", tuple(Entry(excerpt(tenet.text)) for tenet in answer.broken), 4),
        blockers=Part("Blockers", findings(answer.blockers), 8),
        problems=Part("Other problems" if answer.blockers else "Problems", findings(answer.problems)),
        unsorted=Part("Findings of unknown kind", findings(untold)),
        since=_since(state),
        dissent=Part("Where the seats stand" if answer.how == "open" else "Dissent", dissent(dive), 3),
        steps=_steps(dive, answer),
    )
    return SummaryView(lead, _why(state, answer), parts, _unverified(state, dive, answer), _rest(state, dive, answer))


def _conflict(conflict: Conflict) -> Entry:
    sides = "; ".join(excerpt(str(side), ENTRY_CHARS // 2).removesuffix(".") for side in conflict.sides)
    return Entry(sides, conflict.subject or conflict.about, next(iter(conflict.rows), ""))


def _since(state: DiveState) -> Part:
    if state.review or not (changed := changes(state)):
        return Part("", ())
    groups = (
        [Entry(row.label, "new", row.id) for row in changed.new],
        [Entry(pair.row.label, "still there", pair.row.id) for pair in changed.still],
        [Entry(row.label, "gone") for row in changed.gone],
    )
    in_turns = (entry for turn in zip_longest(*groups) for entry in turn if entry)
    return Part(f"Since {state.follows}", (Entry(f"{changed.counts}. {GONE_MEANS}"), *in_turns), 3)


def _why(state: DiveState, answer: Answer) -> str:
    if ruling := state.map.row(DECISION).ruling:
        said_above = not ruling.side and len(ruling.why) <= CHOICE_CHARS
        return f"Ruled by {ruling.by}" + ("." if said_above else f": {excerpt(ruling.why, QUOTE_CHARS)}")
    reasons = {seat: packet for seat in answer.backers if (packet := state.packets[seat].packet).summary}
    surest = max(sorted(reasons), key=lambda seat: reasons[seat].confidence or 0, default=None)
    return f"Why, in the words of {surest}: {quoted(reasons[surest].summary)}" if surest else ""


def _support(state: DiveState, row: Row) -> str:
    if row.conflicts:
        return "in conflict"
    if _is_proved(row):
        return "shown by a specialist"
    if row.ruling or not row.positions:
        return "the Integrator's call"
    if row.contested:
        return "disputed"
    return ", ".join([f"{len(row.blind_seats)} agree"] * row.agreed + _doubts(state, row)) or "unconfirmed"


def _checked(state: DiveState, row: Row) -> str:
    outcome = best_check(state, row)
    return f"; {outcome.label}" if outcome and outcome.head.status != "not_run" else ""


def _is_proved(row: Row) -> bool:
    return bool(row.verdict and row.verdict.side and row.verdict.side == row.held)


def _doubts(state: DiveState, row: Row) -> list[str]:
    doubts = {
        "from one seat": len({each.seat for each in row.standing}) == 1,
        "with unconfirmed look-alikes": row.unconfirmed,
        "recalled": wording.basis_of(state, row) == "recalled",
        "uncited": not any(each.located for claim in wording.claims_of(state, row) for each in claim.citations),
    }
    return [doubt for doubt, applies in doubts.items() if applies]


def _unverified(state: DiveState, dive: DiveView, answer: Answer) -> str:
    rows = (*answer.blockers, *answer.problems, *answer.unsorted)
    unproved = [row for row in rows if not _is_proved(row)]
    unshown = [row for row in unproved if not (row.id in answer.checks and answer.checks[row.id].reproduced)]
    shown, findings = len(unproved) - len(unshown), counted(len(rows), "finding")
    lacking = f"{len(unshown)} neither reproduced nor proved" if shown else f"{len(unshown)} of {findings} not proved"
    doubts = tallied(doubt for row in unshown for doubt in _doubts(state, row))
    checks = sum(each.outcome.head.status == "not_run" for row in unproved for each in dive.rows_by_id[row.id].checks)
    sentences = {
        f"Code reproduced {shown} of {findings}, which is less than proof.": shown,
        f"{lacking}{f' ({doubts})' if doubts else ''}.": unshown,
        f"{counted(checks, 'proposed check')} not run.": checks,
        "Agreement is not verification.": True,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _steps(dive: DiveView, answer: Answer) -> Part:
    if not dive.plan or dive.headline.plan_stale:
        return Part("Next steps (no current plan)", tuple(dict.fromkeys(_before_a_plan(dive, answer))), 2)
    items = [item for item in dive.plan.work if item.status != "done"]
    entries = tuple(Entry(excerpt(item.title), "started" * (item.status == "started")) for item in items)
    none = Entry("None: the plan's work is done." if dive.plan.work else "None: the plan calls for no work.")
    return Part("Next steps" + " (a seat's draft, not approved)" * dive.plan.unapproved, entries or (none,), 2)


def _before_a_plan(dive: DiveView, answer: Answer) -> Iterator[Entry]:
    if answer.how == "open":
        yield Entry("Rule on the decision.")
    if disputes := [row for row in answer.disputes if row.id != DECISION]:
        yield Entry(f"Settle {counted(len(disputes), 'disagreement')} on the findings.")
    for row in answer.blockers:
        yield from (Entry(excerpt(fix)) for fix in dive.rows_by_id[row.id].fixes[:1])
    if dive.plan or dive.outlook.work:
        yield Entry("Write the plan again." if dive.plan else "Write the plan.")


def _rest(state: DiveState, dive: DiveView, answer: Answer) -> str:
    listed = {row.id for row in answer.blockers}
    blockers = [row.record for row in dive.rows if row.severity == "blocker" and row.id not in listed]
    plan = dive.outlook
    rest = counts(
        {
            "claim": sum(each.kind == "claim" for each in state.statements.values()),
            "open question": sum(row.record.kind == "question" and row.record.unsettled for row in dive.rows),
            "accepted risk": len(plan.accepted),
            "avoided problem": len(plan.avoided),
        }
    )
    if blockers:
        rest.append(f"{counted(len(blockers), 'other row')} marked blocker ({tallied(map(_set_aside, blockers))})")
    return ", ".join(rest)


def _set_aside(row: Row) -> str:
    """Why a row that a seat called a blocker is not among the blockers."""
    reasons = {
        "parked": row.bucket == "out",
        "avoided": row.context.avoided,
        "refuted": all(each.severity != "blocker" for each in row.standing),
        "counted with the cause": row.context.cause,
    }
    return next((reason for reason, applies in reasons.items() if applies), "reporting no problem")
