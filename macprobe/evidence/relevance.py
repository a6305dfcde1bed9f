"""Choosing what to show a seat when the evidence is larger than its context."""

import re
from collections.abc import Iterable

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.passages import passages_of
from macprobe.evidence.ranking import GENERATED_PATH, ranked
from macprobe.records.freeze import DIFF_PREFIX
from macprobe.records.passage import Passage

_GENERATED_MARK = re.compile(r"@generated|(?i:auto-?generated|generated (?:by|with|from)\b.*\bdo not (?:edit|modify))")


def weight(passage: Passage) -> int:
    """The characters that a passage takes in a prompt."""
    return sum(map(len, passage.lines)) + 7 * len(passage.lines) + len(passage.source) + 40


def most_relevant(evidence: FrozenEvidence, sources: list[str], subject: str, floor: float = 0) -> list[Passage]:
    """The passages of these sources, the best first, down to the share `floor` of the best one's score."""
    scored = ranked(evidence, sources, subject) if sources else []
    return [passage for score, passage in scored if score >= floor * scored[0].score]


def asked_for(evidence: FrozenEvidence, subject: str, chars: int, shown: list[Passage]) -> list[Passage]:
    """Hand-written changes, then the sources that the brief names, then generated changes, as far as they fit."""
    diffs = set(evidence.diffs)
    generated = {source for source in diffs if _is_generated(evidence, source.removeprefix(DIFF_PREFIX))}
    written = sorted(diffs - generated, key=lambda source: (evidence.sizes[source], source))
    chosen: list[Passage] = []
    # The smallest go first, so that one huge change cannot cut all the others.
    while written and sum(map(weight, whole := list(passages_of(evidence, written[0])))) <= chars:
        chosen += (added := fitting(whole, chars, shown))
        chars -= sum(map(weight, added))
        written.pop(0)
    for sources in (written, [source for source in evidence.named if source not in diffs], sorted(generated)):
        chosen += (added := fitting(most_relevant(evidence, sources, subject), chars, shown))
        chars -= sum(map(weight, added))
    return chosen


def _is_generated(evidence: FrozenEvidence, path: str) -> bool:
    if GENERATED_PATH.search(path):
        return True
    return path in evidence.sizes and any(_GENERATED_MARK.search(line[:200]) for line in evidence.lines(path)[:3])


def fitting(passages: Iterable[Passage], chars: int, shown: Iterable[Passage] = ()) -> list[Passage]:
    """As many as fit, without those already shown."""
    chosen, taken = [], {(passage.source, passage.first) for passage in shown}
    for passage in passages:
        if (passage.source, passage.first) not in taken and weight(passage) <= chars:
            chosen.append(passage)
            chars -= weight(passage)
    return chosen


def joined(passages: Iterable[Passage]) -> list[Passage]:
    """In reading order, with neighbours made one. Diffs come first, in the order in which they were chosen."""
    passages = list(passages)
    diffs = dict.fromkeys(passage.source for passage in passages if passage.source.startswith(DIFF_PREFIX))
    places = {source: place for place, source in enumerate(diffs)}
    runs: list[Passage] = []
    for passage in sorted(passages, key=lambda each: (places.get(each.source, len(places)), each.source, each.first)):
        if runs and runs[-1].source == passage.source and runs[-1].last + 1 == passage.first:
            runs[-1] += passage
        else:
            runs.append(passage)
    return runs
