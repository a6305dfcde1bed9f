"""What a merge would cost. A verdict or an outcome holds for one row's words, so it cannot move to another."""

from collections.abc import Iterator, Sequence

from macprobe.errors import BadInput
from macprobe.records.dive import DiveState
from macprobe.records.map.edits import Merge
from macprobe.records.map.row import Row
from macprobe.records.retro import OPEN, Retro


def refuse_losses(state: DiveState, merge: Merge) -> None:
    target, *sources = map(state.map.row, dict.fromkeys(merge.rows))
    for source in sources:
        if source.kind in ("decision", "crux") or not (result := _result(state, source)):
            continue  # the edit itself refuses those kinds
        turnable = target.kind in ("claim", "question") and not _result(state, target)
        advice = f"Merge into {source.id} instead." if turnable else "Keep the rows apart, or park one."
        raise BadInput(f"Row {source.id} has {result}, which merging it into {target.id} would lose. {advice}")


def _result(state: DiveState, row: Row) -> str:
    retro = state.retro or Retro()
    if row.conflicts:
        return "a conflict to settle"
    if row.verdict and row.verdict.side:
        return f"a specialist's verdict ({row.verdict.outcome})"
    if retro.outcomes.get(row.id, OPEN) != OPEN:
        return f"an outcome in the retro ({retro.outcomes[row.id]})"
    return "a mark in the retro for useful dissent" if row.id in retro.useful else ""


def lapsed(before: Sequence[Row], merged: Row) -> Iterator[str]:
    """The calls on these rows that no longer stand."""
    for row in before:
        for call in ("ruling", "verdict"):
            if getattr(row, call) not in (None, getattr(merged, call)):
                yield f"the {call} on {row.id} is now history"
