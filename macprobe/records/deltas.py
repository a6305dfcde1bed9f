"""An audit's map under its doctrine: what is kept, broken or new, and the deltas that follow."""

from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.doctrine import Tenet
from macprobe.records.map.row import Row, in_reading_order
from macprobe.records.problems import open_problems, problem_text, sorting_title, unsorted


class Delta(NamedTuple):
    title: str
    rows: list[Row]
    tenet: Tenet | None = None


def rows_of(state: DiveState, tenet: Tenet) -> list[Row]:
    return [row for row in state.map.rows.values() if any(p.statement in tenet.statements for p in row.positions)]


def new_rows(state: DiveState) -> list[Row]:
    """The problems, and the findings of unknown kind, that the doctrine does not explain."""
    explained = {row.id for tenet in _broken(state) for row in rows_of(state, tenet)}
    untold = {row.id for row in unsorted(state)}
    rows = in_reading_order(state.map.rows)
    return [row for row in rows if row.id not in explained and (row.reports == "problem" or row.id in untold)]


def deltas(state: DiveState) -> list[Delta]:
    """None at all means stop. A minor problem is a delta only where the Integrator ruled on it."""
    new, untold = {row.id for row in new_rows(state)}, unsorted(state)
    grave = [row for row in open_problems(state) if row.id in new and (row.severity != "minor" or row.ruling)]
    return [
        *filter(None, (_mending(state, tenet) for tenet in _broken(state))),
        *(Delta(f"Fix: {problem_text(state, row)}", [row]) for row in grave),
        *[Delta(sorting_title(untold), untold)] * bool(untold),
    ]


def _broken(state: DiveState) -> list[Tenet]:
    return [tenet for tenet in state.tenets or () if tenet.standing == "broken"]


def _mending(state: DiveState, tenet: Tenet) -> Delta | None:
    if not (rows := rows_of(state, tenet)):
        return Delta(f"Honour: {tenet.text}", rows, tenet)
    rows = [row for row in rows if _still_breaks(row, tenet)]
    findings = " ".join(problem_text(state, row) for row in rows)
    return Delta(f"Fix: {findings} (It breaks: {tenet.text})", rows, tenet) if rows else None


def _still_breaks(row: Row, tenet: Tenet) -> bool:
    """A tenet marked by hand names every claim of the row, on both sides, so a problem's own side comes first."""
    stands = (
        row.calls_for_work if row.reports == "problem" else any(p.statement in tenet.statements for p in row.standing)
    )
    return stands and row.bucket != "out" and not row.context.avoided
