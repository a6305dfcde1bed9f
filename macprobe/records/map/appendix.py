"""What is said on a row after the packets are sealed. None of it changes a blind stance or makes an Agree."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.sealed import CheckedCitation
from macprobe.records.verdict import Outcome

Stress = Literal["ballot", "advocate", "debate"]
Reaction = Literal[
    "supports", "objects", "partly", "abstains", "lands", "misses", "holds", "revises", "concedes", "restates"
]
_TRIAL_IN_FORMAT_1 = "trial-size models, unfit for real decisions"


class Remark(Record):
    stage: Stress | Literal["draft"]
    seat: Text
    move: Reaction
    side: Text
    words: Text
    citations: tuple[CheckedCitation, ...] = ()
    round: int = 0
    new_evidence: bool = False
    persuaded: bool = False
    """It concedes to a side that had shown it a found quote."""
    on_opposite: bool = False
    """It was made on a row that says the opposite of this one. `side` is turned to fit, and `move` is as it was."""

    @property
    def takes_a_side(self) -> bool:
        """A debate only moves those who have a side already."""
        return self.move in ("supports", "objects", "lands")

    @property
    def counts(self) -> bool:
        """In a debate, whether the seat is now on `side`."""
        return self.new_evidence or self.persuaded or self.move == "restates"

    @property
    def label(self) -> str:
        if self.stage == "draft":
            return "a blind claim on another row, which the clerk found to oppose this one too"
        if self.stage == "ballot":
            found = "partly true" if self.move == "partly" else self.move
            return f"ballot, a second look{' at the opposite statement' * self.on_opposite}: {found}"
        if self.stage == "advocate":
            return (
                f"assigned advocate: {'lands' if self.move == 'lands' else 'does not land, having no found citation'}"
            )
        if self.persuaded:
            return f"debate, round {self.round}: concedes to the other side's found evidence"
        unearned = self.move != "holds" and not self.counts
        return f"debate, round {self.round}: {self.move}" + " with no new evidence, which closes nothing" * unearned


class Staffing(Record):
    skill: Text
    seat: Text
    why: Text = ""
    note: Text = ""
    """From the operator to the specialist."""


class CheckRun(Record):
    """A command, and what really happened when macprobe ran it in a fresh sandbox."""

    command: Text
    status: int | None
    output: Text
    started: bool = True
    problem: Text = ""
    """Why it has no status: a limit stopped it, or it could not be run."""
    obstacle: Text = ""
    """What kept it from starting."""
    cut: bool = False
    """The middle of the output was left out."""
    claimed_status: int | None = None
    claimed_output: Text = ""

    @property
    def contradicts_the_report(self) -> bool:
        return None not in (self.status, self.claimed_status) and (self.status == 0) != (self.claimed_status == 0)

    @property
    def ending(self) -> str:
        return f"exit {self.status}" if self.status is not None else self.problem


class Audit(Record):
    seat: Text
    independent: bool
    """It is of another known family than the seat whose work it judged."""
    upheld: bool
    reasoning: Text
    partly: bool = False
    """Some of it was borne out. It is then not upheld, and `reasoning` says which part."""

    def __str__(self) -> str:
        kin = "" if self.independent else ", not of another family,"
        finds = "confirms" if self.upheld else "confirms only part of" if self.partly else "does not confirm"
        return f"Auditor {self.seat}{kin} {finds} it: {self.reasoning}"


class Verdict(Record):
    staffing: Staffing
    statement: Text
    outcome: Outcome
    reasoning: Text
    citations: tuple[CheckedCitation, ...] = ()
    caveats: tuple[Text, ...] = ()
    trial: bool = Field(default_factory=lambda stored: _TRIAL_IN_FORMAT_1 in stored.get("caveats", ()))
    """The specialist was a trial-size model."""
    checks: tuple[CheckRun, ...] = ()
    audit: Audit | None = None
    fix: Text = ""
    paths: tuple[Text, ...] = ()
    acceptance: Text = ""
    """A command that fails on the freeze, and should pass once the fix is in."""

    @property
    def side(self) -> str | None:
        return {"proved": "for", "killed": "against"}.get(self.outcome)

    @property
    def findings(self) -> str:
        """What is kept of it once it is history."""
        partial = f" {self.audit}" if self.audit and self.audit.partly else ""
        return self.reasoning + partial + (f" Proposed fix: {self.fix}" if self.fix else "")


def in_part(remarks: Sequence[Remark], verdict: Verdict | None) -> bool:
    """A ballot or an audit found only part of the row to hold, and no verdict has settled the whole."""
    if verdict and verdict.side:
        return False
    return bool(verdict and verdict.audit and verdict.audit.partly) or any(r.move == "partly" for r in remarks)
