"""The baseline and the judge of benchmarks/regressions.py. Each question is one call, with no tools."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from macprobe import Dive
from macprobe.errors import BadInput, SeatFailed
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.formats.answers import read_answer
from macprobe.records.brief import Brief
from macprobe.records.call import Call, tokens
from macprobe.records.freeze import DIFF_PREFIX
from macprobe.records.packet import Written
from macprobe.seats.wire import Fault

T = TypeVar("T", bound=Written)

REVIEW = """\
You are reviewing a change to a repository. {question} {anti_brief}.
Report every problem that you find. A blocker is one that must be fixed before the change merges.

<diff>
{diff}
</diff>

Reply with JSON alone: {{"findings": [{{"text": "what goes wrong, and when", "severity": "blocker|major|minor"}}]}}
The list may be empty."""

MATCH = """\
A change was merged with this fault, which was fixed later:
<fault>
{fault}
</fault>

This review of the change was written without knowing that:
<review>
{review}
</review>

Does the review report this fault? It does if it names the same wrong behaviour, or the defect that causes it, as a \
problem. Another problem in the same lines, a general warning or a call for tests does not count.
Reply with JSON alone: {{"why": "a sentence, quoting the review if it does", "found": true or false}}"""

WEIGH = """\
Here is a change, and the changed files as it leaves them.
<diff>
{diff}
</diff>
{files}

A reviewer said that this must be fixed before the change merges:
<blocker>
{blocker}
</blocker>

It is "true" if the change really brings this problem, "false" if the code does not behave so or already did before \
the change, and "unsure" if what you see cannot settle it.
Reply with JSON alone: {{"why": "a sentence or two", "verdict": "true|false|unsure"}}"""


class Review(NamedTuple):
    shown: str
    """All that its reader gets."""
    blockers: list[str]
    reproduced: int
    tokens: int
    calls: int


class Finding(Written):
    text: str
    severity: Literal["blocker", "major", "minor"]


class Findings(Written):
    findings: list[Finding]


class Match(Written):
    why: str
    found: bool


class Weighed(Written):
    why: str
    verdict: Literal["true", "false", "unsure"]


def text_of(evidence: FrozenEvidence, source: str) -> str:
    return "\n".join(evidence.lines(source))


def diff_of(evidence: FrozenEvidence) -> str:
    """From the freeze, so that it is the panel's diff, with the same secrets taken out."""
    return "\n".join(f"{source}\n{text_of(evidence, source)}" for source in evidence.diffs)


@dataclass
class Examiner:
    ledger: Dive
    """It pays for the calls, and replays them in a later run."""
    evidence: FrozenEvidence

    async def review(self, seat: str, brief: Brief, diff: str) -> Review:
        text = REVIEW.format(question=brief.question, anti_brief=". ".join(brief.anti_brief), diff=diff)
        answer, call = await self._ask(seat, "baseline", text, Findings)
        shown = "\n".join(f"- {each.severity}: {each.text}" for each in answer.findings) or "No problem was found."
        blockers = [each.text for each in answer.findings if each.severity == "blocker"]
        return Review(shown, blockers, reproduced=0, tokens=tokens([call]), calls=1)

    async def match(self, judge: str, fault: str, review: str) -> Match:
        return (await self._ask(judge, "judge", MATCH.format(fault=fault, review=review), Match))[0]

    async def weigh(self, judge: str, blocker: str) -> Weighed:
        changed = (source.removeprefix(DIFF_PREFIX) for source in self.evidence.diffs)
        files = "\n".join(
            f'<file path="{path}">\n{text_of(self.evidence, path)}\n</file>'
            for path in changed
            if path in self.evidence.sizes
        )
        text = WEIGH.format(diff=diff_of(self.evidence), files=files, blocker=blocker)
        return (await self._ask(judge, "judge", text, Weighed))[0]

    async def _ask(self, seat: str, stage: str, text: str, kind: type[T]) -> tuple[T, Call]:
        run = self.ledger.run
        caller = await run.caller(run.seat(seat), stage, run.job(seat))
        try:
            reply = await caller.ask([{"role": "user", "content": text}])
            return read_answer(kind, reply.text, []), caller.turns[-1].call
        except Fault as fault:
            raise SeatFailed(f"The {stage} failed: {fault}") from None
        except BadInput as problem:
            raise SeatFailed(f"The {stage} gave no answer: {problem}. See {caller.set_aside(1)}.") from None
