"""Which claims of a review raise an earlier finding again. A doubt leaves the two apart, so that both stand."""

from collections.abc import Iterable

from macprobe.asking.run import Run
from macprobe.method.gate.look_alikes import look_alikes
from macprobe.modes.follow_up.matching import cited_lines, may_deny
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.follow_up import Finding
from macprobe.records.follow_up.offers import same_words
from macprobe.records.map.row import SEVERITIES, Row
from macprobe.records.sealed import Statement
from macprobe.records.standing import accusers


async def with_repeats(run: Run, job: Job, findings: list[Finding]) -> list[Finding]:
    state = run.dive.state
    rows = [row.changed(sorting=None, ruling=None) for row in state.map.rows.values()]
    row_of = {each.statement: row.id for row in rows for each in accusers(state, row)}
    claims = [state.statements[key] for key in row_of]
    olds = {_name(each.dive, old): (each, old) for each in findings for old in each.claims}
    news = {_name("", new): new for new in claims}
    said = {key: old for key, (_, old) in olds.items()} | news
    apart = [each.model_copy(update={"id": key, "seat": key, "citations": ()}) for key, each in said.items()]
    alike = await look_alikes(run, job, apart, []) if olds and claims else None
    groups = {each.id: number for number, group in enumerate(alike.groups if alike else ()) for each in group}
    pairs = [(a.id, b.id) if a.id in olds else (b.id, a.id) for a, b in (alike.candidates if alike else ())]
    nearest = _nearest((olds[old][0], row_of[news[new].id]) for old, new in pairs if old in olds and new in news)

    def repeats(finding: Finding, new: Statement) -> bool:
        group = groups[_name("", new)] if nearest.get(finding.key) == row_of[new.id] else None
        return any(_is_close(finding, old, new, groups[_name(finding.dive, old)] == group) for old in finding.claims)

    return [
        each.model_copy(update={"anchors": tuple(new.id for new in claims if repeats(each, new))}) for each in findings
    ]


def _nearest(most_alike_first: Iterable[tuple[Finding, str]]) -> dict[str, str]:
    """Each finding's row. All the problems of one file look alike, so a row repeats one finding of a review at most."""
    nearest: dict[str, str] = {}
    taken: set[tuple[str, str]] = set()
    for finding, row in most_alike_first:
        if finding.key not in nearest and (finding.dive, row) not in taken:
            nearest[finding.key] = row
            taken |= {(finding.dive, row)} if finding.now != "gone" else set()
    return nearest


def takes_ruling(state: DiveState, row: Row, findings: list[Finding]) -> bool:
    """Whether the row says nothing but what these findings said. Likeness never rules a blocker false."""
    known = {check for each in findings for check in each.checks}

    def is_covered(new: Statement) -> bool:
        outcome = state.checks.get(new.check) if new.check else None
        if outcome and outcome.reproduced and new.check not in known:
            return False  # whoever ruled did not see this
        if new.severity == "blocker":
            return any(_is_identical(old, new) for each in findings for old in each.claims)
        as_grave = SEVERITIES[: SEVERITIES.index(new.severity) + 1]
        return any(new.id in each.anchors and each.severity in as_grave for each in findings)

    claims = accusers(state, row)
    alone = len({each.side for each in claims}) == 1 and not row.context.effects  # effects would be ruled with it
    return alone and all(is_covered(state.statements[each.statement]) for each in claims)


def _is_identical(old: Statement, new: Statement) -> bool:
    """The same words can be false of one place and true of another."""
    return same_words(old.text, new.text) and cited_lines(new) <= cited_lines(old) and _paths(new) <= _paths(old)


def _is_close(finding: Finding, old: Statement, new: Statement, alike: bool) -> bool:
    same_place = bool(cited_lines(old) & cited_lines(new))
    if _is_identical(old, new) or (old.check and old.check == new.check and (alike or same_place)):
        return True
    if finding.now == "changed":
        same_place = bool(_paths(old) & _paths(new))
    alike = alike or same_words(old.label, new.label) or same_words(old.text, new.text)
    return alike and (same_place or not (_paths(old) or _paths(new))) and not may_deny(old, new)


def _paths(claim: Statement) -> set[str]:
    return {each.path for each in claim.citations}


def _name(dive: str, claim: Statement) -> str:
    return f"{dive}/{claim.id}"
