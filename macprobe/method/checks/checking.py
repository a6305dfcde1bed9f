"""Running the checks of sealed packets. What is due is read off the journal, so a kill loses only those under way."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress

from macprobe.asking.run import Run, all_of
from macprobe.errors import BadInput, MacprobeError, Remedy
from macprobe.method.checks.reproducing import judge, refusal
from macprobe.method.plan.writing import write_plan
from macprobe.method.tier2.checks import Bench
from macprobe.records.checks import gravest_first, open_checks, outcome_of
from macprobe.records.dive import DiveState
from macprobe.records.packet import ClaimCheck
from macprobe.records.reproduction import Checked, CheckOutcome, Obstacle, Reproduction
from macprobe.records.text import one_line
from macprobe.sandbox import sandbox_problem
from macprobe.store import trust
from macprobe.store.dive import DiveFolder
from macprobe.store.permissions import check_permission

AT_ONCE = 2
PER_PACKET = 10
WAIT_SECONDS = 300
"""No further check starts once the operator has waited this long."""
_POLL_SECONDS = 0.2


async def run_checks(run: Run) -> None:
    """All that have not been run, with those that something kept from running before."""
    if not (due := open_checks(run.dive.state)):
        return
    job, deadline = run.job("checks"), time.monotonic() + WAIT_SECONDS
    job.start("Running the claims' checks")
    await _Round(run, open_checks, deadline, lambda done: job.progress("in the sandbox", done, len(due))).hold()
    outcomes = run.dive.state.checks.values()
    counts = Counter(outcome.head.account if outcome.obstacle else outcome.label for outcome in outcomes)
    untrusted = any(outcome.obstacle == "untrusted" for outcome in outcomes)
    remedy = Remedy("trust", file=str(run.dive.folder / "brief.md")) if untrusted else None
    job.finish("; ".join(f"{number} {label}" for label, number in counts.most_common()) + ".", remedy=remedy)


@asynccontextmanager
async def checking_meanwhile(run: Run) -> AsyncIterator[None]:
    """Beside the slower seats. The clerk is never kept waiting: what is unfinished is left to `run_checks`."""

    def untried(state: DiveState) -> list[ClaimCheck]:
        return [check for check in open_checks(state) if check not in state.checks and state.waiting]

    async def follow() -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if untried(run.dive.state):
                await _Round(run, untried).hold()

    following = asyncio.create_task(follow())
    try:
        yield
    finally:
        following.cancel()
        with suppress(asyncio.CancelledError):
            await following


def any_can_run(run: Run) -> bool:
    """Whether `run_checks` would get further than it has."""
    state = run.dive.state
    hopeful = [check for check in open_checks(state) if outcome_of(state, check).obstacle != "failed"]
    with suppress(MacprobeError):  # settings that cannot be read, or are not trusted
        return any(not _obstructed(run, check) for check in hopeful)
    return False


class _Round:
    def __init__(
        self,
        run: Run,
        due: Callable[[DiveState], list[ClaimCheck]],
        deadline: float = float("inf"),
        on_progress: Callable[[int], None] = lambda done: None,
    ) -> None:
        self._run, self._due, self._deadline, self._on_progress = run, due, deadline, on_progress
        self._taken: set[ClaimCheck] = set()
        self._done = 0

    async def hold(self) -> None:
        with ExitStack() as held:
            while not self._has_its_turn(held):
                await asyncio.sleep(_POLL_SECONDS)
            await all_of(self._work() for _ in range(AT_ONCE))

    def _has_its_turn(self, held: ExitStack) -> bool:
        with suppress(BadInput):
            held.enter_context(self._run.dive.claimed("the checks"))
            return True
        return False

    async def _work(self) -> None:
        dive = self._run.dive
        while due := [check for check in self._due(dive.state) if check not in self._taken]:
            alike = [check for check in due if check.command == due[0].command]
            self._taken.update(alike)
            outcomes = [await self._outcome(check) for check in alike]
            if news := tuple(each for each in outcomes if each != dive.state.checks.get(each.check)):
                _record(dive, news)
            self._done += len(alike)
            self._on_progress(self._done)

    async def _outcome(self, check: ClaimCheck) -> CheckOutcome:
        if refused := refusal(check) or _past_the_limit(self._run.dive.state, check):
            return CheckOutcome(check=check, head=refused)
        try:
            if put_off := await asyncio.to_thread(_obstructed, self._run, check):
                return put_off
            if time.monotonic() > self._deadline:
                return _put_off(check, "late", f"the checks had taken {WAIT_SECONDS // 60} minutes")
            return await _at_head_and_base(self._run, check)
        except MacprobeError as error:
            return _put_off(check, "failed", error.cause)


def _record(dive: DiveFolder, outcomes: tuple[CheckOutcome, ...]) -> None:
    """A reproduced check becomes its item's acceptance. That is nobody's call, so a current plan stays current."""
    with dive.locked():
        was_stale = dive.state.plan_stale
        dive.record(Checked(outcomes=outcomes))
        if dive.state.plan_stale and not was_stale:
            write_plan(dive)


def _obstructed(run: Run, check: ClaimCheck) -> CheckOutcome | None:
    if not run.workspace.settings(run.dive).live_checks:
        return _put_off(check, "off", "live_checks is off")
    if not trust.allows(run.dive.folder / "brief.md", check_permission(check.command)):
        return _put_off(check, "untrusted", "checks that were not filed here wait for trust")
    return _put_off(check, "no_sandbox", problem) if (problem := sandbox_problem()) else None


async def _at_head_and_base(run: Run, check: ClaimCheck) -> CheckOutcome:
    """A bench keeps what a command printed, so equal commands run once."""
    ran = await Bench(run, await run.evidence(), "the claims").check(check.command)
    if not ran.started:
        return _put_off(check, "failed", ran.obstacle)
    head = judge(check, ran)
    return CheckOutcome(check=check, head=head, base=None if head.status == "not_run" else await _at_base(run, check))


async def _at_base(run: Run, check: ClaimCheck) -> Reproduction | None:
    try:
        base = await run.base()
    except MacprobeError as error:
        return _not_run(error.cause)
    if base is None:
        return None
    return judge(check, await Bench(run, base, "the claims, at the base").check(check.command), at_base=True)


def _past_the_limit(state: DiveState, check: ClaimCheck) -> Reproduction | None:
    """It is counted by packet, so that the first seat to file cannot crowd out the others."""
    of_each = (gravest_first(sealed.statements) for sealed in state.packets.values())
    within = any(check in checks[:PER_PACKET] for checks in of_each)
    return None if within else _not_run(f"only a packet's {PER_PACKET} gravest checks are run")


def _put_off(check: ClaimCheck, obstacle: Obstacle, why: str) -> CheckOutcome:
    return CheckOutcome(check=check, head=_not_run(why), obstacle=obstacle)


def _not_run(why: str) -> Reproduction:
    return Reproduction(status="not_run", why=one_line(why).removesuffix("."))
