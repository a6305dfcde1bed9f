"""Which statements look alike. Looking alike is never agreement: it only says whom to ask about.

The constants of this package were chosen with benchmarks/alignment.py. Run it after changing one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from macprobe.method.gate.grouping import Pair
from macprobe.method.gate.likeness.linkage import average_linkage
from macprobe.method.gate.likeness.scores import Scores
from macprobe.method.gate.likeness.wording import Matrix
from macprobe.records.sealed import Statement

_ALIKE = 0.2
_SAME_SEAT = 1.2
"""A seat seldom says one thing twice. This keeps two of its claims apart, unless a large group draws in both."""
_MOST_PER_SEAT = 2
"""A group holds at most this many statements for each seat there is, which bounds what the clerk is asked."""
_NEAREST = 3
_WORTH_ASKING = 0.15


@dataclass(frozen=True)
class Likeness:
    groups: list[list[Statement]]
    """Every statement once. In each group the most central comes first."""
    candidates: list[Pair]
    """Pairs from different seats that are worth the clerk's look, the most alike first."""


def likeness(statements: Sequence[Statement], vectors: Matrix | None) -> Likeness:
    """`vectors` holds a unit vector for each statement. Without it, wording stands in for meaning."""
    groups, ranked = list[list[Statement]](), list[tuple[float, Pair]]()
    for places in _by_kind(statements):
        kin = [statements[place] for place in places]
        scores = Scores(kin, None if vectors is None else vectors[places])
        found = _groups(kin, scores)
        groups += [[kin[member] for member in group] for group in found]
        ranked += [(scores.plain[a, b], (kin[a], kin[b])) for a, b in _candidates(found, scores)]
    return Likeness(groups, [pair for _, pair in sorted(ranked, key=lambda each: -each[0])])


def _by_kind(statements: Sequence[Statement]) -> Iterator[list[int]]:
    """The places of each kind's statements. Equal words are ordered by what else a seat said, never by its name."""
    said: dict[str, list[tuple[str, str]]] = {}
    for statement in statements:
        said.setdefault(statement.seat, []).append((statement.text, statement.leans))
    rank = {seat: number for number, seat in enumerate(sorted(said, key=lambda seat: sorted(said[seat])))}
    keys = [(statement.text, statement.leans, rank[statement.seat]) for statement in statements]
    places = sorted(range(len(statements)), key=keys.__getitem__)
    for kind in sorted({statement.kind for statement in statements}):
        yield [place for place in places if statements[place].kind == kind]


def _groups(statements: Sequence[Statement], scores: Scores) -> list[list[int]]:
    pull = np.where(scores.barred, -np.inf, scores.in_context - np.float32(_SAME_SEAT) * scores.same_seat)
    seats = {statement.seat for statement in statements} - {""}
    groups = average_linkage(pull, _ALIKE, _MOST_PER_SEAT * len(seats))
    return [sorted(group, key=lambda member: -scores.plain[member, group].sum()) for group in groups]


def _candidates(groups: list[list[int]], scores: Scores) -> list[tuple[int, int]]:
    """The pairs within each group, and each statement with its nearest outside its group."""
    pairs = {pair for group in groups for pair in combinations(sorted(group), 2) if not scores.same_seat[pair]}
    outside = np.where(scores.same_seat | (scores.plain < _WORTH_ASKING), -np.inf, scores.plain + scores.in_context)
    for group in groups:
        outside[np.ix_(group, group)] = -np.inf
    for _ in range(_NEAREST):
        for one, other in enumerate(outside.argmax(axis=1).tolist()):
            if outside[one, other] > -np.inf:
                pairs.add((min(one, other), max(one, other)))
                outside[one, other] = -np.inf
    return sorted(pairs)
