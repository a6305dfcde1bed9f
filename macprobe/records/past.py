"""All that weights and lessons take from a dive with a retro, so that it need not be replayed for them."""

from datetime import datetime
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.map.row import Row
from macprobe.records.outcomes import kind_of, outcome, showings
from macprobe.records.retro import Retro
from macprobe.records.showing import Showing
from macprobe.records.text import one_line, terms

ROWS_PER_DIVE = 4


class LeftRow(NamedTuple):
    """In its own words, never with a ruling or a verdict."""

    text: str
    parked: bool


class PastDive(NamedTuple):
    id: str
    title: str
    opened: datetime
    reflected: datetime
    """When its last retro was."""
    kind: str
    terms: frozenset[str]
    paths: frozenset[str]
    exclude: tuple[str, ...]
    missing: tuple[str, ...]
    notes: tuple[str, ...]
    left: tuple[LeftRow, ...]
    showings: tuple[Showing, ...]
    superseded: bool = False
    """It then offers no lesson, though its seats keep their record."""


def past_dive(state: DiveState, retro: Retro) -> PastDive:
    rows = [row for row in state.map.rows.values() if row.kind in ("claim", "crux")] if state.draft else []
    left = [row for row in rows if _is_left(row) and not outcome(row, retro)]
    left.sort(key=lambda row: (not row.blocking, row.severity == "minor"))
    return PastDive(
        id=state.id,
        title=state.title,
        opened=state.opened,
        reflected=state.retros[-1][0],
        kind=kind_of(state),
        terms=frozenset(terms(state.brief.subject)),
        paths=frozenset(state.brief.evidence.paths),
        exclude=retro.exclude,
        missing=retro.missing,
        notes=retro.notes,
        left=tuple(LeftRow(one_line(row.text), row.bucket == "out") for row in left[:ROWS_PER_DIVE]),
        showings=tuple(showings(state, retro)),
        superseded=bool(state.shelving.superseded_by),
    )


def _is_left(row: Row) -> bool:
    """Staffing a row settles nothing, and neither does an inconclusive verdict."""
    return row.bucket == "out" or not (row.bucket == "agree" or row.ruling or row.held)
