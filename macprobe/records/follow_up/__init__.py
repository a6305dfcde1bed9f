"""What the journal keeps of a follow-up. No seat is shown any of it."""

from typing import Literal, Self

from pydantic import model_validator

from macprobe.records.base import Record, Text
from macprobe.records.map.calls import Overrule, Ruling, Sorting
from macprobe.records.packet import ClaimCheck, Severity
from macprobe.records.recheck import Now
from macprobe.records.sealed import Statement

How = Literal["words", "lines", "likeness"]


class BriefFile(Record):
    """The file that a dive was opened from, as it then was."""

    kind: Literal["brief_file"] = "brief_file"
    path: Text
    seal: str


class Followed(Record):
    """In the earlier dive's journal."""

    kind: Literal["followed"] = "followed"
    dive: Text
    edits: tuple[str, ...] = ()
    """The seals of its edited briefs, which need not be offered again."""


class EarlierRow(Record):
    id: Text
    kind: Literal["decision", "crux", "claim", "question"]
    text: Text
    label: Text
    severity: Severity
    held: Text | None = None
    ruling: Ruling | None = None
    parking: Overrule | None = None
    sorting: Sorting | None = None


class Match(Record):
    earlier: Text
    anchor: Text
    """A statement, which is followed through merges and splits, or else a row."""
    side: Text = "for"
    """The side of the earlier row that the anchor takes."""
    how: How


class Finding(Record):
    """A problem that an earlier review of the same subject found, and what became of it at this head."""

    dive: Text
    row: Text
    title: Text
    severity: Severity
    claims: tuple[Statement, ...] = ()
    checks: tuple[ClaimCheck, ...] = ()
    """Those that reproduced it. With them and the claims, it can be rechecked once its own review is gone."""
    now: Now = "unchecked"
    """By its check and its citations, whatever the seats said."""
    why: Text = ""
    ran: bool = False
    """A check told."""
    put_off: bool = False
    """What could tell was out of reach, so it is tried again."""
    at_base: bool = False
    """Its check reproduced it on the base too."""
    ruling: Ruling | None = None
    """It was ruled false."""
    anchors: tuple[Text, ...] = ()
    """The statements that raise it again."""
    same_as: Text = ""
    """The key of the first finding of which it is a repeat."""
    old_news: bool = False
    """The review before this one had found it fixed already."""

    @property
    def first(self) -> str:
        return self.same_as or self.key

    @property
    def key(self) -> str:
        return f"{self.dive} {self.row}"


class Compared(Record):
    """The earlier map as it stood, so that a follow-up can be read without it."""

    kind: Literal["compared"] = "compared"
    rows: tuple[EarlierRow, ...]
    options: dict[Text, Text]
    matches: tuple[Match, ...]
    findings: tuple[Finding, ...] = ()
    """For a review, those of all the reviews before it."""

    @model_validator(mode="after")
    def _matches_have_rows(self) -> Self:
        if absent := {each.earlier for each in self.matches} - {row.id for row in self.rows}:
            raise ValueError(f'a match names "{min(absent)}", which is none of the earlier rows')
        return self
