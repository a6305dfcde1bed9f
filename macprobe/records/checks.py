"""What the claims' checks say of a row and of a dive. None of it moves a bucket."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.map.row import SEVERITIES, Row
from macprobe.records.packet import ClaimCheck
from macprobe.records.reproduction import NEW, OLD, CheckOutcome, Reproduction
from macprobe.records.sealed import Statement
from macprobe.records.text import counted

_OBSTACLES = {
    "no_sandbox": "no sandbox",
    "off": "live_checks is off",
    "untrusted": "waiting for trust",
    "late": "out of time",
    "failed": "could not be started",
}


class RowCheck(NamedTuple):
    outcome: CheckOutcome
    aside: str
    """Why it does not speak for the row's finding, if it does not."""


def outcome_of(state: DiveState, check: ClaimCheck) -> CheckOutcome:
    return state.checks.get(check) or CheckOutcome(check=check, head=Reproduction(status="not_run"))


def gravest_first(statements: Iterable[Statement]) -> list[ClaimCheck]:
    claims = sorted((each for each in statements if each.check), key=lambda each: SEVERITIES.index(each.severity))
    return list(dict.fromkeys(claim.check for claim in claims if claim.check))


def open_checks(state: DiveState) -> list[ClaimCheck]:
    """Those that were never tried, or that met an obstacle which may since have gone."""
    checks = gravest_first(state.statements.values())
    return [check for check in checks if check not in state.checks or state.checks[check].obstacle]


def checks_on(state: DiveState, row: Row) -> list[RowCheck]:
    """Of the claims that stand, the most telling first."""
    if not any(state.statements[each.statement].check for each in row.positions):
        return []
    reporting = {each.side for each in row.standing if each.reports == "problem"}
    sides = {row.sorting.side} if row.sorting else reporting or ({"for"} if row.kind == "claim" else set())
    found = []
    for position in row.standing:
        if check := state.statements[position.statement].check:
            other = "of a claim on the other side" if sides else "of one seat's reason"
            aside = "of a look-alike" if position.link == "unconfirmed" else other * (position.side not in sides)
            found.append(RowCheck(outcome_of(state, check), aside))
    return sorted(set(found), key=lambda each: (each.aside, each.outcome.rank, *dict(each.outcome.check).values()))


def best_check(state: DiveState, row: Row) -> CheckOutcome | None:
    return next((outcome for outcome, aside in checks_on(state, row) if not aside), None)


def with_reproductions(rows: Sequence[Row], noun: str, checks: Mapping[str, CheckOutcome]) -> str:
    """Such as "2 blockers, both reproduced and new in this change."."""
    outcomes = [checks[row.id] for row in rows if row.id in checks]
    shown, failed = [each for each in outcomes if each.reproduced], sum(each.failed for each in outcomes)

    def share(number: int) -> str:
        return {1: "", 2: "both "}.get(number, "all ") if number == len(rows) else f"{number} "

    ages = Counter(NEW if each.is_new else OLD for each in shown if each.is_new or each.was_there)
    if shown and len(shown) in ages.values():
        age = f" and {next(iter(ages))}"
    else:
        age = f" ({', '.join(f'{ages[words]} {words}' for words in (NEW, OLD) if ages[words])})" * bool(ages)
    parts = [f"{share(len(shown))}reproduced{age}"] * bool(shown) + [f"{share(failed)}not reproduced"] * bool(failed)
    return ", ".join([counted(len(rows), noun), *parts]) + "."


def check_caveats(state: DiveState) -> list[str]:
    checks = {each.check for each in state.statements.values() if each.check}
    outcomes = [state.checks[check] for check in checks if check in state.checks]
    put_off = Counter(_OBSTACLES[each.obstacle] for each in outcomes if each.obstacle)
    nothing = all(each.head.status == "not_run" for each in outcomes)
    return [
        f"nothing was run: {why}" if nothing else f"{counted(number, 'check')} not run: {why}"
        for why, number in sorted(put_off.items())
    ]
