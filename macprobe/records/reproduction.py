"""What came of running a claim's check. A check can print anything, so reproduced is less than proved."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.packet import ClaimCheck

Status = Literal["reproduced", "not_reproduced", "not_run"]
Obstacle = Literal["no_sandbox", "off", "untrusted", "late", "failed"]
NEW, OLD = "new in this change", "already there"


class Reproduction(Record):
    """One check on one state of the evidence."""

    status: Status
    why: Text = ""
    """A clause: why it was not run, or why text that is in the output does not count."""
    output: Text = ""
    """Redacted, and cut."""
    exit_status: int | None = None

    @property
    def label(self) -> str:
        return self.status.replace("_", " ")

    @property
    def account(self) -> str:
        return f"{self.label}: {self.why}" if self.why else self.label

    def cut(self, text: str, chars: int) -> "Reproduction":
        """With the part of its output around the text, or else its end."""
        output = self.output.rstrip()
        at = output.rfind(text)
        end = len(output) if at < 0 else min(len(output), max(chars, at + len(text) + chars // 4))
        start = max(0, end - chars)
        return self.model_copy(update={"output": "…" * bool(start) + output[start:end] + "…" * (end < len(output))})


class CheckOutcome(Record):
    check: ClaimCheck
    head: Reproduction
    base: Reproduction | None = None
    """None where the evidence is no diff."""
    obstacle: Obstacle | None = None
    """What kept it from running that is no fault of its own. Such a check is tried again."""

    @property
    def reproduced(self) -> bool:
        return self.head.status == "reproduced"

    @property
    def failed(self) -> bool:
        return self.head.status == "not_reproduced"

    @property
    def at_base(self) -> Status:
        return self.base.status if self.base else "not_run"

    @property
    def is_new(self) -> bool:
        return self.reproduced and self.at_base == "not_reproduced"

    @property
    def was_there(self) -> bool:
        return self.reproduced and self.at_base == "reproduced"

    @property
    def label(self) -> str:
        return self.head.label + f", {NEW}" * self.is_new + f", {OLD}" * self.was_there

    @property
    def rank(self) -> int:
        """The lower, the more it tells."""
        return (self.is_new, self.was_there, self.reproduced, self.failed, True).index(True)

    def cut(self, chars: int) -> "CheckOutcome":
        head, base = (each and each.cut(self.check.shows, chars) for each in (self.head, self.base))
        return self.model_copy(update={"head": head, "base": base})

    @property
    def runs(self) -> list[tuple[str, Reproduction]]:
        """Each under the name of what it ran on."""
        return [("this change", self.head), ("base", self.base)] if self.base else [("result", self.head)]


class Checked(Record):
    """A journal entry. Each outcome takes the place of any earlier one of the same check."""

    kind: Literal["checked"] = "checked"
    outcomes: tuple[CheckOutcome, ...]
