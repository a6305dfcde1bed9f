"""A review in plain prose, split into claims that quote it."""

import re
import unicodedata
from collections import defaultdict
from typing import Literal

from macprobe.errors import BadInput
from macprobe.formats.prose import stances
from macprobe.formats.prose.blocks import read_blocks
from macprobe.formats.prose.citations import citations_in
from macprobe.formats.prose.marks import TICKED, heading_words, is_courtesy, is_frame
from macprobe.formats.prose.markup import visible
from macprobe.formats.prose.points import ProsePoint, read_points, sentences
from macprobe.formats.prose.review import CHOICE, Review, claim_id
from macprobe.formats.prose.severity import may_report_none, reports_none, severity, severity_marked
from macprobe.formats.replies.scanning import without_reasoning
from macprobe.records.brief import Brief
from macprobe.records.packet import MAX_CITATIONS, MAX_CLAIMS, Claim, Packet
from macprobe.records.text import clip, one_line, plain

MAX_CHARS = 500_000
_MAX_POINT_CHARS = 20_000
_MAX_POINTS = 4 * MAX_CLAIMS
"""Of every kind. More are refused before the slow work of sorting them."""
_LABEL_WORDS = 3

_Place = Literal["claims", "unknowns", "summary", "would_change_mind"]
_FENCED_WHOLE = re.compile(r"(`{3,}+)(?:markdown|md|text)? *\r?\n(.*)\n\1", re.DOTALL)
_SUMMARY = re.compile(
    r"(?:(?:my|final|overall|short) )?(?:summary|tl;? ?dr|verdict|bottom line|conclusion|choice|decision|overall)", re.I
)
_UNKNOWN = re.compile(r"(?:(?:open )?questions?|unknowns?)", re.IGNORECASE)
_MIND = re.compile(r"\b(?:would|could|['’]d) (?:change my mind|reconsider)\b", re.IGNORECASE)


def read_prose(text: str, brief: Brief) -> Review:
    points = [point for point in _points(text) if not stances.is_form(point, brief)]
    placed: dict[_Place, list[ProsePoint]] = defaultdict(list)
    for before, point in zip([None, *points], points, strict=False):
        placed[_place(point, brief, opens_section=not before or before.under != point.under)].append(point)
    if (most := max(len(placed["claims"]), len(placed["unknowns"]))) > MAX_CLAIMS:
        raise _too_many(most)
    (choice, doubt), (sides, doubts) = stances.choice(points, brief), stances.sides(points, brief)
    cleared = {point.under for point in points if _reports_none(point) and not severity_marked(point.own)}
    doubted = {claim_id(place) for place, point in enumerate(placed["claims"]) if _is_doubtful(point, cleared)}
    packet = Packet(
        choice=choice,
        cruxes=sides,
        claims=tuple(_claim(point, brief, claim_id(place) in doubted) for place, point in enumerate(placed["claims"])),
        unknowns=tuple(point.text for point in placed["unknowns"]),
        summary="\n".join(map(_summary_line, placed["summary"])),
        would_change_mind="\n".join(point.text for point in placed["would_change_mind"]),
    )
    doubts |= dict.fromkeys(sorted(doubted), "It stands where a blocker would, but may not be one.")
    return Review(packet, text, {CHOICE: doubt, **doubts} if doubt else doubts)


def authored(text: str) -> str:
    """Without what its author did not mean to be read: a model's reasoning, comments, and what was struck out."""
    lines = unicodedata.normalize("NFC", text).removeprefix("\ufeff").replace("\u00a0", " ").splitlines()
    return visible(without_reasoning(plain("\n".join(lines))))


def _points(text: str) -> list[ProsePoint]:
    if len(text) > MAX_CHARS:
        raise BadInput(f"it has {len(text):,} characters, and a review may have {MAX_CHARS:,}. Shorten it")
    text = without_reasoning(text.removeprefix("\ufeff"))
    blocks = read_blocks(authored(whole[2] if (whole := _FENCED_WHOLE.fullmatch(text.strip())) else text))
    if len(points := read_points(blocks)) > _MAX_POINTS:
        raise _too_many(len(points))
    points = [point for point in points if _says_something(point)]
    if not points:
        raise BadInput("it holds no review. Write the points as paragraphs or as a list")
    if long := next((point for point in points if len(point.text) > _MAX_POINT_CHARS), None):
        raise BadInput(f'the point "{clip(long.text, 40)}" is over {_MAX_POINT_CHARS:,} characters. Break it up')
    return points


