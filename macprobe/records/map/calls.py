"""The calls that the Integrator makes on a row."""

from collections.abc import Iterable
from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.packet import ClaimKind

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


class Ruling(Record):
    by: Text
    why: Text
    side: Text | None = None


class Sorting(Record):
    """The Integrator's word on what a row reports, if `side` stands. It replaces the seats' and the clerk's."""

    by: Text
    reports: ClaimKind
    options: tuple[Text, ...] = ()
    side: Text = "for"
