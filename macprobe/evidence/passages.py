"""Cutting a source into passages, and finding those that an earlier excerpt points at."""

from collections import Counter
from collections.abc import Iterator, Sequence

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.records.passage import Passage

PASSAGE_LINES = 20
PASSAGE_CHARS = 1_200
CONTEXT_LINES = 15


def passages_of(evidence: FrozenEvidence, source: str) -> Iterator[Passage]:
    lines, first, chars = evidence.lines(source), 1, 0
    for number, line in enumerate(lines, 1):
        chars += len(line)
        length = number - first + 1
        at_a_break = not line.strip() and length >= PASSAGE_LINES * 0.6
        if at_a_break or length >= PASSAGE_LINES or chars >= PASSAGE_CHARS or number == len(lines):
            yield evidence.passage(source, first, number)
            first, chars = number + 1, 0


def around(evidence: FrozenEvidence, excerpts: Sequence[Passage]) -> list[Passage]:
    """The passages at the excerpts' places in this evidence. Every place comes before the context of any."""
    near: list[tuple[int, Passage]] = []
    for excerpt in dict.fromkeys(excerpts):
        if excerpt.numbers and excerpt.source not in evidence.sizes:
            excerpt = _in_file(excerpt)
        if excerpt.source in evidence.sizes:
            shift = _shift(excerpt, evidence.lines(excerpt.source))
            first, last = excerpt.first + shift, excerpt.last + shift
            near += [(max(p.first - last, first - p.last, 0), p) for p in passages_of(evidence, excerpt.source)]
    return list(dict.fromkeys(p for gap, p in sorted(near, key=lambda each: each[0]) if gap <= CONTEXT_LINES))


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
