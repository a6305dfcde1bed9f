"""One work item, worded from the claims' own fields. Its id comes from a row, so it survives a rewriting."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from macprobe.errors import BadInput
from macprobe.formats.shell import passing_without
from macprobe.records.checks import best_check
from macprobe.records.dive import DiveState
from macprobe.records.doctrine import Tenet
from macprobe.records.map.row import DECISION, FALSE, Row
from macprobe.records.map.wording import citations_of, side_text, standing
from macprobe.records.packet import TITLE_CHARS
from macprobe.records.plan import WorkItem
from macprobe.records.problems import fixes_of, problem_text, problem_title, proved_fix, sorting_title
from macprobe.records.text import counted, one_line

_OUTSIDE = re.compile(r"[/~]|\.\.(/|$)|[A-Za-z]:/")


def tidy_paths(paths: Iterable[str]) -> tuple[str, ...]:
    """One spelling for each path, so that two items cannot hold the same one under different names."""
    names = (
        posixpath.normpath(path.strip().replace("\\", "/")) for path in paths if path.strip() and "://" not in path
    )
    return tuple(dict.fromkeys(name for name in names if not _OUTSIDE.match(name)))


def checked_paths(given: Sequence[str]) -> tuple[str, ...]:
    if outside := [path for path in given if path.strip() and not tidy_paths([path])]:
        raise BadInput(f'"{outside[0]}" is not a path inside the repository.')
    return tidy_paths(given)


def to_decide(state: DiveState, bound: Sequence[Row]) -> WorkItem:
    row = state.map.row(DECISION)
    return WorkItem(
        id=f"q-{DECISION}",
        title=f"Decide: {one_line(row.text)}",
        detail="These hang on the choice:" if bound else "",
        parts=tuple(f"{problem_title(state, each)} ({each.id})" for each in bound),
        rows=(DECISION, *(each.id for each in bound)),
        because=standing(state, row),
        done_when="The decision is ruled.",
        first=True,
    )


def to_settle(state: DiveState, rows: Sequence[Row]) -> WorkItem:
    return WorkItem(
        id=f"q-{rows[0].id}",
        title=f"Settle whether this is so: {problem_title(state, rows[0])}",
        rows=tuple(row.id for row in rows),
        because=standing(state, rows[0]),
        done_when=f"Row {rows[0].id} is ruled on, proved or killed.",
        first=True,
    )


def to_sort(state: DiveState, rows: Sequence[Row]) -> WorkItem:
    how = (
        f"Say what each is with `macprobe map sort {state.id} ROW --kind problem` (or benefit, or fact). "
        "A problem gets work unless it is tied to another option. Park what does not apply."
    )
    return WorkItem(
        id="q-sort",
        title=sorting_title(rows),
        detail=how,
        parts=tuple(f"{FALSE * row.is_false}{row.label} ({row.id})" for row in rows),
        rows=tuple(row.id for row in rows),
        because="Nothing says whether they are problems under this decision.",
        done_when="Each is sorted or parked.",
        first=True,
    )


def to_carry_out(state: DiveState, decision: str) -> WorkItem:
    row = state.map.row(DECISION)
    verdict = None if row.ruling else proved_fix(row)
    words = side_text(state, row.held) if row.held else decision
    return WorkItem(
        id=f"w-{DECISION}",
        title=_title(verdict.fix if verdict else words),
        rows=(DECISION,),
        because=standing(state, row),
        paths=tidy_paths((verdict and verdict.paths) or state.brief.evidence.paths),
        done_when=f"This decision is carried out: {one_line(words)}",
        check=verdict.acceptance if verdict else "",
        made_for=decision,
    )


def to_fix(state: DiveState, rows: Sequence[Row], fix: str) -> WorkItem:
    """`rows` share the fix, or follow from the first."""
    row = rows[0]
    title = fix or (_demand(state, row) if row.reports == "condition" else f"Fix: {problem_title(state, row)}")
    item = _building(state, row.id, title, rows)
    whole = one_line(problem_text(state, row))
    is_cut = not (fix or row.title or row.reports == "condition") and len(whole) > TITLE_CHARS
    return item.model_copy(update={"detail": whole}) if is_cut else item


def to_fix_together(state: DiveState, groups: Sequence[tuple[Sequence[Row], str]]) -> WorkItem:
    rows = [row for group, _ in groups for row in group]
    each = [to_fix(state, *group).title for group in groups]
    item = _building(state, rows[0].id, f"Fix {counted(len(groups), 'minor problem')}", rows)
    return item.model_copy(update={"parts": tuple(each)})


def to_honour(state: DiveState, tenet: Tenet, rows: Sequence[Row]) -> WorkItem:
    fixes = [_title(fixes[0]) for row in rows if (fixes := fixes_of(state, row))]
    item = _building(state, tenet.id, f"Honour: {tenet.text}", rows)
    holds = f"This holds: {one_line(tenet.text)}"
    return item.model_copy(update={"parts": tuple(dict.fromkeys(fixes)), "done_when": holds})


def check_for(state: DiveState, rows: Sequence[Row]) -> str:
    """The rows' acceptance commands, as one."""
    checks = list(dict.fromkeys(filter(None, (_acceptance(state, row) for row in rows))))
    return checks[0] if len(checks) == 1 else " && ".join(f"(\n{check}\n)" for check in checks)


def _demand(state: DiveState, row: Row) -> str:
    """A condition as work: by its title, or as its seat or the Integrator put it."""
    return row.title or (row.text if row.first_text else state.statements[row.positions[0].statement].text)


def _acceptance(state: DiveState, row: Row) -> str:
    """A problem of some options only is about code yet to be written, so its check need never stop showing."""
    if (fix := proved_fix(row)) and fix.acceptance:
        return fix.acceptance
    outcome = best_check(state, row) if row.calls_for_work and row.reports == "problem" and not row.options else None
    return passing_without(outcome.check.command, outcome.check.shows) if outcome and outcome.reproduced else ""


def _building(state: DiveState, key: str, title: str, rows: Sequence[Row]) -> WorkItem:
    return WorkItem(
        id=f"w-{key}",
        title=_title(title),
        rows=tuple(row.id for row in rows),
        because=" ".join(standing(state, row) for row in rows),
        paths=tidy_paths(path for row in rows for path in _paths(state, row)),
        done_when=_done_when(state, rows, title),
        check=check_for(state, rows),
    )


def _done_when(state: DiveState, rows: Sequence[Row], title: str) -> str:
    said = {
        "This is met": [_demand(state, row) for row in rows if row.reports == "condition"],
        "This is fixed": [problem_title(state, row) for row in rows if row.calls_for_work and row.reports == "problem"],
    }
    parts = [f"{lead}: {'; '.join(map(_title, each))}." for lead, each in said.items() if each]
    return " ".join(parts) or f"This change is in: {one_line(title)}"


def _paths(state: DiveState, row: Row) -> Sequence[str]:
    if (fix := proved_fix(row)) and fix.paths:
        return fix.paths
    cited = [*citations_of(state, row), *(row.verdict.citations if row.verdict else ())]
    return [citation.path for citation in cited if citation.located]


def _title(words: str) -> str:
    return one_line(words).removesuffix(".")
