"""The map as a reader sees it. Sections rearrange the buckets for reading, and change none of them."""

from collections.abc import Mapping
from typing import Literal

from macprobe.records.map.row import DECISION, SEVERITIES, Row, Rows

Section = Literal["disagree", "agree", "settled", "unknown", "questions", "out"]
SECTIONS: Mapping[Section, str] = {
    "disagree": "Disagree",
    "agree": "Agree",
    "settled": "Settled",
    "unknown": "Unknown",
    "questions": "Open questions",
    "out": "Out",
}


def section_of(row: Row) -> Section:
    """Only blind seats make an Agree, so what was proved or ruled out of Unknown has a section of its own."""
    if row.bucket != "unknown":
        return row.bucket
    if row.answered:
        return "settled"
    return "questions" if row.kind == "question" and not row.blocking else "unknown"


def by_section(rows: Rows) -> dict[Section, list[Row]]:
    """Every section, with the rows that need a person first. An effect follows its cause, whatever its own bucket."""
    sections: dict[Section, list[Row]] = {section: [] for section in SECTIONS}
    for row in sorted(rows.values(), key=_urgency):
        if not row.context.cause:
            sections[section_of(row)] += [row, *sorted((rows[key] for key in row.context.effects), key=_urgency)]
    return sections


def first_to_read(rows: Rows) -> Row:
    """The row that most needs a person, else the gravest problem. The decision follows from the rest, so it is last."""
    listed = [row for section in by_section(rows).values() for row in section if row.id != DECISION]
    waiting = [row for row in listed if row.holds_gate or (row.unsettled and row.bucket == "disagree")]
    if waiting or rows[DECISION].holds_gate:
        return min(waiting, key=lambda row: not row.holds_gate, default=rows[DECISION])
    findings = [row for row in listed if _weighs(row) and not row.context.cause]
    return min(findings, key=_gravity, default=rows[DECISION])


def _weighs(row: Row) -> bool:
    """It is a problem that stands, or a claim that may be one."""
    untold = row.reports is None and row.kind == "claim" and not row.is_false
    return (row.calls_for_work or untold) and row.bucket != "out" and not row.context.avoided


def _urgency(row: Row) -> tuple[int, ...]:
    disputed = row.unsettled and row.bucket == "disagree"
    return row.id != DECISION, not row.holds_gate, not disputed, row.context.avoided, *_gravity(row)


def _gravity(row: Row) -> tuple[int, ...]:
    ties = row.reports == "condition", row.kind != "crux", -len(row.blind_seats)
    return not _weighs(row), SEVERITIES.index(row.severity), *ties
