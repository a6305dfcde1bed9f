"""What an audit is held against: tenets, from a document or an earlier dive's rulings."""

from typing import Literal

from macprobe.records.base import Record, Text

MAX_TENETS = 200
Standing = Literal["broken", "unconfirmed", "kept", "unseen"]
MEANINGS: dict[Standing, str] = {
    "broken": "a finding contradicts it",
    "unconfirmed": "a finding looks related; say whether it is kept or broken",
    "kept": "a finding bears it out",
    "unseen": "no seat spoke to it, which does not show that it is kept",
}


class Tenet(Record):
    id: Text
    text: Text
    source: Text
    standing: Standing = "unseen"
    statements: tuple[Text, ...] = ()
    """The findings that bear on it. They are followed through merges and splits, as a row's id could not be."""
    marked: Text = ""
    """Who set its standing by hand, and why."""
