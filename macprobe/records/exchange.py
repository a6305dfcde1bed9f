"""The operator's own question about a row, and one seat's answer. It takes no side, so it moves nothing."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.sealed import CheckedCitation


class Exchange(Record):
    kind: Literal["asked"] = "asked"
    row: Text
    statement: Text
    """The row's words when it was asked."""
    asker: Text
    question: Text
    seat: Text
    answer: Text
    citations: tuple[CheckedCitation, ...] = ()
    recalled: tuple[Text, ...] = ()
    """What the answer takes from the seat's memory."""
