"""The problems that stand against a change: those on its map, and those of earlier reviews that are not fixed."""

from typing import NamedTuple

from macprobe.records.checks import best_check
from macprobe.records.dive import DiveState
from macprobe.records.follow_up import Finding
from macprobe.records.map.row import DECISION, SEVERITIES, Position, Row
from macprobe.records.problems import problem_title
from macprobe.records.reproduction import OLD


class Problem(NamedTuple):
    title: str
    severity: str
    row: str
    dive: str
    """Whose row it is. That is an earlier review, if no seat raised it again."""
    note: str = ""
    at_base: bool = False


class Progress(NamedTuple):
    fixed: list[Finding]
    still: list[Problem]
    new: list[Problem]
    ruled: list[Finding]

    @property
    def standing(self) -> list[Problem]:
        return sorted([*self.new, *self.still], key=_gravity)

    @property
    def counts(self) -> str:
        ruled = f", {len(self.ruled)} ruled false" * bool(self.ruled)
        return f"{len(self.fixed)} fixed, {len(self.still)} still there, {len(self.new)} new{ruled}"


def gravest(*severities: str) -> str:
    return min(severities, key=SEVERITIES.index)


def accusers(state: DiveState, row: Row) -> list[Position]:
    """The claims that report a problem or may do so. The clerk's word on its kind does not clear a blocker."""
    claims = [each for each in row.positions if state.statements[each.statement].kind == "claim"]
    if row.sorting:
        return [each for each in claims if row.sorting.reports == "problem" and each.side == row.sorting.side]
    told = {each.side for each in claims if each.reports == "problem"}

    def may_accuse(claim: Position) -> bool:
        upheld_denial = told and claim.side not in told and claim.side == called_side(row)
        unsaid = not state.statements[claim.statement].reports and claim.severity == "blocker"
        return not upheld_denial and (unsaid or not claim.reports)

    return [each for each in claims if each.reports == "problem" or may_accuse(each)]


def called_side(row: Row) -> str | None:
    """The side that the Integrator or a specialist upheld. No number of seats does that, and no trial-size model."""
    if row.conflicts:
        return None
    if row.ruling and row.ruling.side:
        return row.ruling.side
    if row.verdict and row.verdict.side:
        return None if row.verdict.trial else row.verdict.side
    return row.context.held


def weight(state: DiveState, row: Row) -> str | None:
    """That of its gravest problem that stands. The seats' choice is no matter: "hold" does not avoid a bug."""
    if row.id == DECISION or row.bucket == "out":
        return None
    called, claims = called_side(row), accusers(state, row)
    if not claims:
        own = row.sorting.reports == "problem" if row.sorting else row.kind == "claim" and not row.positions
        return row.severity if own and called in (None, row.sorting.side if row.sorting else "for") else None
    unrefuted = [each.severity for each in claims if called in (None, each.side)]
    return gravest(*unrefuted) if unrefuted else None


def on_the_map(state: DiveState) -> dict[str, Problem]:
    """By row. An effect counts with its cause."""
    rows = state.draft.rows if state.draft else {}
    weights = {key: found for key, row in rows.items() if (found := weight(state, row))}

    def problem(row: Row) -> Problem:
        severity = gravest(*(weights[key] for key in (row.id, *row.context.effects) if key in weights))
        check = best_check(state, row)
        note = check.label if check and check.reproduced and not check.was_there else ""
        return Problem(problem_title(state, row), severity, row.id, state.id, note, bool(check and check.was_there))

    return {key: problem(rows[key]) for key in weights if rows[key].context.cause not in weights}


def raised_again(state: DiveState, finding: Finding) -> Row | None:
    rows = state.draft.rows.values() if state.draft and finding.anchors and finding.now != "gone" else ()
    return next((row for row in rows if any(each.statement in finding.anchors for each in row.positions)), None)


def is_fixed(state: DiveState, finding: Finding) -> bool:
    """Its check says so. Or none can tell, its lines have changed, and a full panel did not raise it again."""
    unraised = (finding.old_news or not state.waiting) and not raised_again(state, finding)
    return finding.now == "gone" or (finding.now == "changed" and unraised and not finding.put_off)


def is_waived(state: DiveState, finding: Finding) -> bool:
    """It was raised again, and that row was refuted or parked. A reproduced finding yields only to its equal."""
    if not (row := raised_again(state, finding)) or weight(state, row):
        return False
    checks = (state.statements[each.statement].check for each in row.positions)
    reproduced = any(check in state.checks and state.checks[check].reproduced for check in checks if check)
    return bool(called_side(row) or row.overrule) and (reproduced or not finding.ran)


def progress(state: DiveState) -> Progress:
    """In a first review, every problem is new."""
    mapped, found = on_the_map(state), Progress([], [], [], [])
    repeats: dict[str, list[Finding]] = {}
    for finding in state.compared.findings if state.compared else ():
        repeats.setdefault(finding.first, []).append(finding)
    still: dict[str, Problem] = {}
    for key, same in repeats.items():
        live = [each for each in same if not (each.ruling or is_waived(state, each))]
        if left := [each for each in live if not is_fixed(state, each)]:
            _keep(state, key, left, mapped, still)
        elif live and not all(each.old_news for each in live):
            found.fixed.append(max(live, key=lambda each: each.ran))
        elif not live:
            found.ruled.extend([each for each in same if each.ruling][:1])
    mapped |= _recalling(state, mapped, found.ruled)
    found.still.extend(sorted(still.values(), key=_gravity))
    found.new.extend(sorted((each for key, each in mapped.items() if key not in still), key=_gravity))
    return found


def _keep(
    state: DiveState, key: str, left: list[Finding], mapped: dict[str, Problem], still: dict[str, Problem]
) -> None:
    """A milder repeat does not lighten a finding whose code is as it was."""
    rows = [row for each in left if (row := raised_again(state, each))]
    home = next((each for row in rows for each in (row.id, row.context.cause) if each in mapped), None)
    if home:
        problem = still.get(home, mapped[home])
        unmoved = [each.severity for each in left if each.now != "changed" or each.put_off]
        still[home] = problem._replace(severity=gravest(problem.severity, *unmoved))
    else:
        worst = min(left, key=lambda each: (SEVERITIES.index(each.severity), not each.ran))
        still[key] = Problem(worst.title, worst.severity, worst.row, worst.dive, worst.why, worst.at_base)


def _recalling(state: DiveState, mapped: dict[str, Problem], ruled: list[Finding]) -> dict[str, Problem]:
    """The problems that resemble one that was ruled false, but not so surely that they took its ruling."""
    notes = {
        row.id: f"like {each.row} of {each.dive}, which {each.ruling.by} ruled false"
        for each in ruled
        if each.ruling and (row := raised_again(state, each)) and row.id in mapped
    }
    return {key: mapped[key]._replace(note=f"{mapped[key].note}; {note}".lstrip("; ")) for key, note in notes.items()}


def described(state: DiveState, problem: Problem) -> str:
    """What a reader needs beside its title."""
    origin = f"{problem.row} of {problem.dive}" * (problem.dive != state.id)
    return "; ".join(filter(None, (origin, problem.note, f"{OLD} on the base" * problem.at_base)))


def _gravity(problem: Problem) -> tuple[int, bool]:
    return SEVERITIES.index(problem.severity), problem.at_base
