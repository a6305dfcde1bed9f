"""What to offer the Integrator who rules on a row. It decides nothing."""

from collections import Counter

from macprobe.records.map.debate import debate_closed_on
from macprobe.records.map.row import DECISION, Row
from macprobe.records.packet import UNSURE


def likely_side(row: Row) -> str | None:
    """The side that stands, else the one that a debate closed on, else the one that most have taken."""
    taken = Counter(side for _, side in set(row.sides_taken()))
    leading = min(taken, key=lambda side: (-taken[side], side != "for", side), default=None)
    return next((side for side in (row.held, debate_closed_on(row), leading) if side not in (None, UNSURE)), None)


def evident_reason(row: Row, side: str) -> str:
    """A reason that the record already gives for this side. A majority is never one."""
    if (verdict := row.verdict) and verdict.side and row.id != DECISION:
        return f"{verdict.outcome.title()} by {verdict.staffing.seat} in Tier 2." if verdict.side == side else ""
    if debate_closed_on(row) == side:
        return "The debate closed on this side."
    return "The seats agree." if row.computed_bucket == "agree" and row.positions[0].side == side else ""
