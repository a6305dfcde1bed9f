"""A row's stored commands, tried at a later commit. Only one that showed the problem on the freeze has a say."""

import asyncio
from typing import NamedTuple

from macprobe.asking.run import Run
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.formats.breakage import breakage, crashes
from macprobe.method.checks.checking import AT_ONCE
from macprobe.method.checks.reproducing import judge, refusal
from macprobe.method.tier2.checks import Bench
from macprobe.records.checks import checks_on
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import CheckRun
from macprobe.records.map.row import Row
from macprobe.records.packet import ClaimCheck
from macprobe.records.recheck import Now
from macprobe.records.text import one_line


class Trial(NamedTuple):
    command: str
    side: str
    check: ClaimCheck | None = None
    """None for a specialist's acceptance command."""


class Told(NamedTuple):
    now: Now
    why: str


def trials_of(state: DiveState, row: Row) -> list[Trial]:
    """A row that was ruled false is tried too: a ruling is never an outcome."""
    unruled = row.changed(ruling=None, verdict=None)
    sides = {state.statements[position.statement].check: position.side for position in unruled.standing}
    checks = [outcome.check for outcome, aside in checks_on(state, unruled) if not aside]
    trials = [Trial(check.command, sides[check], check) for check in checks]
    verdict = row.verdict
    return trials + (
        [Trial(verdict.acceptance, verdict.side)] if verdict and verdict.acceptance and verdict.side else []
    )


def told_by(check: ClaimCheck, ran: CheckRun) -> Told:
    """What a later run says of a check that reproduced on the freeze."""
    later = judge(check, ran)
    if later.status == "reproduced":
        return Told("holds", "its check still reproduces it")
    if doubt := later.why if later.status == "not_run" else breakage(check.command, ran.status, ran.output):
        return Told("unchecked", f"its check cannot tell: {one_line(doubt)}")
    return Told("gone", "its check reproduced it on the freeze, and no longer does")


class Trials:
    def __init__(self, run: Run, then: FrozenEvidence, now: FrozenEvidence) -> None:
        self._state = run.dive.state
        self._then, self._now = Bench(run, then, "the claims"), Bench(run, now, "the recheck")
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._runs: dict[str, asyncio.Task[CheckRun]] = {}

    async def problem(self) -> str | None:
        return await self._now.problem()

    async def tell(self, trial: Trial) -> Told:
        async with self._turns:
            return await (self._claim(trial.check) if trial.check else self._acceptance(trial.command))

    async def _claim(self, check: ClaimCheck) -> Told:
        stored = self._state.checks.get(check)
        if stored and not stored.obstacle:
            frozen = stored.head
        else:
            frozen = refusal(check) or judge(check, await self._then.check(check.command))
        if frozen.status != "reproduced":
            return Told("unchecked", f"on the freeze its check was {frozen.account}")
        return told_by(check, await self._later(check.command))

    async def _acceptance(self, command: str) -> Told:
        frozen = await self._then.check(command)
        if not frozen.status:
            return Told("unchecked", f"on the freeze its acceptance command did not fail ({frozen.ending})")
        ran = await self._later(command)
        if ran.status == 0:
            return Told("gone", "its acceptance command failed on the freeze, and now passes")
        if (ran.status, crashes(ran.output)) == (frozen.status, crashes(frozen.output)):
            return Told("holds", "its acceptance command still fails")
        return Told("unchecked", f"its acceptance command cannot tell: it ends in another way ({one_line(ran.ending)})")

    async def _later(self, command: str) -> CheckRun:
        """Equal commands run once."""
        if command not in self._runs:
            self._runs[command] = asyncio.create_task(self._now.afresh(command))
        return await self._runs[command]
