"""Two people did things that cannot both stand. Both are kept and shown, until the Integrator settles it."""

from datetime import datetime

from macprobe.records.base import Record, Text


class Side(Record):
    entry: str
    """The id of the journal entry."""
    by: Text
    at: datetime
    words: Text
    """What they did and why, to follow their name: "ruled it true: the log shows it"."""

    def __str__(self) -> str:
        return f"{self.by} {self.words}"


class Conflict(Record):
    """Worked out from the journal, and never stored."""

    about: str
    """What differs, as a noun: "ruling", "wording", "plan"."""
    sides: tuple[Side, ...]
    rows: tuple[str, ...] = ()
    """The rows of the map that wait on it."""
    item: str | None = None
    """The work item that waits on it."""

    @property
    def subject(self) -> str:
        return self.item or ", ".join(self.rows)

    def __str__(self) -> str:
        sides = "; ".join(f"({number}) {side}" for number, side in enumerate(self.sides, 1))
        return f"conflict over the {self.about}: {sides}"
