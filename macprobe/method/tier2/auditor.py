"""The auditor took no part in the work and is shown no report, only what commands really printed."""

from collections.abc import Collection, Sequence

from macprobe.asking.clerks import clerks
from macprobe.asking.conversation import ask
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run
from macprobe.asking.sizes import AUDIT_CHARS
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.method.tier1.filing import checked_in
from macprobe.records.events import Job
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.map.appendix import Audit, CheckRun
from macprobe.records.sealed import CheckedCitation
from macprobe.records.seat import Seat
from macprobe.records.verdict import Judgement


def auditor_for(run: Run, preferred: Sequence[str], executor: str | None, interested: Collection[str]) -> Seat | None:
    """`preferred` is the executors' order of preference. The auditor is sought from its other end."""
    settings, failed = run.workspace.settings(run.dive), run.dive.state.failures
    capable = {seat.name: seat for seat in clerks(settings)}
    worker = settings.seats.get(executor or "")
    others = [capable[name] for name in reversed(preferred) if name in capable and name != executor]
    return min(
        others,
        key=lambda seat: (seat.name in failed, not is_stranger(seat, worker), seat.name in interested),
        default=None,
    )


async def audit(
    run: Run,
    job: Job,
    seat: Seat,
    executor: str | None,
    claim: str,
    runs: Sequence[CheckRun],
    evidence: FrozenEvidence,
    cited: Sequence[CheckedCitation] = (),
) -> Audit:
    job.note(f"the auditor, {seat.name}, is judging the real output")
    question = asking_for(Judgement, "auditor", "submit_audit", claim=claim, runs=runs)
    judgement, reading = await ask(
        question, await run.caller(seat, "audit", job, evidence=evidence), evidence, claim, cited, AUDIT_CHARS
    )
    founded = bool(runs) or any(citation.located for citation in checked_in(evidence, judgement.citations, reading))
    upheld, partly = judgement.borne_out == "true", judgement.borne_out == "partly"
    unfounded = " (It cited nothing that was found.)" * ((upheld or partly) and not founded)
    return Audit(
        seat=seat.name,
        independent=is_stranger(seat, run.workspace.settings(run.dive).seats.get(executor or "")),
        upheld=upheld and founded,
        partly=partly,
        reasoning=judgement.before(judgement.reasoning) + unfounded,
    )


def is_stranger(seat: Seat, worker: Seat | None) -> bool:
    return worker is None or (seat.lab != worker.lab and UNKNOWN_FAMILY not in (seat.lab, worker.lab))
