"""Looking a citation up in the freeze."""

import re
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from macprobe.evidence.conversion import picture_note
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.hunks import patch_span, sides
from macprobe.evidence.names import Meant, exported_picture
from macprobe.evidence.pointing import SCREENSHOT, labelled, point
from macprobe.evidence.quotes import TELLING, occurrences
from macprobe.records.freeze import DIFF_PREFIX, Picture
from macprobe.records.packet import Citation
from macprobe.records.passage import Passage, Span, file_span
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import clip, counted

CONTEXT_LINES = 4
MAX_EXCERPT_LINES = 80
MAX_LINE_CHARS = 2_000
_PAGE = re.compile(r"\b(?:p\.|page)[ =]?(\d+)", re.IGNORECASE)


class _Place(NamedTuple):
    source: str
    span: Span
    """Counted in the source, which for a diff is the patch."""
    at: Span | None
    removed: bool = False


def check(citation: Citation, evidence: FrozenEvidence) -> CheckedCitation:
    if not (meant := evidence.names.resolve(citation.source)):
        return CheckedCitation(cited=citation, status="not_found", problem="the freeze has no such source")
    cited, there = _cited_lines(citation, meant, evidence), evidence.pictures_of(meant.source)
    places = list(_quoted_places(citation.quote, meant.source, evidence)) if citation.quote.strip() else []
    if evidence.is_page(meant.source) and (SCREENSHOT.search(meant.remark) or (citation.points and there)):
        label = citation.picture or meant.remark * bool(SCREENSHOT.search(meant.remark))
        pointed = point(citation, meant.source, labelled(label, there), evidence)
        return _with_quote(pointed, _telling(citation.quote.strip(), places, cited), cited, evidence)
    pictures = _images(meant, cited, evidence)
    if citation.points and there:
        return point(citation, meant.source, labelled(citation.picture, pictures or there), evidence)
    if pictures and (not places or pictures[0].label == "image"):
        return point(citation, meant.source, pictures, evidence)
    places = _telling(citation.quote.strip(), places, cited)
    if places:
        place = min(places, key=lambda place: _gap(place.at, cited))
        moved = cited and place.at and _gap(place.at, cited)
        return _found(citation, evidence, place).model_copy(update={"status": "moved" if moved else "found"})
    lines = _numbered_place(meant.source, cited, evidence)
    if citation.quote.strip():
        shown = _excerpt(evidence, lines) if lines and cited else None
        problem = "the quote is not in it, or is too slight to look up"
        return CheckedCitation(cited=citation, status="not_found", excerpt=shown, problem=problem)
    if lines and (lines.at or not cited) and not _overruns(lines, evidence):
        return _found(citation, evidence, lines).model_copy(update={"problem": "nothing was quoted"})
    file = _versions(meant.source.removeprefix(DIFF_PREFIX), evidence)[0]
    length = f"it has {counted(len(evidence.lines(file)), 'line')}"
    problem = "its diff has no such lines" if evidence.numbers(file) else length
    return CheckedCitation(cited=citation, status="not_found", problem=problem)


def _cited_lines(citation: Citation, meant: Meant, evidence: FrozenEvidence) -> Span | None:
    if not (lines := citation.lines or meant.lines):
        return None
    if meant.exported and evidence.numbers(meant.source):
        return _place(meant.source, (min(lines), max(lines)), evidence).at or (0, 0)
    return min(lines), max(lines)


def _versions(source: str, evidence: FrozenEvidence) -> list[str]:
    """A file and its diff share a path and line numbers, so a citation of one may lie in the other."""
    other = source.removeprefix(DIFF_PREFIX) if source.startswith(DIFF_PREFIX) else DIFF_PREFIX + source
    return [each for each in (source, other) if each in evidence.sizes]


def _quoted_places(quote: str, named: str, evidence: FrozenEvidence) -> Iterator[_Place]:
    for source in _versions(named, evidence):
        lines = evidence.lines(source)
        for text in (*sides(lines), lines) if evidence.numbers(source) else (lines,):
            yield from (_place(source, span, evidence) for span in occurrences(quote, text))


def _telling(quote: str, places: list[_Place], cited: Span | None) -> list[_Place]:
    """One common word confirms the cited lines, but cannot point at others."""
    is_common = quote.isalnum() and len(quote.encode()) < TELLING and len({place.at for place in places}) > 1
    return [place for place in places if not is_common or (cited and not _gap(place.at, cited))]


def _place(source: str, span: Span, evidence: FrozenEvidence) -> _Place:
    if not evidence.numbers(source):
        return _Place(source, span, span)
    rows = evidence.passage(source, *span).rows
    changed = [number for number, line in rows if number and not line.startswith(" ")]
    at, removed = file_span(changed)
    return _Place(source, span, at, True) if removed else _Place(source, span, *file_span(n for n, _ in rows))


def _numbered_place(named: str, cited: Span | None, evidence: FrozenEvidence) -> _Place | None:
    for source in _versions(named, evidence):
        length, numbers = len(evidence.lines(source)), evidence.numbers(source)
        span = patch_span(numbers, *cited) if numbers and cited else cited or (1, length)
        if span and 1 <= span[0] <= length:
            return _Place(source, span, *file_span(numbers[span[0] - 1 : span[1]] or span))
    return None


def _overruns(place: _Place, evidence: FrozenEvidence) -> bool:
    return place.span[1] > len(evidence.lines(place.source))


def _gap(at: Span | None, cited: Span | None) -> float:
    if not at:
        return inf
    return max(at[0] - cited[1], cited[0] - at[1], 0) if cited else 0


def _found(citation: Citation, evidence: FrozenEvidence, place: _Place) -> CheckedCitation:
    excerpt = _excerpt(evidence, place)
    return CheckedCitation(cited=citation, status="found", at=place.at, removed=place.removed, excerpt=excerpt)


def _excerpt(evidence: FrozenEvidence, place: _Place) -> Passage:
    first, last = place.span
    passage = evidence.passage(
        place.source, first - CONTEXT_LINES, min(last, first + MAX_EXCERPT_LINES) + CONTEXT_LINES
    )
    lines = tuple(line if len(line) <= MAX_LINE_CHARS else clip(line, MAX_LINE_CHARS) for line in passage.lines)
    return Passage(source=passage.source, first=passage.first, lines=lines, numbers=passage.numbers)


def _with_quote(
    pointed: CheckedCitation, places: list[_Place], cited: Span | None, evidence: FrozenEvidence
) -> CheckedCitation:
    """A citation of a screenshot that also quotes the page's text keeps those lines."""
    if not (pointed.located and pointed.cited.points and places):
        return pointed
    place = min(places, key=lambda place: _gap(place.at, cited))
    return pointed.model_copy(update={"at": place.at, "excerpt": _excerpt(evidence, place)})


def _images(meant: Meant, cited: Span | None, evidence: FrozenEvidence) -> list[Picture]:
    """The image that the source is, or the pictures in a document that the name tells or the cited lines stand for."""
    page = _PAGE.search(meant.remark)
    labels = ("image", f"page {page[1]}" if page else meant.remark.strip(" ,()"))
    text = evidence.passage(meant.source, *cited).text if cited else ""
    return [
        each
        for each in evidence.pictures_of(meant.source)
        if each.label in labels or exported_picture(each) == meant.exported or picture_note(each.label) in text
    ]
