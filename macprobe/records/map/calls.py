"""The calls that the Integrator makes on a row."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.packet import ClaimKind

Bucket = Literal["disagree", "unknown", "agree", "out"]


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
