"""Cutting a source into passages, and widening one to the functions that it touches."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.functions import functions_in
from macprobe.records.freeze import DIFF_PREFIX
from macprobe.records.passage import Passage, Span

PASSAGE_LINES = 20
PASSAGE_CHARS = 1_200
CONTEXT_LINES = 15


def passages_of(evidence: FrozenEvidence, source: str) -> Iterator[Passage]:
    """None runs from one function into another."""
    lines, first, chars = evidence.lines(source), 1, 0
    edges = {len(lines), *(edge for start, end in _functions(evidence, source) for edge in (start - 1, end))}
    for number, line in enumerate(lines, 1):
        chars += len(line)
        length = number - first + 1
        at_a_break = not line.strip() and length >= PASSAGE_LINES * 0.6
        if at_a_break or length >= PASSAGE_LINES or chars >= PASSAGE_CHARS or number in edges:
            yield evidence.passage(source, first, number)
            first, chars = number + 1, 0


def widened(evidence: FrozenEvidence, passage: Passage, margin: int = 0) -> Passage:
    """Each end moves out to the edge of the function that it is in, or else by up to `margin` lines."""
    spans = _functions(evidence, passage.source)

    def bounds(line: int) -> Span:
        at = bisect_left(spans, line, key=lambda span: span[1])
        if at < len(spans) and spans[at][0] <= line:
            return spans[at]
        before, after = spans[at - 1][1] if at else 0, spans[at][0] if at < len(spans) else line + margin + 1
        return max(line - margin, before + 1), min(line + margin, after - 1)

    return evidence.passage(passage.source, bounds(passage.first)[0], bounds(passage.last)[1])


def changed_functions(evidence: FrozenEvidence, diff: str) -> list[Passage]:
    """As they are now. One that only lost lines counts, and a neighbour of one that was removed does not."""
    path = diff.removeprefix(DIFF_PREFIX)
    if path not in evidence.sizes:
        return []
    changed, previous = set[float](), 0
    for number, line in zip(evidence.numbers(diff), evidence.lines(diff), strict=True):
        if number and not line.startswith(" "):
            changed.add(number if number > 0 else previous + 0.5)
        previous = max(number, previous)
    places = sorted(changed)
    return [
        evidence.passage(path, first, last)
        for first, last in _functions(evidence, path)
        if (at := bisect_left(places, first)) < len(places) and places[at] <= last
    ]


def around(evidence: FrozenEvidence, excerpts: Sequence[Passage]) -> list[Passage]:
    """The excerpts' places in this evidence. Every place comes before the function or the lines around any."""
    places = list(dict.fromkeys(_places(evidence, dict.fromkeys(excerpts))))
    in_files = [_in_file(place) if place.numbers else place for place in places]
    wider = [widened(evidence, p, CONTEXT_LINES) for p in in_files if p.lines and p.source in evidence.sizes]
    return [part for passage in (*places, *wider) for part in (*_changes_in(evidence, passage), passage)]


def _places(evidence: FrozenEvidence, excerpts: Iterable[Passage]) -> Iterator[Passage]:
    for excerpt in excerpts:
        if excerpt.numbers and excerpt.source not in evidence.sizes:
            excerpt = _in_file(excerpt)
        if excerpt.source in evidence.sizes:
            shift = _shift(excerpt, evidence.lines(excerpt.source))
            if (place := evidence.passage(excerpt.source, excerpt.first + shift, excerpt.last + shift)).lines:
                yield place


def _changes_in(evidence: FrozenEvidence, passage: Passage) -> list[Passage]:
    """What the diff shows of these lines of a file."""
    diff = DIFF_PREFIX + passage.source
    places = [at for at, number in enumerate(evidence.numbers(diff), 1) if passage.first <= number <= passage.last]
    return [evidence.passage(diff, places[0], places[-1])] if places else []


def _functions(evidence: FrozenEvidence, source: str) -> list[Span]:
    if evidence.numbers(source):
        return []
    return evidence.remembered((functions_in, source), lambda: list(functions_in(evidence.lines(source))))


def _in_file(excerpt: Passage) -> Passage:
    """What an excerpt of a diff shows of the file."""
    kept = {number: line[1:] for number, line in excerpt.rows if number > 0}
    return Passage(source=excerpt.path, first=min(kept, default=1), lines=tuple(kept.values()))


def _shift(excerpt: Passage, lines: Sequence[str]) -> int:
    """How far most of the excerpt's text has moved. Where none is left, its old place shows what came instead."""
    was_at: dict[str, list[int]] = {}
    for number, line in enumerate(excerpt.lines, excerpt.first):
        was_at.setdefault(line.strip(), []).append(number)
    votes: Counter[int] = Counter()
    for number, line in enumerate(map(str.strip, lines), 1):
        for old in was_at.get(line, ()) if len(line) > 3 else ():
            votes[number - old] += len(line)
    return max(votes, key=lambda shift: (votes[shift], -abs(shift)), default=0)
