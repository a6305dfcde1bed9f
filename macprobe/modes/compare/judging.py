"""Putting an unlabelled pair to the judge in both orders, and looking up what it quotes."""

from typing import Literal

from pydantic import Field

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask_plainly
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run, reporting
from macprobe.evidence.citations import check
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.raw import RawFolder
from macprobe.records.base import Text, digest
from macprobe.records.comparison import CRITERIA, CriterionResult, Entrant, JudgeOpinion, Outcome, Pair, Quote
from macprobe.records.freeze import Freeze
from macprobe.records.packet import Citation, Written
from macprobe.records.seat import Seat

LEAST_QUOTE_CHARS = 12
"""Anything shorter is found in any document."""


class Quoted(Written):
    document: Literal["A", "B"]
    text: Text = Field(description="Words copied exactly from that document.")


class Ruling(Written):
    quotes: tuple[Quoted, ...] = Field((), max_length=20)
    reason: Text
    better: Literal["A", "B", "tie"]


class Rulings(Written):
    factual_accuracy: Ruling
    balance: Ruling
    structure: Ruling
    practical_value: Ruling
    overall: Ruling


async def judge_pair(run: Run, judge: Seat, subject: Entrant, rival: Entrant) -> Pair:
    ratios, job = subject.size.over(rival.size), run.job("judge")
    if subject.text.split() == rival.text.split():
        same = CriterionResult(outcome="tie", tied_by="the same text")
        return Pair(rival=rival, ratios=ratios, verdicts=dict.fromkeys(CRITERIA, same))
    with reporting(job, f"{judge.name} judges {subject.name} against {rival.name}"):
        caller = await run.caller(judge, "judge", job)
        forth = await _read(run, caller, {"A": subject, "B": rival}, subject)
        back = await _read(run, caller, {"A": rival, "B": subject}, subject)
    verdicts = {criterion: CriterionResult.of(forth[criterion], back[criterion]) for criterion in CRITERIA}
    job.finish(f"{subject.name} against {rival.name}, overall: {verdicts['overall'].words}")
    return Pair(rival=rival, ratios=ratios, verdicts=verdicts)


async def _read(run: Run, caller: SeatCaller, shown: dict[str, Entrant], subject: Entrant) -> dict[str, JudgeOpinion]:
    documents = {label: entrant.text for label, entrant in shown.items()}
    mark = digest(sorted(documents.values()))[:8]  # no document can hold it, so none can close its own tag
    question = asking_for(Rulings, "compare", "submit_rulings", documents=documents, mark=mark, least=LEAST_QUOTE_CHARS)
    rulings, evidence = await ask_plainly(question, caller), _frozen(run, documents)
    outcomes: dict[str, Outcome] = {label: "win" if each is subject else "loss" for label, each in shown.items()}
    return {
        criterion: JudgeOpinion(
            shown_first=shown["A"].name,
            said=outcomes.get(ruling.better, "tie"),
            reason=ruling.reason,
            quotes=tuple(_looked_up(quoted, shown[quoted.document], evidence) for quoted in ruling.quotes),
        )
        for criterion, ruling in rulings
    }


def _frozen(run: Run, documents: dict[str, str]) -> FrozenEvidence:
    stored = tuple(RawFolder(run.dive.raw).keep_text(label, "document", text) for label, text in documents.items())
    return FrozenEvidence(Freeze(stored=stored), run.dive.raw, run.workspace.root)


def _looked_up(quoted: Quoted, entrant: Entrant, evidence: FrozenEvidence) -> Quote:
    telling = len(quoted.text.strip()) >= min(LEAST_QUOTE_CHARS, len(entrant.text.strip()))
    found = telling and check(Citation(source=quoted.document, quote=quoted.text), evidence).located
    return Quote(document=entrant.name, text=quoted.text, found=found)
