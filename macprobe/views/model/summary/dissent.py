"""Who spoke against what stands, in their own words."""

from collections.abc import Iterator
from typing import NamedTuple

from macprobe.records.map.debate import debating_sides
from macprobe.records.map.row import DECISION
from macprobe.records.packet import UNSURE
from macprobe.views.model import DiveView
from macprobe.views.model.rows import RowView, Side
from macprobe.views.model.summary.shape import ENTRY_CHARS, Entry, excerpt, quoted

_CHOICE_CHARS = 60


class _Spoken(NamedTuple):
    who: str
    side: Side
    words: str


def dissent(dive: DiveView) -> tuple[Entry, ...]:
    """An entry for each dissenter on each row, the decision first. While that is open, every choice is one."""
    rows = sorted(dive.rows, key=lambda row: (row.id != DECISION, not row.blocking))
    seats = (_entry(dive, row, spoken) for row in rows for spoken in _dissenters(row))
    return (*(entry for row in rows for entry in _objections(row)), *seats)


def _objections(row: RowView) -> Iterator[Entry]:
    """Colleagues come before seats, so that a short summary never leaves them out for a model."""
    about = "the decision" if row.id == DECISION else f"“{excerpt(row.record.label).rstrip('.')}”"
    return (
        Entry(f"{each.by} objects to the ruling on {about}{_saying(each.text)}", "", row.id) for each in row.objections
    )


def _dissenters(row: RowView) -> list[_Spoken]:
    record, spoken = row.record, list(_sides_taken(row))
    if not (record.held or record.contested or row.id == DECISION):
        return []
    leading = record.held if record.held or row.id == DECISION else _most_taken(spoken)
    return [each for each in spoken if each.side.id != leading]


def _most_taken(spoken: list[_Spoken]) -> str:
    """It only picks whom to quote on an open row. On a tie the row's own words speak for the other side."""
    sides = [each.side.id for each in spoken]
    return max(("for", "against"), key=sides.count)


def _sides_taken(row: RowView) -> Iterator[_Spoken]:
    """Each seat once on each side, with the first words that it gave there."""
    blind = [_Spoken(each.seat.name, each.side, each.words) for each in row.positions]
    later = [
        _Spoken(f"{remark.seat} ({remark.stage})", side, remark.words)
        for remark, side in row.remarks
        if remark.takes_a_side
    ]
    firsts: dict[tuple[str, str], _Spoken] = {}
    for each in (*blind, *later):
        firsts.setdefault((each.who, each.side.id), each)
    return (each for each in firsts.values() if each.side.id != UNSURE)


def _entry(dive: DiveView, row: RowView, spoken: _Spoken) -> Entry:
    if row.id == DECISION:
        packet = dive.packets[spoken.who].sealed.packet if spoken.who in dive.packets else None
        option = quoted(dive.brief.options_by_id.get(spoken.side.id, spoken.side.name), _CHOICE_CHARS)
        chose = f"{spoken.who} chose {option}{_saying(packet.summary if packet else spoken.words)}"
        return Entry(chose, "on conditions" if packet and packet.conditions else "", row.id)
    record = row.record
    if spoken.words == record.text:
        stance = f"{spoken.who} says {quoted(spoken.words, ENTRY_CHARS)}"
    else:
        stance = f"{spoken.who} says “{excerpt(record.label).rstrip('.')}” is {spoken.side.name}{_saying(spoken.words)}"
    return Entry(stance, _fate(row, spoken.who), row.id)


def _fate(row: RowView, seat: str) -> str:
    if not (held := row.record.held):
        return "parked" if row.bucket == "out" else "still open"
    return "conceded in debate" if (seat, held) in debating_sides(row.record) else "overruled"


def _saying(words: str) -> str:
    return f": {quoted(words, ENTRY_CHARS)}" if words else ""
