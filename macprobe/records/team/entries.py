"""What colleagues add to a journal. None of it moves a row, and none of it is shown to a seat."""

from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.map.calls import Ruling


class Commented(Record):
    kind: Literal["commented"] = "commented"
    row: Text
    text: Text
    statements: tuple[Text, ...] = ()
    """Those that were on the row, so that the comment goes with any that are split off."""
    objects_to: Ruling | None = None
    """With this it is an objection."""


class Withdrawn(Record):
    kind: Literal["withdrawn"] = "withdrawn"
    objections: tuple[Text, ...]
    """Their entries."""


class Cosigned(Record):
    kind: Literal["cosigned"] = "cosigned"
    covers: Text


class HandedOver(Record):
    kind: Literal["handed_over"] = "handed_over"
    previous: Text
    to: Text
    why: Text = ""


TeamEntry = Commented | Withdrawn | Cosigned | HandedOver
