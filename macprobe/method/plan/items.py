"""The work that a map calls for. An item's id comes from its row, so it survives a rewriting of the plan."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from macprobe.records.deltas import deltas
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import Verdict
from macprobe.records.map.faults import claims_on, faults, in_words, leanings, reassures, turned_down
from macprobe.records.map.row import DECISION, Position, Row, in_reading_order
from macprobe.records.map.wording import citations_of, side_name, standing
from macprobe.records.plan import WorkItem
from macprobe.records.text import one_line

_MET = {
    "Carry out": "This decision is carried out",
    "Act on": "This finding is dealt with",
    "Fix": "This is no longer so",
    "Honour": "This holds",
    "Deal with this being false": "It is made true, or nothing relies on it",
}


def work_items(state: DiveState) -> Iterator[WorkItem]:
    if state.brief.is_audit:
        yield from (_building(state, delta.key, delta.title, delta.rows) for delta in deltas(state))
        return
    rows = sorted(in_reading_order(state.map.rows), key=lambda row: row.id == DECISION)
    yield from (item for row in rows if row.bucket != "out" and (item := _called_for(state, row)))


def tidy_paths(paths: Iterable[str]) -> tuple[str, ...]:
    """One spelling for each path, so that two items cannot hold the same one under different names."""
    names = (
        posixpath.normpath(path.strip().replace("\\", "/")) for path in paths if path.strip() and "://" not in path
    )
    return tuple(dict.fromkeys(name for name in names if not name.startswith(("/", "../")) and name != ".."))


def _called_for(state: DiveState, row: Row) -> WorkItem | None:
    held = row.held
    if row.blocking and not row.answered:
        title = f"{'Decide' if row.id == DECISION else 'Settle'}: {row.text}"
        settled = f"Row {row.id} is ruled on" + ("." if row.id == DECISION else ", proved or killed.")
        return WorkItem(
            id=f"q-{row.id}", title=title, rows=(row.id,), because=standing(state, row), done_when=settled, first=True
        )
    if (fix := _fix(row)) and fix.side and not (row.id == DECISION and row.ruling):
        return _building(state, row.id, row.reading, [row])
    if row.id == DECISION:
        decided = side_name(state, held) if held else row.ruling.why if row.ruling else ""
        return _building(state, row.id, f"Carry out: {decided}", [row])
    if not held or row.kind == "question":
        return None
    called = _after_crux(state, row) if row.kind == "crux" else _after_claim(state, row)
    return _building(state, row.id, called, [row]) if called else None


def _fix(row: Row) -> Verdict | None:
    """The verdict whose fix applies. A ruling for the other side takes the fix with it."""
    verdict = row.verdict
    return verdict if verdict and verdict.fix and (row.id == DECISION or verdict.side in (None, row.held)) else None


def _after_claim(state: DiveState, row: Row) -> str | None:
    claims = claims_on(state, row)
    if upheld := [claim for claim in faults(state, row) if claim.side == row.held]:
        return f"Act on: {in_words(state, row, upheld)}" if row.ruling or _matters(state, upheld) else None
    if not claims:
        return f"Act on: {row.text}" if row.held == "for" else None
    # Nobody put the fault into words, but what was said to be sound is not.
    refuted = all(claim.side == "for" != row.held and reassures(state, claim) for claim in claims)
    grave = row.ruling or row.severity != "minor"
    return f"Deal with this being false: {row.text}" if refuted and grave else None


def _matters(state: DiveState, upheld: Sequence[Position]) -> bool:
    """A claim in favour of o1 is a reason and not work, and one against it needs o1 chosen."""
    severity, leans = upheld[0].severity, leanings(state, upheld)
    moot = leans == {"for"} or (leans == {"against"} and turned_down(state))
    return severity == "blocker" or (severity == "major" and not moot)


def _after_crux(state: DiveState, row: Row) -> str | None:
    """A crux is taken for something relied on, unless the reasons for it speak against the proposal."""
    reasons = [claim for claim in claims_on(state, row) if claim.side == "for"]
    if leanings(state, reasons) == {"against"} and not turned_down(state):
        return f"Act on: {in_words(state, row, reasons)}" if row.held == "for" else None
    return f"Deal with this being false: {row.text}" if row.held == "against" else None


def _done_when(title: str) -> str:
    verb, _, rest = one_line(title).partition(": ")
    return f"{_MET[verb]}: {rest}" if verb in _MET else f"This change is in: {one_line(title)}"


def _building(state: DiveState, key: str, title: str, rows: Sequence[Row]) -> WorkItem:
    verdicts = [row.verdict for row in rows if row.verdict]
    fix = next(filter(None, map(_fix, rows)), None)
    cited = [c for row in rows for c in citations_of(state, row)] + [c for v in verdicts for c in v.citations]
    paths = fix.paths if fix and fix.paths else [c.path for c in cited if c.located]
    if key == DECISION and not paths:
        paths = state.brief.evidence.paths
    return WorkItem(
        id=f"w-{key}",
        title=one_line(fix.fix if fix else title),
        rows=tuple(row.id for row in rows),
        because=" ".join(standing(state, row) for row in rows),
        paths=tidy_paths(paths),
        done_when=_done_when(fix.fix if fix else title),
        check=fix.acceptance if fix else "",
    )
