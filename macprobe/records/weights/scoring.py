"""What one showing is worth. Only outcomes are scored, never a majority or a ruling."""

from collections.abc import Iterator
from typing import NamedTuple

from macprobe.records.showing import Scored, Showing
from macprobe.records.weights.tally import Observation

BRIER_SHARE = 0.25
SHARED_FINDING, SHARED_STANCE = 0.5, 0.1
"""Of the credit for being right alone."""


class Grade(NamedTuple):
    worth: float
    room: int
    """How many findings of this grade a seat can make in one dive before they are a flood."""


# Severity is the seat's own word, so it can lower a finding's worth and never raise it.
SERIOUS, MINOR = Grade(worth=1, room=6), Grade(worth=0.25, room=3)
ASIDE = Grade(worth=0.25, room=6)
"""Benefits and facts."""


def accuracy(held: bool, probability: float | None) -> float:
    """A strictly proper score: whether it leaned the right way, blended with the Brier score.

    Brier alone would pay 0.75 for a shrug, which is more than being right 7 times in 10.
    """
    if probability is None:
        return held
    on_truth = probability if held else 1 - probability
    leaned = 0.5 if on_truth == 0.5 else on_truth > 0.5
    return (1 - BRIER_SHARE) * leaned + BRIER_SHARE * (1 - (1 - on_truth) ** 2)


SHRUG = accuracy(True, 0.5)


def tells_of_yield(statement: Scored) -> bool:
    """A settled question of the brief does not show what anyone found, unless one seat alone had it right."""
    return statement.held and statement.alone if statement.stance else statement.problem and not _excused(statement)


def tested_claims(showing: Showing) -> list[bool]:
    """Whether each held. With no finding tested, its sides on the brief's questions are its claims."""
    findings = [each for each in showing.scored if not each.stance]
    return [each.held for each in findings or showing.scored]


def _excused(statement: Scored) -> bool:
    return statement.forced_a_check and not statement.held


def appraise(showing: Showing, dissent_credit: float) -> tuple[list[Observation], float]:
    """Its evidence on sharpness, and its yield. A dissent that forced a check and won counts `dissent_credit`."""
    sharpness: list[Observation] = [(showing.hedges, SHRUG)]
    found = 0.0
    for statement, worth, focus in _in_proportion(showing):
        weight = worth * focus * (dissent_credit if statement.forced_a_check else 1)
        sharpness.append((weight, SHRUG + focus * (accuracy(statement.held, statement.probability) - SHRUG)))
        found += weight * focus * _credit(statement)
    return sharpness, found


def _in_proportion(showing: Showing) -> Iterator[tuple[Scored, float, float]]:
    """Each statement with its worth and focus. A flood does not say what matters, so it tends to a shrug."""
    findings: dict[Grade, list[Scored]] = {SERIOUS: [], MINOR: [], ASIDE: []}
    for statement in showing.scored:
        if _excused(statement):
            continue
        if statement.stance:
            yield statement, 1, 1
        elif not statement.problem:
            findings[ASIDE].append(statement)
        else:
            findings[MINOR if statement.severity == "minor" else SERIOUS].append(statement)
    for grade, made in findings.items():
        for statement in made:
            yield statement, grade.worth, min(1, grade.room / len(made))


def _credit(statement: Scored) -> float:
    shared = SHARED_STANCE if statement.stance else SHARED_FINDING
    return (statement.held and statement.problem) * (1 if statement.alone else shared)
