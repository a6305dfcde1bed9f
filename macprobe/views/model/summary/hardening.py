"""The summary of a hardening."""

from collections.abc import Iterator

from macprobe.records.answer import Lead
from macprobe.records.dive import DiveState
from macprobe.records.hardening import Answered, Hardening
from macprobe.records.pending import (
    PendingFinding,
    contradictions,
    is_blocker,
    open_tasks,
    pending_findings,
    said_in,
    standing_tasks,
)
from macprobe.records.text import counted
from macprobe.views.model.summary.shape import ENTRY_CHARS, Entry, Part, SummaryView, counts, excerpt, filled, quoted


def hardening_summary(whole: DiveState, lead: Lead) -> SummaryView:
    hardening = whole.hardening
    assert hardening
    answers = [answer for version in hardening.versions for answer in version.revision.answers]

    def left_open(*, blockers: bool) -> tuple[Entry, ...]:
        return tuple(
            Entry(quoted(finding.text, ENTRY_CHARS), why)
            for finding, why in _left_open(whole, hardening)
            if is_blocker(said_in(whole, finding)) == blockers
        )

    fights = tuple(
        Entry(excerpt(row.label), f"round {state.round}" + ", blocker" * row.blocking)
        for state, row in sorted(contradictions(whole), key=lambda fight: not fight[1].blocking)
    )
    parts = filled(
        blockers=Part("Blockers", left_open(blockers=True), 8),
        dissent=Part("Open contradictions", fights, 3),
        problems=Part("Findings left open", left_open(blockers=False)),
        steps=Part("Next steps", _steps(whole, len(fights)), 8),
    )
    reasoning = hardening.closed[-1].reasoning if hardening.closed else ""
    lone = sum(answer.applied and answer.signal == "lone" for answer in answers)
    unverified = f"{counted(lone, 'applied finding')} had no majority. " * bool(lone) + "Agreement is not verification."
    changes = sum(len(version.revision.changes) for version in hardening.versions)
    rest = ", ".join(counts({"finding": len(answers), "change": changes}))
    return SummaryView(lead, f"Why: {quoted(reasoning)}" if reasoning else "", parts, unverified, rest)


def _left_open(whole: DiveState, hardening: Hardening) -> Iterator[tuple[Answered | PendingFinding, str]]:
    for version in hardening.versions:
        undone = {place for number in version.rejected for place in version.revision.changes[number].answers}
        for place, answer in enumerate(version.revision.answers):
            if answer.action == "declined" or place in undone:
                yield answer, "its change was rejected" if answer.applied else "not applied"
    for task in (task for task in standing_tasks(whole) if not task.answer):
        yield task.finding, f"task {task.id}" if task.answer is None else "not applied"
    yield from ((finding, "not yet answered") for finding in pending_findings(whole))


def _steps(whole: DiveState, fights: int) -> tuple[Entry, ...]:
    steps = {
        f"Rule on {counted(fights, 'contradiction')}.": fights,
        "Resume the hardening.": whole.stage != "done",
        "Read the changes, and save the document.": whole.stage == "done",
    }
    tasks = (Entry(excerpt(task.finding.needs), f"task {task.id}") for task in open_tasks(whole))
    return (*tasks, *(Entry(step) for step, applies in steps.items() if applies))
