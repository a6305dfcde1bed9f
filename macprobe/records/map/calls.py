"""The calls that the Integrator makes on a row."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.freeze import Hash
from macprobe.records.packet import ClaimKind
from macprobe.records.recheck import Now

Bucket = Literal["disagree", "unknown", "agree", "out"]
SIDE_WORDS = {"for": "true", "against": "false"}
"""How the stored sides of a statement are shown, and may be typed."""


def as_typed(sides: Iterable[str]) -> str:
    return ", ".join(SIDE_WORDS.get(side, side) for side in sides)


def stored_side(typed: str) -> str:
    return next((side for side, word in SIDE_WORDS.items() if word == typed.casefold()), typed)


class Overrule(Record):
    bucket: Bucket
    by: Text
    why: Text


class Ground(Record):
    """What a ruling rests on, and how things stood when it was made."""

    rows: tuple[Text, ...] = ()
    paths: tuple[Text, ...] = ()
    revisit: date | None = None
    commit: Hash | None = None
    known: dict[Text, Now] = {}
    """The rows that a recheck had already found gone or changed."""

    def __str__(self) -> str:
        names = ", ".join((*self.rows, *self.paths))
        return " ".join([f"Rests on {names}."] * bool(names) + [f"Revisit on {self.revisit}."] * bool(self.revisit))


class Ruling(Record):
    by: Text
    why: Text
    side: Text | None = None
    ground: Ground | None = None

    @property
    def rests(self) -> str:
        return str(self.ground or "")

    @property
    def account(self) -> str:
        return f"{self.why} ({self.rests})" if self.rests else self.why


class Sorting(Record):
    """The Integrator's word on what a row reports, if `side` stands. It replaces the seats' and the clerk's."""

    by: Text
    reports: ClaimKind
    options: tuple[Text, ...] = ()
    side: Text = "for"
