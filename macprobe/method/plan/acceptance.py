"""An item that is reported done is checked at the new commit. Uncommitted work does not count."""

import asyncio
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from macprobe.asking.run import Run, reporting
from macprobe.errors import BadInput, CheckFailed, Remedy
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.formats.shell import false_start, passing_without
from macprobe.method.freeze import freeze_files
from macprobe.method.plan.editor import approved_item, item_named, put_item
from macprobe.method.plan.writing import make_plan
from macprobe.method.tier2.auditor import audit, auditor_for
from macprobe.method.tier2.checks import Bench
from macprobe.method.tier2.routing import Router
from macprobe.records.brief import Evidence
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.map.appendix import CheckRun
from macprobe.records.plan import Acceptance, WorkItem
from macprobe.records.problems import problem_text
from macprobe.records.seat import Seat
from macprobe.records.text import clip
from macprobe.store import trust
from macprobe.store.permissions import brief_permissions


def acceptance_auditor(run: Run, item: WorkItem) -> Seat | None:
    if item.first:
        return None
    return auditor_for(run, Router(run.workspace, run.dive).seats, _executor(run, item), [item.owner])


async def report_done(run: Run, name: str, rev: str = "HEAD") -> None:
    item, job = approved_item(run.dive.state, name), run.job(name)
    if item.first:
        return _close_question(run, item)
    with (
        run.dive.claimed(f"the acceptance of {item.id}"),
        reporting(job, f"Accepting {item.id}"),
        tempfile.TemporaryDirectory() as raw,
        closing(await asyncio.to_thread(_at_commit, run, rev, Path(raw))) as evidence,
    ):
        acceptance = await _accept(run, job, item, evidence)
    item = item_named(run.dive.state, name)
    put_item(run.dive, item, acceptance=acceptance, status="done" if acceptance.passed else item.status)
    job.finish(
        f"{'passed' if acceptance.passed else 'failed'} at {acceptance.commit[:7]}", failed=not acceptance.passed
    )
    if not acceptance.passed:
        cause = acceptance.audit or (acceptance.run and f"Its check ends with {acceptance.run.ending}.")
        raise CheckFailed(
            f"{item.id} is not done at commit {acceptance.commit[:7]}. {cause} Only what is committed counts."
        )
    return None


def _close_question(run: Run, item: WorkItem) -> None:
    state = run.dive.state
    named = state.map.rows.get(item.id.removeprefix("q-"))
    still_open = named and not (named.answered or named.bucket == "out")
    if still_open or any(asked.id == item.id for asked in make_plan(state).work):
        raise CheckFailed(f"{item.id} is not done until this holds: {item.done_when}")
    put_item(run.dive, item, status="done")


def _at_commit(run: Run, rev: str, raw: Path) -> FrozenEvidence:
    state = run.dive.state
    trust.require(run.dive.folder / "brief.md", brief_permissions(run.workspace, state.brief))
    wanted = state.brief.evidence
    kept_back = wanted.model_dump(include={"withheld", "doctrine", "login"}) | {"repo": wanted.repo or "."}

    def frozen(**revision: str) -> FrozenEvidence:
        brief = state.brief.model_copy(update={"evidence": Evidence.model_validate(kept_back | revision)})
        return FrozenEvidence(freeze_files(run.workspace.root, brief, raw), raw, run.workspace.root)

    if state.freeze and state.freeze.commit:
        with suppress(BadInput):  # nothing differs, or a rebase has taken the frozen commit away
            return frozen(diff=f"{state.freeze.commit.sha}..{rev}")
    return frozen(rev=rev)


async def _accept(run: Run, job: Job, item: WorkItem, evidence: FrozenEvidence) -> Acceptance:
    assert evidence.freeze.commit
    commit, auditor = evidence.freeze.commit.sha, acceptance_auditor(run, item)
    ran = await Bench(run, evidence, commit).afresh(item.check) if item.check else None
    ran = ran and _minding_false_starts(run.dive.state, ran)
    runs = [ran] if ran and ran.started else []
    if any(each.status != 0 for each in runs):
        return Acceptance(commit=commit, passed=False, run=ran)
    if not auditor:
        if not runs:
            lack = f"its check was {ran.problem}" if ran else "it has no check"
            remedy = None if ran else Remedy("add_check", run.dive.state.id)
            raise BadInput(f"{item.id} cannot be accepted: no seat can audit it, and {lack}" + "." * bool(ran), remedy)
        return Acceptance(commit=commit, passed=True, run=ran)
    judged = await audit(run, job, auditor, _executor(run, item), claim_of(run.dive.state, item), runs, evidence)
    return Acceptance(commit=commit, passed=judged.upheld, run=ran, audit=judged)


def _minding_false_starts(state: DiveState, ran: CheckRun) -> CheckRun:
    """A claim's text is gone too when its check no longer starts, and that shows no fix."""
    from_a_claim = any(passing_without(check.command, check.shows) in ran.command for check in state.checks)
    if from_a_claim and ran.status == 0 and (line := false_start(ran.output)):
        return ran.model_copy(update={"status": None, "problem": f"a false start ({clip(line, 200)})"})
    return ran


def claim_of(state: DiveState, item: WorkItem) -> str:
    """The item names its problems by their titles, and the auditor needs them whole."""
    rows = [row for key in item.rows if (row := state.map.rows.get(key)) and row.calls_for_work]
    reported = [f"- {problem_text(state, row)}" for row in rows if row.reports == "problem"]
    return "\n".join([item.done_when, *["These problems are gone:"] * bool(reported), *reported])


def _executor(run: Run, item: WorkItem) -> str | None:
    """Whoever wrote its check, else whoever was to build it."""
    rows = [run.dive.state.map.rows.get(key) for key in item.rows]
    return next((row.verdict.staffing.seat for row in rows if row and row.verdict), item.owner or None)
