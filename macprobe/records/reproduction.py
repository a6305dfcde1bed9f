"""What came of running a claim's check. A check can print anything, so reproduced is less than proved."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.packet import ClaimCheck

Status = Literal["reproduced", "not_reproduced", "not_run"]


class Reproduction(Record):
    """One check on one state of the evidence."""

    status: Status
    why: Text = ""
    """A clause: why it was not run, or why text that is in the output does not count."""
    output: Text = ""
    """Redacted, and cut down to the part around the text, or else to its end."""
    exit_status: int | None = None


class CheckOutcome(Record):
    check: ClaimCheck
    head: Reproduction
    base: Reproduction | None = None
    """None where the evidence is no diff."""

    @property
    def reproduced(self) -> bool:
        return self.head.status == "reproduced"

    @property
    def at_base(self) -> Status:
        return self.base.status if self.base else "not_run"

    @property
    def is_new(self) -> bool:
        return self.reproduced and self.at_base == "not_reproduced"

    @property
    def was_there(self) -> bool:
        return self.reproduced and self.at_base == "reproduced"


class Checked(Record):
    """A journal entry. Each outcome takes the place of any earlier one of the same check."""

    kind: Literal["checked"] = "checked"
    outcomes: tuple[CheckOutcome, ...]
