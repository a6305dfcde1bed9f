"""What became of a dive's rows at a later commit."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from macprobe.errors import Remedy
from macprobe.records.base import Record, Text
from macprobe.records.freeze import Hash

Now = Literal["gone", "changed", "holds", "unchecked"]
MOVED: tuple[Now, ...] = ("gone", "changed")


class RowNow(Record):
    id: Text
    now: Now
    why: Text
    commit: Hash | None = None
    """None where a site was measured."""
    side: Text | None = None
    """The side that a check showed on the freeze. None where no check could tell."""

    @property
    def account(self) -> str:
        return f"{self.now} {f'at {self.commit[:7]}' if self.commit else 'on the site'}: {self.why}"


class Rechecked(Record):
    """A journal entry, with only the rows whose result is news."""

    kind: Literal["rechecked"] = "rechecked"
    rows: tuple[RowNow, ...]


@dataclass
class Recheck:
    commit: str | None
    rows: tuple[RowNow, ...]
    notes: list[str]
    put_off: set[str] = field(default_factory=set)
    """The rows with a command that could not be tried."""
    remedy: Remedy | None = None
    """For the last note."""
    unmeasured: set[str] = field(default_factory=set)
    """The rows that cite a page's fact which could not be measured again."""

    @property
    def tally(self) -> str:
        results = [row.now for row in self.rows]
        return ", ".join(f"{results.count(now)} {now}" for now in get_args(Now) if now in results)
