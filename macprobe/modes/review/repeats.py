"""Which claims of a review raise an earlier finding again. A doubt leaves the two apart, so that both stand."""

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
    rows = (row.changed(sorting=None, ruling=None) for row in state.map.rows.values())
    claims = [state.statements[each.statement] for row in rows for each in accusers(state, row)]
    olds = {_name(each.dive, old): old for each in findings for old in each.claims}
    said = olds | {_name("", new): new for new in claims}
    apart = [each.model_copy(update={"id": key, "seat": key, "citations": ()}) for key, each in said.items()]
    alike = (await look_alikes(run, job, apart, [])).groups if olds and claims else []
    groups = {each.id: number for number, group in enumerate(alike) for each in group}

    def repeats(finding: Finding, new: Statement) -> bool:
        group = groups.get(_name("", new), -1)
        return any(
            _is_close(finding, old, new, groups.get(_name(finding.dive, old)) == group) for old in finding.claims
        )

    return [
        each.model_copy(update={"anchors": tuple(new.id for new in claims if repeats(each, new))}) for each in findings
    ]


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
