"""An item's checks. Each runs in a fresh sandbox, and one must fail before the patch."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from macprobe.asking.run import Run
from macprobe.errors import CheckFailed, Remedy
from macprobe.formats.shell import crashed, passing_without
from macprobe.method.checks.reproducing import judge
from macprobe.method.plan.items import check_for
from macprobe.method.tier2.checks import Bench
from macprobe.modes.build.copies import Original
from macprobe.records.build import Trial
from macprobe.records.checks import best_check
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import CheckRun
from macprobe.records.packet import ClaimCheck
from macprobe.records.patch import FileChange
from macprobe.records.plan import WorkItem
from macprobe.records.problems import proved_fix
from macprobe.records.reproduction import Reproduction
from macprobe.records.text import clip

KEPT_CHARS = 4_000
NOT_FOUND = 127


class Check(NamedTuple):
    command: str
    shows: str = ""
    """A claim's check prints this while the problem is there. Any other check must exit with 0."""


def checks_of(state: DiveState, item: WorkItem) -> list[Check]:
    """Its own command, or else its rows' checks. The plan joins those into one command, which tells less."""
    rows = [state.map.rows[key] for key in item.rows if key in state.map.rows]
    if item.check and item.check != check_for(state, rows):
        # It may have been joined for the map as it was, and would then pass on a crash.
        joined = (each for each in state.checks if passing_without(each.command, each.shows) in item.check)
        return [Check(item.check), *(Check(each.command, each.shows) for each in joined)]
    found = []
    for row in (row for row in rows if check_for(state, [row])):
        if (fix := proved_fix(row)) and fix.acceptance:
            found.append(Check(fix.acceptance))
        elif outcome := best_check(state, row):
            found.append(Check(outcome.check.command, outcome.check.shows))
    return list(dict.fromkeys(found))


async def failing_before(run: Run, original: Original, item: WorkItem) -> tuple[Trial, ...]:
    """Raises unless the checks could tell a fix from none."""
    trials, state = [], run.dive.state
    for check in checks_of(state, item):
        ran = await _run(run, original, (), check.command)
        if why := _cannot_tell(check, ran, item):
            raise CheckFailed(f"{item.id} was not built, since its check {why}", Remedy("add_check", state.id))
        trials.append(Trial(before=_cut(ran, check.shows), shows=check.shows, passed=not _fails(check, ran)))
    if trials and all(trial.passed for trial in trials):
        now, then = (
            freeze.commit.sha[:7] for freeze in (original.evidence.freeze, state.freeze) if freeze and freeze.commit
        )
        moved = f" (the review read {then}, and {now} is checked out)" * (now != then)
        raise CheckFailed(
            f"{item.id} was not built, since its check passes already{moved}. It is done, or needs a better check",
            Remedy("add_check", state.id),
        )
    return tuple(trials)


async def tried_with(run: Run, original: Original, changes: Sequence[FileChange], trial: Trial) -> Trial:
    check = Check(trial.before.command, trial.shows)
    ran = await _run(run, original, changes, check.command)
    if check.shows and ran.status is not None and not _fails(check, ran):
        if crashed(check.command, ran.status, ran.output):
            ran = ran.model_copy(update={"status": None, "problem": f"a crash (exit {ran.status}), which shows no fix"})
        elif why := _cannot_tell_claim(check, ran):
            ran = ran.model_copy(update={"status": None, "problem": why})
    passed = ran.status is not None and not _fails(check, ran)
    return trial.model_copy(update={"after": _cut(ran, check.shows), "passed": passed})


async def _run(run: Run, original: Original, changes: Sequence[FileChange], command: str) -> CheckRun:
    with tempfile.TemporaryDirectory(prefix="macprobe-check-", ignore_cleanup_errors=True) as folder:
        await asyncio.to_thread(original.copy, Path(folder, "tree"), changes)
        return await Bench(run, original.evidence, "build").run_in(Path(folder, "tree"), command)


def _fails(check: Check, ran: CheckRun) -> bool:
    return judge(_as_claim(check), ran).status == "reproduced" if check.shows else ran.status != 0


def _cannot_tell(check: Check, ran: CheckRun, item: WorkItem) -> str:
    if check.shows:
        return (why := _cannot_tell_claim(check, ran)) and f"gives no answer: {why}"
    is_to_be_written = any(path in check.command for path in item.paths)
    return f"cannot start: {clip(ran.output, 200)}" if ran.status == NOT_FOUND and not is_to_be_written else ""


def _cannot_tell_claim(check: Check, ran: CheckRun) -> str:
    found = judge(_as_claim(check), ran)
    return found.why if found.status == "not_run" else ""


def _as_claim(check: Check) -> ClaimCheck:
    return ClaimCheck.model_construct(command=check.command, shows=check.shows)


def _cut(ran: CheckRun, shows: str) -> CheckRun:
    output = Reproduction(status="not_run", output=ran.output).cut(shows, KEPT_CHARS).output
    return ran.model_copy(update={"output": output})
