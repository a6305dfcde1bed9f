"""Specialists try to prove or kill the rows that the Integrator staffed. Code decides what their word is worth."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from macprobe.asking.run import Run, all_of, reporting
from macprobe.errors import BadInput, Remedy
from macprobe.method.gate.editor import MapEditor
from macprobe.method.operator_words import for_a_seat
from macprobe.method.stress.choosing import can_be_run
from macprobe.method.stress.hearing import in_scope
from macprobe.method.tier1.filing import checked_in
from macprobe.method.tier2.auditor import audit, auditor_for
from macprobe.method.tier2.checks import Bench
from macprobe.method.tier2.routing import Router
from macprobe.method.tier2.specialist import investigate, statement_of
from macprobe.records.events import Job
from macprobe.records.headline import TRIAL_WARNING, on_trial
from macprobe.records.journal import Examined
from macprobe.records.map.appendix import Audit, CheckRun, Staffing, Verdict
from macprobe.records.map.edits import Staff
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import every_citation
from macprobe.records.seat import Seat
from macprobe.records.text import counted
from macprobe.records.verdict import Finding
from macprobe.store import trust
from macprobe.store.permissions import check_permission

AT_ONCE = 4


class Specialists:
    """On the staffed rows, or else on the named ones, which are first staffed as proposed."""

    def __init__(self, run: Run, rows: Sequence[str] = (), note: str = "") -> None:
        self._run, self._state, self._named = run, run.dive.state, rows
        self._note = for_a_seat(note, "note")

    def calls(self) -> list[str]:
        """The seat of each specialist, and of the auditor who may follow it."""
        cases = self._cases()
        return [name for case in cases for name in (case.staffing.seat, case.auditor and case.auditor.name) if name]

    def most_rows(self) -> int:
        return 1

    def advice(self) -> tuple[bool, str]:
        rows = self._rows()
        if not self._named:
            return bool(rows), f"{counted(len(rows), 'row')} staffed."
        if not rows:
            return False, _obstacle(self._state.map.row(self._named[0]))
        who = ", ".join(dict.fromkeys(f"{case.staffing.seat} ({case.staffing.skill})" for case in self._cases()))
        if any(row.ruling for row in rows):
            return False, f"Have {who} test it. That sets your ruling aside."
        if any(can_be_run(self._state, row) for row in rows):
            return False, f"Running something could settle it: have {who} try."
        return False, f"Have {who} settle it from the evidence."

    async def hold(self) -> None:
        with self._run.dive.claimed("Tier 2"):
            if new := {case.row.id: case.staffing for case in self._cases() if not case.is_staffed}:
                MapEditor(self._run.dive).apply(Staff(rows=tuple(new), staffings=tuple(new.values())))
            turn = asyncio.Semaphore(AT_ONCE)
            await all_of(case.settle(turn) for case in self._cases())

    def _rows(self) -> list[Row]:
        if self._named:
            return [row for row in in_scope(self._state, self._named) if not _obstacle(row)]
        return [row for row in self._state.map.rows.values() if row.awaits_specialist]

    def _cases(self) -> list["_Case"]:
        """A missing skill, seat or key stops everything here, before anything is spent."""
        run, cases = self._run, []
        router = Router(run.workspace, run.dive)
        seated = run.workspace.settings(run.dive).seat or on_trial(self._state)  # trial models sit only if chosen
        for row in self._rows():
            if not (seated or row.staffing):
                raise BadInput("There is no seat to be the specialist.", Remedy("set_up"))
            staffing = row.staffing if row.staffing and row.awaits_specialist else router.propose(row)
            staffing = staffing.model_copy(update={"note": self._note or staffing.note})
            router.skill(staffing.skill)
            run.seat(staffing.seat)
            auditor = auditor_for(run, router.seats, staffing.seat, row.stances())
            cases.append(_Case(run, router, row, staffing, auditor, run.job(row.id)))
        return cases


def _obstacle(row: Row) -> str:
    obstacles = {
        "The decision is yours. Send a specialist to a row that it turns on.": row.id == DECISION,
        "It is Out. Move it back first.": row.bucket == "out",
        "It has its verdict. Staff it again for another.": bool(row.verdict),
    }
    return "" if row.awaits_specialist else next((words for words, applies in obstacles.items() if applies), "")


@dataclass
class _Case:
    run: Run
    router: Router
    row: Row
    staffing: Staffing
    auditor: Seat | None
    job: Job

    @property
    def is_staffed(self) -> bool:
        return self.row.awaits_specialist and self.row.staffing == self.staffing

    async def settle(self, turn: asyncio.Semaphore) -> None:
        async with turn:
            with reporting(self.job, f"{self.row.id} ({self.staffing.skill}, {self.staffing.seat})"):
                verdict = await self._verdict()
        if verdict.acceptance:  # it was written here, so a recheck need not ask
            trust.grant(self.run.dive.folder / "brief.md", [check_permission(verdict.acceptance)])
        self.run.dive.record(Examined(row=self.row.id, verdict=verdict))
        self.job.finish(verdict.outcome)

    async def _verdict(self) -> Verdict:
        run, evidence = self.run, await self.run.evidence()
        caller = await run.caller(run.seat(self.staffing.seat), "tier2", self.job, may_search=True)
        case = f"{self.row.id} {len(self.row.history)}"
        skill = self.router.skill(self.staffing.skill)
        finding, reading, troubles = await investigate(
            caller, self.row, skill, Bench(run, evidence, f"specialist {case}")
        )
        citations = await asyncio.to_thread(checked_in, evidence, finding.citations, reading)
        bench = Bench(run, evidence, f"auditor {case}")
        checks = await _run_again(finding, bench)
        judged = await self._audit(finding, checks, bench)
        doubt = _doubt(finding, checks, judged, cited=any(citation.located for citation in citations))
        troubles += [check.obstacle or check.problem for check in checks if check.status is None]
        return Verdict(
            staffing=self.staffing,
            statement=statement_of(run.dive.state, self.row),
            outcome="inconclusive" if doubt else finding.outcome,
            reasoning=finding.reasoning,
            citations=citations,
            caveats=(*filter(None, [doubt]), *self._caveats(checks, troubles, trial=caller.seat.trial)),
            trial=caller.seat.trial,
            checks=checks,
            audit=judged,
            fix="" if doubt else finding.fix,
            paths=finding.paths,
            acceptance="" if doubt else await _acceptance(finding, checks, bench),
        )

    async def _audit(self, finding: Finding, checks: tuple[CheckRun, ...], bench: Bench) -> Audit | None:
        ran = [check for check in checks if check.status is not None]
        if not (self.auditor and ran) or finding.outcome == "inconclusive":
            return None
        statement = statement_of(self.run.dive.state, self.row)
        claim = f"This is {'true' if finding.outcome == 'proved' else 'false'}: {statement}"
        cited = every_citation(self.run.dive.state, self.row)
        return await audit(self.run, self.job, self.auditor, self.staffing.seat, claim, ran, bench.evidence, cited)

    def _caveats(self, checks: tuple[CheckRun, ...], troubles: list[str], *, trial: bool) -> list[str]:
        ran = any(check.status is not None for check in checks)
        why = f" ({troubles[0]})" if troubles else ""
        caveats = {
            f"static analysis: no check was run{why}": not ran,
            f"a check gave no result{why}": ran and bool(troubles),
            "no other seat could audit it": ran and not self.auditor,
            "it judged a row on which it had spoken": self.staffing.seat in self.row.stances(),
            TRIAL_WARNING: trial,
        }
        return [caveat for caveat, applies in caveats.items() if applies]


async def _run_again(finding: Finding, bench: Bench) -> tuple[CheckRun, ...]:
    checks = []
    for claimed in finding.checks:
        reported = {"claimed_status": claimed.exit_status, "claimed_output": claimed.output}
        checks.append((await bench.check(claimed.command)).model_copy(update=reported))
    return tuple(checks)


def _doubt(finding: Finding, checks: tuple[CheckRun, ...], judged: Audit | None, *, cited: bool) -> str:
    """Why the specialist's outcome does not stand."""
    said = f'it said "{finding.outcome}", but'
    if false := next((check for check in checks if check.contradicts_the_report), None):
        return f"{said} a check that it reported as exit {false.claimed_status} really ends with {false.ending}"
    if finding.outcome == "inconclusive":
        return ""
    if judged and not judged.upheld:
        found = "bears out only part of that" if judged.partly else "does not bear that out"
        return f"{said} the auditor found that the real output {found}"
    if not judged and any(check.status and check.claimed_status is None for check in checks):
        return f"{said} a check fails, and no auditor could say whether it should"
    return "" if cited or judged else f"{said} cited nothing that is in the freeze, and no check was confirmed"


async def _acceptance(finding: Finding, checks: tuple[CheckRun, ...], bench: Bench) -> str:
    """A command that already passes on the freeze could never show that a fix is in."""
    if finding.acceptance and (await bench.check(finding.acceptance)).status:
        return finding.acceptance
    return next((check.command for check in checks if check.status), "") if finding.fix else ""