def _too_many(points: int) -> BadInput:
    return BadInput(f"it makes {points:,} points, and a packet holds {MAX_CLAIMS}. Shorten it, or join some of them")


def _says_something(point: ProsePoint) -> bool:
    return bool(point.text.strip()) and not all(map(is_courtesy, sentences(point.text)))


def _place(point: ProsePoint, brief: Brief, *, opens_section: bool) -> _Place:
    """Whatever is marked or cites the evidence is a claim, since only a claim can carry those."""
    if _reports_none(point):
        return "summary"
    if severity(point.own, point.under) == "blocker" and not _only_takes_sides(point, brief):
        return "claims"
    if citations_in(point.text):
        return "claims"
    heading, label = heading_words(point.under[-1]) if point.under else "", point.own.partition(":")[0]
    said = sentences(point.own)
    if _MIND.search(heading) or _MIND.search(said[0]):
        return "would_change_mind"
    if (is_frame(point.own) or is_frame(point.lead)) and len(said) == 1:
        return "summary"
    if _UNKNOWN.fullmatch(heading) or _UNKNOWN.fullmatch(label) or _only_asks(point):
        return "unknowns"
    sums_up = _SUMMARY.fullmatch(label) or (opens_section and not point.listed and _SUMMARY.fullmatch(heading))
    return "summary" if sums_up or _only_takes_sides(point, brief) else "claims"


def _only_asks(point: ProsePoint) -> bool:
    """A question that its author goes on to answer is a claim."""
    asks = all(sentence.endswith("?") for sentence in sentences(point.own))
    return asks and not (point.more or point.quoted or severity(point.own, point.under))


def _only_takes_sides(point: ProsePoint, brief: Brief) -> bool:
    one_sentence = len(sentences(point.own)) == 1 and not point.more
    ticked = point.own.startswith(TICKED) and len(point.own.split()) == 2 and any(stances.sides_in(point, brief))
    return ticked or stances.is_only_sides(point) or (one_sentence and any(stances.choices_in(point, brief)))


def _reports_none(point: ProsePoint) -> bool:
    return bool(severity(point.own, point.under)) and not point.more and reports_none(point.own)


def _is_doubtful(point: ProsePoint, cleared: set[tuple[str, ...]]) -> bool:
    """`cleared` are the sections which say that they have nothing to report."""
    if severity(point.own, point.under) != "blocker":
        return False
    unmarked = not any(map(severity_marked, (point.own, point.lead)))
    return not point.authored or may_report_none(point.own) or (unmarked and point.under in cleared)


def _summary_line(point: ProsePoint) -> str:
    """A bare "None." needs the heading that it answers."""
    bare = point.under and not point.lead and _reports_none(point) and not severity_marked(point.own)
    return f"{point.under[-1].rstrip(':')}: {point.text}" if bare else point.text


def _title(text: str) -> str:
    """Its first sentence, unless that is only a label such as "Nit."."""
    first = sentences(one_line(text))[0]
    return first if len(first.split()) > _LABEL_WORDS else text


def _claim(point: ProsePoint, brief: Brief, doubted: bool) -> Claim:
    cruxes, citations = {crux for crux, _ in stances.sides_in(point, brief)}, citations_in(point.text)
    if len(citations) > MAX_CITATIONS:
        raise BadInput(f'the point "{clip(point.text, 40)}" has over {MAX_CITATIONS} citations. Break it up')
    return Claim(
        title=_title(point.text),
        text=point.text,
        severity="major" if doubted else severity(point.own, point.under) or "major",
        crux=cruxes.pop() if len(cruxes) == 1 else None,
        citations=tuple(citations),
    )
