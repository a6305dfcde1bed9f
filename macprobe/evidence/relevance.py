"""Choosing what to show a seat when the evidence is larger than its context."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.passages import changed_functions, widened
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


class Selection:
    """The passages chosen so far, in which no line stands twice, and the characters that are left."""

    def __init__(self, evidence: FrozenEvidence, chars: int) -> None:
        self._evidence, self.room = evidence, chars
        self.passages: list[Passage] = []
        self._taken: set[tuple[str, int]] = set()

    def add(self, *together: Passage) -> bool:
        """All that is new in them, or nothing if that does not fit."""
        parts = [part for passage in together for part in self._new_in(passage)]
        if (cost := sum(map(weight, parts))) > self.room:
            return False
        self.room -= cost
        self.passages += parts
        for part in parts:
            self._taken.update((part.source, place) for place in range(part.first, part.last + 1))
            self._taken.update((part.path, number) for number in part.numbers)
        return True

    def add_each(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            self.add(passage)

    def add_functions(self, passages: Iterable[Passage], *, or_parts: bool) -> None:
        """Each passage with the rest of its function. A part alone is only for a seat that cannot look it up."""
        for passage in passages:
            if weight(passage) <= self.room and not self.add(widened(self._evidence, passage)) and or_parts:
                self.add(passage)

    def add_asked_for(self, subject: str, *, or_parts: bool) -> None:
        """Hand-written changes and their functions, then the sources that the brief names, then generated changes."""
        evidence, diffs = self._evidence, set(self._evidence.diffs)
        generated = {source for source in diffs if _is_generated(evidence, source.removeprefix(DIFF_PREFIX))}
        # The smallest go first, so that one huge change cannot cut all the others.
        written = sorted(diffs - generated, key=lambda source: (evidence.sizes[source], source))
        whole = [each for each in written if self.add(evidence.passage(each, 1, len(evidence.lines(each))))]
        self.add_each(most_relevant(evidence, [source for source in written if source not in whole], subject))
        self.add_each(function for source in whole for function in changed_functions(evidence, source))
        for sources in ([source for source in evidence.named if source not in diffs], sorted(generated)):
            self.add_functions(most_relevant(evidence, sources, subject), or_parts=or_parts)

    def _new_in(self, passage: Passage) -> Iterator[Passage]:
        places = range(passage.first, passage.last + 1)
        for taken, run in groupby(places, lambda place: (passage.source, place) in self._taken):
            if not taken:
                new = list(run)
                yield self._evidence.passage(passage.source, new[0], new[-1])


def _is_generated(evidence: FrozenEvidence, path: str) -> bool:
    if GENERATED_PATH.search(path):
        return True
    return path in evidence.sizes and any(_GENERATED_MARK.search(line[:200]) for line in evidence.lines(path)[:3])


def joined(passages: Iterable[Passage]) -> list[Passage]:
    """Sources in the order in which they were chosen, diffs first. Neighbours are made one."""
    passages = list(passages)
    runs: dict[str, list[Passage]] = {passage.source: [] for passage in passages}
    for passage in sorted(passages, key=lambda each: each.first):
        own = runs[passage.source]
        own.append(own.pop() + passage if own and own[-1].last + 1 == passage.first else passage)
    diffs = {passage.source: passage.path for passage in passages if passage.numbers}
    changes = [run for diff, path in diffs.items() for run in _woven(runs.pop(diff), runs.pop(path, []))]
    return changes + [run for own in runs.values() for run in own]


def _woven(diff: list[Passage], file: list[Passage]) -> list[Passage]:
    """A diff with more lines of its file as context. The result is only for showing: `first` means nothing."""
    if not file:
        return diff
    in_diff = {number for passage in diff for number in passage.numbers}
    rows = [(number, number, f" {line}") for each in file for number, line in each.rows if number not in in_diff]
    rows += [row for passage in diff for row in _placed(passage)]
    runs: list[list[tuple[int, int, str]]] = []
    for row in sorted(rows, key=lambda row: (row[0], row[1] > 0)):
        if not runs or row[0] > runs[-1][-1][0] + 1:
            runs.append([])
        runs[-1].append(row)
    columns = (zip(*run, strict=True) for run in runs)
    return [diff[0].model_copy(update={"lines": lines, "numbers": numbers}) for _, numbers, lines in columns]


def _placed(passage: Passage) -> Iterator[tuple[int, int, str]]:
    """Each row of a diff, after the number of the file's line that it is or stands before. Hunks' heads go."""
    place = next((number for number in passage.numbers if number > 0), 0)
    for number, line in passage.rows:
        place = max(place, number)
        if number or not line.startswith("@@"):
            yield place, number, line
        place += number > 0
