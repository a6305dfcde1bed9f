"""A PDF's text, and its pages that are pictures."""

import io
import re
from bisect import bisect
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from macprobe.evidence.admission import Unreadable
from macprobe.evidence.columns import Cell, Row, page_lines
from macprobe.evidence.conversion import MAX_PICTURES, Converted

MAX_PAGES = 500
PAGE_SIDE = 1_600
PICTURE_SHARE = 0.25
FEW_CHARS = 300
PICTURE_SHARE_BESIDE_FEW_CHARS = 0.04
DRAWING_SHAPES = 8
RULE_WIDTH = 4
CELL_GAP = 0.7
"""In heights of a letter. A space is about a quarter of one."""

_BROKEN_WORD = "\x02"  # pdfium's sign for a hyphen that ends a line
_LINE = re.compile(r"[^\n\x02]+\x02?")
_WORD = re.compile(r"\S+")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


Word = tuple[Box, str]


def read_pdf(content: bytes) -> Converted:
    """Each page under a line such as "[Page 3]"."""
    converted, pages = Converted(), []
    for number, page in enumerate(_opened(content), 1):
        rows = list(_rows(page))
        # pdfium counts in UTF-16, so an emoji comes in two halves.
        text = "\n".join(page_lines(rows)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if _is_picture(page, rows):
            png = _rendered(page) if len(converted.pictures) < MAX_PICTURES else None
            text = f"{converted.add_picture(f'page {number}', png, beside=text)}\n{text}".strip()
        pages.append(text)
        page.close()
    if not any(pages):
        raise Unreadable("a PDF with no text and no picture")
    converted.text = "\n".join(f"[Page {number}]\n{text or '[No text]'}\n" for number, text in enumerate(pages, 1))
    return converted


def _opened(content: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("an encrypted PDF" if locked else "a broken PDF") from None
    if len(document) > MAX_PAGES:
        raise Unreadable(f"a PDF of more than {MAX_PAGES} pages")
    return document


def _rows(page: pdfium.PdfPage) -> Iterator[Row]:
    rules = _rules(page)
    for words in _lines(page):
        middle = (words[0][0].bottom + words[0][0].top) / 2
        edges = sorted({round(rule.left) for rule in rules if rule.bottom < middle < rule.top})
        yield _cells(words, edges if len(edges) > 2 else [])


def _lines(page: pdfium.PdfPage) -> Iterator[list[Word]]:
    """pdfium ends most lines, but not one whose successor starts just below its end."""
    letters, rotation = page.get_textpage(), page.get_rotation()
    text = "".join(chr(raw.FPDFText_GetUnicode(letters.raw, at)) for at in range(letters.count_chars()))

    def box(at: int) -> Box:
        return _upright(letters.get_charbox(at, loose=True), rotation)

    for line in _LINE.finditer(text):
        words: list[Word] = []
        for word in (word for run in _WORD.finditer(text, *line.span()) for word in _words(text, *run.span(), box)):
            if words and _steps_off(words[-1][0], word[0]):
                yield words
                words = []
            words.append(word)
        if words:
            yield words


def _words(text: str, start: int, end: int, box: Callable[[int], Box]) -> Iterator[Word]:
    first, last = box(start), box(end - 1)
    if _steps_off(first, last):
        middle = next(at for at in range(start + 1, end) if _steps_off(first, box(at)))
        yield from (*_words(text, start, middle, box), *_words(text, middle, end, box))
    else:
        whole = first._replace(left=min(first.left, last.left), right=max(first.right, last.right))
        yield whole, text[start:end].replace(_BROKEN_WORD, "-")


def _steps_off(one: Box, other: Box) -> bool:
    """Whether the other is on another line. Text that runs up the page is not."""
    apart = min(one.top, other.top) < max(one.bottom, other.bottom)
    return apart and abs(one.left - other.left) > 1


def _cells(words: list[Word], edges: list[int]) -> Row:
    row: Row = []
    for box, text in words:
        cell, at = Cell(box.left, box.right, text), bisect(edges, (box.left + box.right) / 2)
        if 0 < at < len(edges):
            cell = Cell(edges[at - 1] + 1, edges[at] - 1, text, ruled=True)
        if row and -cell.overlap(row[-1]) < (0 if cell.ruled else CELL_GAP * (box.top - box.bottom)):
            before = row.pop()
            cell = Cell(min(before.left, cell.left), max(before.right, cell.right), f"{before.text} {text}", cell.ruled)
        row.append(cell)
    return row


def _rules(page: pdfium.PdfPage) -> list[Box]:
    """The page's upright lines."""
    rotation = page.get_rotation()
    boxes = (_upright(_bounds(shape), rotation) for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
    return [box for box in boxes if box.right - box.left <= RULE_WIDTH < box.top - box.bottom]


def _upright(box: tuple[float, float, float, float], rotation: int) -> Box:
    """The box on the page as it is shown."""
    left, bottom, right, top = box
    if rotation % 180:
        left, bottom, right, top = bottom, left, top, right
    return Box(left, bottom, right, top) if rotation < 180 else Box(-right, bottom, -left, top)


def _is_picture(page: pdfium.PdfPage, rows: list[Row]) -> bool:
    """Whether the text leaves out much of the page: a scan, a large image, or a drawing with a few labels."""
    parts = list(page.get_objects())
    images = sum(_area(part) for part in parts if part.type == raw.FPDF_PAGEOBJ_IMAGE)
    share = images / max(page.get_width() * page.get_height(), 1)
    if not rows:
        return any(part.type != raw.FPDF_PAGEOBJ_TEXT for part in parts)
    if sum(len(cell.text) for row in rows for cell in row) >= FEW_CHARS:
        return share >= PICTURE_SHARE
    shapes = sum(part.type == raw.FPDF_PAGEOBJ_PATH and _is_drawn(part) for part in parts)
    return share >= PICTURE_SHARE_BESIDE_FEW_CHARS or shapes >= DRAWING_SHAPES


def _is_drawn(shape: pdfium.PdfObject) -> bool:
    """A table's rules are not."""
    left, bottom, right, top = shape.get_bounds()
    return bool(min(right - left, top - bottom) > RULE_WIDTH)


def _area(part: pdfium.PdfObject) -> float:
    box = _bounds(part)
    return (box.right - box.left) * (box.top - box.bottom)


def _bounds(part: pdfium.PdfObject) -> Box:
    box = part.get_bounds()
    while (part := part.container) is not None:
        box = part.get_matrix().on_rect(*box)
    return Box(*box)


def _rendered(page: pdfium.PdfPage) -> bytes:
    buffer = io.BytesIO()
    page.render(scale=PAGE_SIDE / max(page.get_size())).to_pil().save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
