"""A statement's place on a row, and a row's place among the others."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.packet import UNSURE, Severity
from macprobe.records.sealed import Reported, Statement

Link = Literal["own", "id", "clerk", "integrator", "unconfirmed"]
"""Why a statement is on a row. With "own", the row was worded from it."""


class Position(Record):
    """A statement's place on a row. On the decision row a side is an option's id, or the id of a choice."""

    statement: Text
    seat: Text
    side: Text
    link: Link
    severity: Severity = "minor"
    tainted: bool = False
    corrected_from: Text | None = None
    reports: Reported | None = None
    options: tuple[Text, ...] = ()

    @classmethod
    def of(cls, statement: Statement, side: str, link: Link) -> "Position":
        return cls(
            statement=statement.id,
            seat=statement.seat,
            side=side,
            link=link,
            severity=statement.severity,
            tainted=statement.tainted,
            reports=statement.reports,
            options=statement.options,
        )

    @property
    def firm(self) -> bool:
        return self.link != "unconfirmed" and self.side != UNSURE


class Context(Record):
    """What the rest of the map means for a row. It is worked out from the map, and never stored."""

    avoided: bool = False
    """It is a problem only with options that were not chosen."""
    effects: tuple[str, ...] = ()
    severity: str = "minor"
    """That of its gravest effect."""
    cause: str | None = None
    held: str | None = None
    parked: bool = False
    """This and `held` follow from the call on its cause."""
