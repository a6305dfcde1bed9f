"""What the appendices did to a row."""

from macprobe.records.dive import DiveState
from macprobe.records.map.debate import debate_closed_on
from macprobe.records.map.row import Row
from macprobe.records.map.wording import side_name


def movement(state: DiveState, row: Row) -> str:
    blind, now = row.changed(remarks=()).computed_bucket.title(), row.computed_bucket.title()
    parts = [f"stays {now} by the stances" if blind == now else f"moved from {blind} to {now}"]
    parts += [f"seat {r.seat} ({r.label})" for r in row.remarks if r.move not in ("abstains", "holds", "misses")]
    if side := debate_closed_on(row):
        parts.append(f"the debate closed on {side_name(state, side)}")
    if row.verdict:
        parts.append(f"{row.verdict.outcome} by {row.verdict.staffing.seat} in Tier 2")
    return "; ".join(parts) + "."
