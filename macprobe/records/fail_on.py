"""The rule of `--fail-on`: whether a review lets a change through, and why in one line."""

from typing import Literal, NamedTuple

from macprobe.errors import CheckFailed, SeatFailed
from macprobe.records.dive import DiveState
from macprobe.records.headline import on_trial
from macprobe.records.map.row import SEVERITIES
from macprobe.records.standing import Problem, described, progress
from macprobe.records.text import counted

FailOn = Literal["blocker", "major"]


class GateResult(NamedTuple):
    outcome: Literal["passed", "failed", "incomplete"]
    why: str
    problems: tuple[Problem, ...] = ()
    """Those that fail it, the gravest first."""

    @property
    def exit_status(self) -> int:
        return {"passed": 0, "failed": CheckFailed.exit_status, "incomplete": SeatFailed.exit_status}[self.outcome]

    @property
    def line(self) -> str:
        return f"Gate {'not passed' if self.outcome == 'incomplete' else self.outcome}: {self.why}."


def gate_result(state: DiveState, fail_on: FailOn) -> GateResult:
    """A problem that stands fails it even if a seat is missing, since no later packet could refute it."""
    weights = SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    if problems := tuple(each for each in progress(state).standing if each.severity in weights):
        return GateResult("failed", _standing(state, problems), problems)
    if lack := _lack(state):
        return GateResult("incomplete", lack)
    rows = state.map.rows.values()
    parked = sum(row.bucket == "out" and row.severity in weights and row.calls_for_work for row in rows)
    nothing = "no blocker" if fail_on == "blocker" else "no blocker or major problem"
    return GateResult(
        "passed", f"every seat filed, and {nothing} stands" + f" ({parked} set aside as Out)" * bool(parked)
    )


def _standing(state: DiveState, problems: tuple[Problem, ...]) -> str:
    first, blockers = problems[0], sum(each.severity == "blocker" for each in problems)
    nouns = {"blocker": blockers, "major problem": len(problems) - blockers}
    many = " and ".join(counted(number, noun) for noun, number in nouns.items() if number)
    note = described(state, first)
    named = f"“{first.title.removesuffix('.')}”" + f" ({note})" * bool(note)
    return f"{many} stands, {named}" if len(problems) == 1 else f"{many} stand, among them {named}"


def _lack(state: DiveState) -> str | None:
    """A budget that ran out leaves a seat, the map or the clerk's work missing."""
    lacks = {
        f"{', '.join(state.waiting)} did not file": state.waiting,
        "the review is not finished": not state.draft or state.packets.keys() - state.mapped_seats,
        "trial-size models cannot pass a change": on_trial(state),
        "the clerk did not finish the map": state.clerk_failure,
        "the earlier review's findings were not rechecked": state.follows and not state.compared,
    }
    return next((lack for lack, applies in lacks.items() if applies), None)
