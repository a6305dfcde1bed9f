"""What is said on a row after the packets are sealed. None of it changes a blind stance or makes an Agree."""

from typing import Literal

from pydantic import Field

from macprobe.records.base import Record, Text
from macprobe.records.sealed import CheckedCitation
from macprobe.records.verdict import Outcome

Stress = Literal["ballot", "advocate", "debate"]
Reaction = Literal["supports", "objects", "abstains", "lands", "misses", "holds", "revises", "concedes"]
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
    on_opposite: bool = False
    """It was made on a row that says the opposite of this one. `side` is turned to fit, and `move` is as it was."""

    @property
    def takes_a_side(self) -> bool:
        """A debate only moves those who have a side already."""
        return self.move in ("supports", "objects", "lands")

    @property
    def label(self) -> str:
        if self.stage == "draft":
            return "a blind claim on another row, which the clerk found to oppose this one too"
        if self.stage == "ballot":
            return f"ballot, a second look{' at the opposite statement' * self.on_opposite}: {self.move}"
        if self.stage == "advocate":
            return (
                f"assigned advocate: {'lands' if self.move == 'lands' else 'does not land, having no found citation'}"
            )
        unearned = self.move != "holds" and not self.new_evidence
        return f"debate, round {self.round}: {self.move}" + " with no new evidence, which closes nothing" * unearned


class Staffing(Record):
    skill: Text
    seat: Text
    why: Text = ""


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

    def __str__(self) -> str:
        kin = "" if self.independent else ", not of another family,"
        return f"Auditor {self.seat}{kin} {'confirms' if self.upheld else 'does not confirm'} it: {self.reasoning}"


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
        return self.reasoning + (f" Proposed fix: {self.fix}" if self.fix else "")
