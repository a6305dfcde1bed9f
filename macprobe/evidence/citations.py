"""Looking a citation up in the freeze."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.records.packet import Citation
from macprobe.records.passage import Passage
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import clip, counted

Span = tuple[int, int]

CONTEXT_LINES = 4
MAX_EXCERPT_LINES = 80
MAX_LINE_CHARS = 2_000
MAX_ELIDED_CHARS = 4_000
# PDFs and pages also bring ligatures, soft hyphens and spaces of no width.
_LOOKALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u00ad\u200b")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LINE_NUMBER = re.compile(r"^\s*\d+\| ?", re.MULTILINE)
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")


def check(citation: Citation, evidence: FrozenEvidence) -> CheckedCitation:
    source = evidence.resolve(citation.source)
    if source is None:
        return CheckedCitation(cited=citation, status="not_found", problem="the freeze has no such source")
    lines = evidence.lines(source)
    cited = (min(citation.lines), max(citation.lines)) if citation.lines else None
    if not citation.quote.strip() and evidence.names.means_picture(citation.source, source, evidence.pictures()):
        return _of_picture(citation, evidence, source)
    if not citation.quote.strip():
        return _check_lines(citation, evidence, source, cited or (1, len(lines)))
    spans = list(_occurrences(citation.quote, lines))
    if not spans and source in evidence.diffs:
        spans = _in_diff(citation.quote, lines)
    if not spans and evidence.names.means_picture(citation.source, source, evidence.pictures()):
        return _of_picture(citation, evidence, source)
    if not spans:
        shown = _excerpt(evidence, source, cited) if cited and cited[0] <= len(lines) else None
        return CheckedCitation(cited=citation, status="not_found", excerpt=shown, problem="the quote is not in it")
    at = min(spans, key=lambda span: _gap(span, cited or span))
    moved = cited is not None and _gap(at, cited) > 0
    return CheckedCitation(
        cited=citation, status="moved" if moved else "found", at=at, excerpt=_excerpt(evidence, source, at)
    )


def _check_lines(citation: Citation, evidence: FrozenEvidence, source: str, cited: Span) -> CheckedCitation:
    length = len(evidence.lines(source))
    if not 1 <= cited[0] <= cited[1] <= length:
        return CheckedCitation(cited=citation, status="not_found", problem=f"it has {counted(length, 'line')}")
    excerpt = _excerpt(evidence, source, cited)
    return CheckedCitation(cited=citation, status="found", at=cited, excerpt=excerpt, problem="nothing was quoted")


def _of_picture(citation: Citation, evidence: FrozenEvidence, source: str) -> CheckedCitation:
    problem = "it is a picture, so what it shows was not checked"
    excerpt = evidence.passage(source, 1, 1)
    return CheckedCitation(cited=citation, status="found", at=(1, 1), excerpt=excerpt, problem=problem)


def _in_diff(quote: str, lines: Sequence[str]) -> list[Span]:
    """Code is often quoted from one side of a diff, without the marks."""
    sides = ([line[1:] if line.startswith((" ", mark)) else "" for line in lines] for mark in "+-")
    return [span for side in sides for span in _occurrences(quote, side)]


def _occurrences(quote: str, lines: Sequence[str]) -> Iterator[Span]:
    """Where the quote stands, whatever its white space. An ellipsis in it may stand for words left out."""
    squeezed = [_squeeze(line) for line in lines]
    text, ends = "".join(squeezed), list(accumulate(map(len, squeezed)))
    unnumbered = _squeeze(_LINE_NUMBER.sub("", quote))
    for parts in ([_squeeze(quote)], [unnumbered], _ELLIPSIS.split(unnumbered)):
        if matches := list(_matches([part for part in parts if part], text)):
            yield from ((bisect_right(ends, start) + 1, bisect_right(ends, end - 1) + 1) for start, end in matches)
            return


def _matches(parts: list[str], text: str) -> Iterator[Span]:
    start = text.find(parts[0]) if parts else -1
    while start >= 0:
        end = start + len(parts[0])
        for part in parts[1:]:
            if (found := text.find(part, end, end + MAX_ELIDED_CHARS + len(part))) < 0:
                break
            end = found + len(part)
        else:
            yield start, end
        start = text.find(parts[0], start + len(parts[0]))


def _squeeze(text: str) -> str:
    return "".join(text.split()).translate(_LOOKALIKES).translate(_LIGATURES)


def _gap(one: Span, other: Span) -> int:
    return max(one[0] - other[1], other[0] - one[1], 0)


def _excerpt(evidence: FrozenEvidence, source: str, span: Span) -> Passage:
    last = min(span[1], span[0] + MAX_EXCERPT_LINES) + CONTEXT_LINES
    passage = evidence.passage(source, span[0] - CONTEXT_LINES, last)
    lines = tuple(line if len(line) <= MAX_LINE_CHARS else clip(line, MAX_LINE_CHARS) for line in passage.lines)
    return Passage(source=source, first=passage.first, lines=lines)
