"""The problems that stand, and the one place where each ends: in work, accepted as a risk, or avoided."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import Verdict
from macprobe.records.map.row import DECISION, FALSE, SEVERITIES, Row
from macprobe.records.plan import WorkItem
from macprobe.records.sealed import Statement
from macprobe.records.text import counted

Place = Literal["work", "accepted", "avoided", "unplaced"]


class Placement(NamedTuple):
    row: Row
    place: Place
    item: WorkItem | None = None
    """The item that deals with it, or that was dropped to accept it."""


def to_place(state: DiveState) -> list[Row]:
    """The problems and conditions that nobody has refuted, the gravest first."""
    return by_gravity(row for row in state.map.rows.values() if row.calls_for_work)


def by_gravity(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (SEVERITIES.index(row.severity), -len(row.blind_seats)))


def open_problems(state: DiveState) -> list[Row]:
    """What the decision leaves to be dealt with. An effect counts with its cause."""
    return [
        row
        for row in to_place(state)
        if row.reports == "problem" and row.bucket != "out" and not (row.context.avoided or row.context.cause)
    ]


def unsorted(state: DiveState) -> list[Row]:
    """Rows that may be problems: a claim on them stands, and nobody has said what kind it is."""
    overlaid = {key for tenet in state.tenets or () if tenet.standing in ("kept", "broken") for key in tenet.statements}

    def has_untold_claim(row: Row) -> bool:
        claims = [each for each in row.standing if state.statements[each.statement].kind == "claim"]
        told = {each.side for each in claims if each.reports or each.statement in overlaid}
        return any(each.side not in told for each in claims) or (row.kind == "claim" and not row.positions)

    rows = [row for row in state.map.rows.values() if row.bucket != "out" and not (row.sorting or row.calls_for_work)]
    return [row for row in rows if has_untold_claim(row) and (row.positions or row.held != "against")]


def sorting_title(rows: Sequence[Row]) -> str:
    return f"Sort {counted(len(rows), 'finding')} that may call for work"


def placements(state: DiveState, items: Sequence[WorkItem]) -> list[Placement]:
    """`items` includes the dropped ones."""
    holders = {key: item for item in sorted(items, key=lambda item: item.status != "dropped") for key in item.rows}

    def placed(row: Row) -> Placement:
        item = holders.get(row.id)
        if item and item.status != "dropped":
            return Placement(row, "work", item)
        if row.context.avoided:
            return Placement(row, "avoided")
        return Placement(row, "accepted" if item or row.bucket == "out" else "unplaced", item)

    return [placed(row) for row in to_place(state)]


def problem_text(state: DiveState, row: Row) -> str:
    """A row is worded from whichever claim came first, which may be the one that denies the problem."""
    claim = _in_other_words(state, row)
    return claim.text if claim else row.reading


def problem_title(state: DiveState, row: Row) -> str:
    claim = _in_other_words(state, row)
    return claim.label if claim else FALSE * row.is_false + row.label


def proved_fix(row: Row) -> Verdict | None:
    """The verdict whose fix applies. A ruling for the other side takes the fix with it."""
    verdict = row.verdict
    applies = verdict and verdict.fix and verdict.side and (row.id == DECISION or verdict.side == row.held)
    return verdict if applies else None


def fixes_of(state: DiveState, row: Row) -> list[str]:
    """The specialist's, or else those of the claims that stand, the gravest claim's first."""
    if verdict := proved_fix(row):
        return [verdict.fix]
    return list(dict.fromkeys(claim.fix for _, claim in _reports(state, row) if claim.fix))


def fingerprint(state: DiveState) -> str:
    """Changes with the decision, and with any problem that a draft of the steps had to deal with."""
    decision = state.map.row(DECISION)
    problems = [
        (row.id, row.text, fixes_of(state, row), row.context.cause, row.bucket == "disagree" and not row.answered)
        for row in sorted(state.map.rows.values(), key=lambda row: row.id)
        if (row.calls_for_work or proved_fix(row)) and row.bucket != "out" and not row.context.avoided
    ]
    return digest([decision.held or (decision.ruling and decision.ruling.why), problems])


def current_steps(state: DiveState) -> tuple[WorkItem, ...]:
    """A seat's steps, unless they were discarded or were drafted for another decision or other problems."""
    draft = state.step_draft
    return draft.steps if draft and not draft.discarded_by and draft.fingerprint == fingerprint(state) else ()


def _reports(state: DiveState, row: Row) -> list[tuple[str, Statement]]:
    """The claims that report the row's problem, each with its side."""
    if row.sorting:
        said = [each for each in row.positions if each.side == row.sorting.side]
    else:
        said = [each for each in row.standing if each.reports == "problem"]
        said = said or [each for each in row.standing if row.held or each.severity == "blocker"]
    said = sorted(said, key=lambda each: SEVERITIES.index(each.severity))
    return [(each.side, claim) for each in said if (claim := state.statements[each.statement]).kind == "claim"]


def _in_other_words(state: DiveState, row: Row) -> Statement | None:
    reports = _reports(state, row)
    worded_so = row.kind == "claim" and any(side == "for" for side, _ in reports)
    return reports[0][1] if reports and not worded_so else None
