"""Dividing a map that is too large for one call, so that what looks alike is read together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from macprobe.method.gate.grouping import Pair
from macprobe.records.sealed import Statement

STATEMENTS_PER_CALL = 120
_SUBJECTS_PER_CALL = 90
_LARGEST_CLUSTER = 45


@dataclass(frozen=True)
class Batch:
    subjects: Sequence[Statement]
    """Each is the subject of one call."""
    neighbours: Sequence[Statement]
    """Shown too, since a subject may repeat or oppose them."""


def batches(subjects: Sequence[Statement], groups: Sequence[Sequence[Statement]], pairs: Sequence[Pair]) -> list[Batch]:
    """`pairs` has the most alike first. Every batch but the last is over half full, so calls grow as subjects do."""
    packed: list[list[Statement]] = [[]]
    for cluster in _clusters(subjects, [*(pair for group in groups for pair in pairwise(group)), *pairs]):
        if len(packed[-1]) + len(cluster) > _SUBJECTS_PER_CALL:
            packed.append([])
        packed[-1] += cluster
    return [Batch(own, _nearest(own, pairs)[: STATEMENTS_PER_CALL - len(own)]) for own in packed]


def _clusters(subjects: Sequence[Statement], pairs: Sequence[Pair]) -> Iterator[list[Statement]]:
    clusters = {statement.id: [statement] for statement in subjects}
    for one, other in pairs:
        here, there = clusters.get(one.id), clusters.get(other.id)
        if here and there and here is not there and len(here) + len(there) <= _LARGEST_CLUSTER:
            here += there
            clusters |= {statement.id: here for statement in there}
    return (cluster for key, cluster in clusters.items() if cluster[0].id == key)


def _nearest(own: Sequence[Statement], pairs: Sequence[Pair]) -> list[Statement]:
    ids = {statement.id for statement in own}
    crossing = (pair for pair in pairs if (pair[0].id in ids) != (pair[1].id in ids))
    return list({each.id: each for pair in crossing for each in pair if each.id not in ids}.values())
