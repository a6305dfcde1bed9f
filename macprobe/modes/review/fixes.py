"""Whether earlier findings are still there at a review's head, by their checks and citations. No model takes part."""

import asyncio
from contextlib import ExitStack, suppress

from macprobe.asking.run import Run, all_of
from macprobe.errors import MacprobeError
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.since import look_up, look_up_excerpt
from macprobe.method.checks.checking import AT_ONCE
from macprobe.method.recheck.rechecking import by_citations
from macprobe.method.recheck.trials import Told, told_by
from macprobe.method.tier2.checks import Bench
from macprobe.modes.review.earlier import Earlier
from macprobe.records.follow_up import Finding
from macprobe.records.packet import ClaimCheck
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import one_line
from macprobe.store import trust
from macprobe.store.permissions import check_permission


async def rechecked(run: Run, reviews: list[Earlier], findings: list[Finding]) -> list[Finding]:
    if not findings:
        return []
    with ExitStack() as closing:
        head = _Head(run, await run.evidence(), reviews)
        for review in reviews:
            if any(each.dive == review.dive.state.id for each in findings):
                earlier = run.within(review.dive)
                closing.callback(earlier.close)
                with suppress(MacprobeError):  # a rebase may have taken its commit away
                    head.freezes[review.dive.state.id] = await earlier.evidence()
        await all_of(map(head.run, {check for each in findings if not each.ruling for check in each.checks}))
        return await asyncio.to_thread(lambda: list(map(head.tell, findings)))


class _Head:
    def __init__(self, run: Run, now: FrozenEvidence, reviews: list[Earlier]) -> None:
        self._now, self._bench, self._reviews = now, Bench(run, now, "the claims"), reviews
        self.freezes: dict[str, FrozenEvidence] = {}
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._told: dict[ClaimCheck, Told] = {}
        self._obstacles: dict[ClaimCheck, str] = {}

    async def run(self, check: ClaimCheck) -> None:
        if not any(_may_run(review, check) for review in self._reviews):
            self._obstacles[check] = "it waits for trust"
            return
        async with self._turns:
            ran = await self._bench.check(check.command)
        if ran.started:
            self._told[check] = told_by(check, ran)
        else:
            self._obstacles[check] = one_line(ran.obstacle)

    def tell(self, finding: Finding) -> Finding:
        """A check outweighs the citations, and one that still shows it outweighs any that do not."""
        told = [self._told[check] for check in finding.checks if check in self._told]
        obstacle = next((self._obstacles[check] for check in finding.checks if check in self._obstacles), None)
        for wanted in ("holds",) if obstacle else ("holds", "gone"):
            for now, why in told:
                if now == wanted:
                    return finding.model_copy(update={"now": now, "why": why, "ran": True, "put_off": False})
        cited = (each for claim in finding.claims for each in claim.citations)
        now, why = by_citations({each.place: self._look_up(finding, each) for each in cited})
        doubts = [f"its check was not run: {obstacle}"] if obstacle else [each.why for each in told[:1]]
        why = "; ".join([why, *doubts])
        return finding.model_copy(update={"now": now, "why": why, "ran": False, "put_off": bool(obstacle)})

    def _look_up(self, finding: Finding, citation: CheckedCitation) -> str:
        then = self.freezes.get(finding.dive)
        found = look_up(citation, then, self._now) if then else "unchecked"
        return look_up_excerpt(citation, self._now) if found == "unchecked" else found


def _may_run(review: Earlier, check: ClaimCheck) -> bool:
    """A review that came through git brings someone else's commands. One outside git is the operator's own."""
    if review.tracked:
        return trust.allows(review.dive.folder / "brief.md", check_permission(check.command))
    handed_on = (each.checks for each in review.findings if not (each.put_off or each.ruling))
    return check in review.dive.state.checks or any(check in checks for checks in handed_on)
