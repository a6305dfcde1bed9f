"""From blocks to points: the pieces of a review that can each stand alone on the map."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from macprobe.formats.prose.blocks import LOWEST_HEADING, ProseBlock
from macprobe.formats.prose.citations import citations_in
from macprobe.formats.prose.marks import BOX, is_bare_heading, is_frame, under_hearsay
from macprobe.formats.prose.markup import unquoted
from macprobe.formats.prose.severity import severity_marked

_DEEPEST_LIST = 6
_TOPIC_WORDS = 5
_FRAGMENT_WORDS = 9
_LEAD_IN_CHARS = 110
_QUOTED_CHARS = 2_000
_HEADING_CHARS = 1_000
_POINT_WORDS = 120
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.) (?=[^a-z]|[ox]\d)")
_FOLLOWS_ON = re.compile(r"[a-z]|(?:That|This|These|Those) ")
_STANCE_OR_LABEL = re.compile(r"\b(?:I|[Ww]e)\b|^[\w ]{1,20}: ")
_STATES = re.compile(r"(?:\w+ ){0,2}(?:choice|verdict|vote|decision|recommendation): \S", re.IGNORECASE)
_NEXT_POINT = re.compile(
    r"(?<=[.!?]) (?=(?:Second(?:ly)?|Third(?:ly)?|Fourth|Finally|Lastly|Separately|Also),|(?:Nit|Minor|Blocker):)"
)


@dataclass
class ProsePoint:
    own: str
    """Its words, without those borrowed from above."""
    under: tuple[str, ...]
    """The headings and lead-ins above it, the nearest last."""
    lead: str = ""
    listed: bool = False
    quoted: bool = False
    more: list[str] = field(default_factory=list)
    """The sub-list, code or quotation that stays with it."""
    borrowed: bool = False

    def __post_init__(self) -> None:
        self.under = tuple(each[:_HEADING_CHARS] for each in self.under)  # each is read again for every point

    @property
    def authored(self) -> bool:
        return not (self.quoted or self.borrowed or under_hearsay(self.under))

    @property
    def text(self) -> str:
        return "\n".join([_led(self.lead, self.own), *self.more])


def sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)


def read_points(blocks: Sequence[ProseBlock]) -> list[ProsePoint]:
    """A heading that says something leads the next point, and so does a quotation that nothing introduced."""
    points: list[ProsePoint] = []
    waiting = ""
    for under, body in _sections(_nested(blocks)):
        title = under[-1] if under and not is_bare_heading(under[-1]) else ""
        if is_frame(title) or _STATES.match(title):
            points.append(ProsePoint(title, under[:-1]))
        else:
            waiting = _led(waiting, title)
        for point in (point for block in body for point in _points(block, under)):
            if point.quoted and not point.lead and len(waiting) < _QUOTED_CHARS:
                waiting = _led(waiting, point.text)
            else:
                points.append(replace(point, lead=_led(waiting, point.lead)))
                waiting = ""
        if waiting and (body or len(waiting.split()) > _TOPIC_WORDS):
            points.append(ProsePoint(waiting, under[:-1], quoted=bool(body)))
            waiting = ""
    return [*points, ProsePoint(waiting, ())] if waiting else points


def _sections(blocks: Sequence[ProseBlock]) -> Iterator[tuple[tuple[str, ...], list[ProseBlock]]]:
    headings: list[ProseBlock] = []
    body: list[ProseBlock] = []
    for block in blocks:
        if block.kind != "heading":
            body.append(block)
            continue
        yield tuple(heading.text for heading in headings), body
        headings, body = [*(heading for heading in headings if heading.depth < block.depth), block], []
    yield tuple(heading.text for heading in headings), body


def _nested(blocks: Sequence[ProseBlock]) -> list[ProseBlock]:
    top: list[ProseBlock] = []
    parents: list[ProseBlock] = []
    for block in blocks:
        if block.kind == "paragraph" and not block.depth and _is_plain_heading(block.text):
            block.kind, block.depth = "heading", LOWEST_HEADING
        while parents and not _belongs(block, parents[-1]):
            parents.pop()
        (parents[-1].children if parents else top).append(block)
        if block.kind in ("paragraph", "item") and len(parents) < _DEEPEST_LIST:
            parents.append(block)
    return top


def _is_plain_heading(text: str) -> bool:
    return not text.endswith((".", "!")) and ": " not in text and is_bare_heading(text)


def _belongs(block: ProseBlock, parent: ProseBlock) -> bool:
    if block.kind == "heading":
        return False
    if parent.kind == "item" and block.depth > parent.depth:
        return True
    introduced = parent.text.endswith(":")
    if block.kind == "paragraph":
        follows = bool(_FOLLOWS_ON.match(block.text)) if parent.children else introduced
        return parent.kind == "paragraph" and follows and not _speaks_for_itself(block.text)
    is_source = block.kind == "quote" and "://" in block.text
    return block.kind == "code" or is_source or (introduced and (parent.kind == "paragraph" or block.kind == "quote"))


def _speaks_for_itself(text: str) -> bool:
    return bool(_STANCE_OR_LABEL.search(text) or severity_marked(text))


def _points(block: ProseBlock, under: tuple[str, ...], lead: str = "") -> Iterator[ProsePoint]:
    listed, quoted = block.kind in ("item", "row"), block.kind in ("quote", "code")
    if _reads_as_one(block):
        runs_on = block.kind == "paragraph" and _NEXT_POINT.search(unquoted(block.text))
        *earlier, last = _NEXT_POINT.split(block.text) if runs_on else [block.text]
        yield from (ProsePoint(piece, under, lead, borrowed=block.borrowed) for piece in earlier)
        yield ProsePoint(last, under, lead, listed, quoted, list(_spelled_out(block.children)), block.borrowed)
        return
    leads = block.text.endswith(":") and len(block.text) <= _LEAD_IN_CHARS
    if not leads:
        yield ProsePoint(block.text, under, lead, listed, borrowed=block.borrowed)
    for child in block.children:
        yield from _points(child, (*under, block.text), block.text if leads and not is_bare_heading(block.text) else "")


def _reads_as_one(block: ProseBlock) -> bool:
    """A sub-list stays with its parent unless its items are points in their own right."""
    parts = [child for child in block.children if child.kind in ("item", "row")]
    if not parts:
        return True
    if is_bare_heading(block.text) or any(map(_stands_out, parts)):
        return False
    if not block.text.endswith(":"):
        return sum(map(_words, (block, *parts))) <= _POINT_WORDS
    stand_alone = any(part.children or citations_in(part.text) for part in parts)
    return not stand_alone and sum(map(_words, parts)) <= _FRAGMENT_WORDS * len(parts)


def _stands_out(part: ProseBlock) -> bool:
    return part.kind == "row" or bool(severity_marked(part.text) or BOX.match(part.text))


def _spelled_out(blocks: Sequence[ProseBlock], indent: str = "") -> Iterator[str]:
    for block in blocks:
        yield f"{indent}- {block.text}" if block.kind in ("item", "row") else block.text
        yield from _spelled_out(block.children, indent + "  " * (block.kind == "item"))


def _words(block: ProseBlock) -> int:
    return len(block.text.split())


def _led(lead: str, text: str) -> str:
    if not (lead and text):
        return lead or text
    if lead.endswith("```"):
        return f"{lead}\n{text}"
    return f"{lead} {text}" if lead.endswith((":", ".", "?", "!", "”")) else f"{lead}: {text}"
