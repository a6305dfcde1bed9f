"""What came of giving a work item to a coding agent."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.freeze import Hash
from macprobe.records.map.appendix import Audit, CheckRun

Outcome = Literal["passed", "unchecked", "failed", "rejected", "unfit", "no_change"]
"""`unchecked`: there was no check to run. `failed`: a check did. `rejected`: the auditor was not convinced.
`unfit`: the patch was too large or could not be applied, and was not checked."""


class Flag(Record):
    """A change that the operator should look at before any other."""

    kind: Literal["outside_paths", "check", "left_out"]
    """`check`: the check names or runs the file. `left_out`: it was not the builder's to write, and is in no patch."""
    path: Text


class Trial(Record):
    """One check, without the patch and with it."""

    before: CheckRun
    after: CheckRun | None = None
    shows: Text = ""
    """The text that a claim's check prints while the problem is there. Empty for an item's own check."""
    passed: bool = False


class Built(Record):
    """A journal entry. An item's latest one stands."""

    kind: Literal["built"] = "built"
    id: Text
    item: Text
    builder: Text
    model: Text = ""
    family: Text = ""
    base: Hash
    """The commit that was checked out. The builder's copy also had any uncommitted changes to tracked files."""
    attempts: int
    seconds: float
    outcome: Outcome
    patch: Hash | None = None
    """The SHA-256 of the last attempt's patch. None if nothing was changed."""
    paths: tuple[Text, ...] = ()
    """The files that the patch touches."""
    flags: tuple[Flag, ...] = ()
    trials: tuple[Trial, ...] = ()
    audit: Audit | None = None
    problem: Text = ""
    """What code found wrong with it, where the outcome does not say it all."""
    report: Text = ""
    """The builder's last words, which nothing has checked."""

    @property
    def accepted(self) -> bool:
        return self.outcome in ("passed", "unchecked")

    @property
    def auditor(self) -> str | None:
        return self.audit.seat if self.audit else None
