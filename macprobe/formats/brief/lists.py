"""The entries of a list, whether it was written with bullets, as plain lines or as paragraphs."""

import re
from collections.abc import Iterator
from itertools import groupby

from macprobe.formats.brief.lines import BriefLine
from macprobe.formats.markdown import read_markdown

BULLET = re.compile(
    r"\s*(?:[-*+–—](?:\s+|$)|[•◦▪‣●·]\s*|\(?(?:\d{1,3}|[a-zA-Z])[.)](?:\s+|$)|(?=\[[ xX]\]\s))(?:\[[ xX]?\](?:\s+|$))?"
)
PLACEHOLDER = re.compile(
    r"(?!\\)[\W_]*+(?:(?:todo|tbd|tbc|fixme)\s*:.*|todo|tbd|tbc|none|n/?a|nothing|nil|xxx)?[\W_]*$", re.I
)
OWN_ID = re.compile(r"[*_`(\[]{0,2}([oxn])(\d{1,3})(?:[*_`]{0,2}(?:[:.)\]]|\s[-–—])[*_`]{0,2})\s+", re.I)
_UNFINISHED = re.compile(r"(?:,|\b(?:a|an|the|and|or|nor|of|to|from|with|about|not|is|are))$")
_WRAP_WIDTH = 55


def entries_of(lines: list[BriefLine]) -> tuple[list[BriefLine], list[BriefLine]]:
    """The entries, each on one line, and the prose that stood around the bullets."""
    if table := next((line for line in lines if line.kind == "table" or line.text.startswith("|--")), None):
        raise table.error("a table cannot be read here. Write one bullet for each entry.")
    if any(map(_opens_entry, lines)):
        entries, prose = _bulleted(lines)
    else:
        entries, prose = list(_unbulleted(lines)), []
    return [entry for entry in entries if entry.text], prose


def entry_text(entry: BriefLine, prefix: str, position: int) -> str:
    """The entry without the id that its writer gave it, which must be the id it is about to get."""
    text = entry.text
    if (own := OWN_ID.match(text)) and own[1].lower() == prefix:
        if int(own[2]) != position:
            raise entry.error(f"ids go in order, so this is {prefix}{position}, not {prefix}{own[2]}.")
        text = text[own.end() :]
    return text


def without_bullet(text: str) -> str:
    bullet = BULLET.match(text)
    return text[bullet.end() if bullet else 0 :].strip()


def _opens_entry(line: BriefLine) -> bool:
    return line.kind != "code" and not line.blank and bool(BULLET.match(line.text) or OWN_ID.match(line.text))


def _bulleted(lines: list[BriefLine]) -> tuple[list[BriefLine], list[BriefLine]]:
    # Markdown is shown only the list's shape, since it knows neither "•" nor "o1:" for a bullet.
    margin = next(filter(_opens_entry, lines)).indent
    shape = (
        "" if line.blank else " " * min(line.indent - margin, 3) + "- " * _opens_entry(line) + "words" for line in lines
    )
    blocks = read_markdown("\n".join(shape), lines[0].file)
    entries = [_joined(lines[item.first - 1 : item.last]) for block in blocks for item in block.children]
    return entries, [line for block in blocks if not block.children for line in lines[block.first - 1 : block.last]]


def _joined(lines: list[BriefLine]) -> BriefLine:
    parts: list[str] = []
    for line in (line for line in lines if not line.blank):
        if _opens_entry(line) and parts and parts[-1][-1] not in ":;,.":
            parts[-1] += ";"
        if words := without_bullet(line.text):
            parts.append(words)
    return lines[0].saying(" ".join(parts))


def _unbulleted(lines: list[BriefLine]) -> Iterator[BriefLine]:
    for paragraph in (list(group) for blank, group in groupby(lines, lambda line: line.blank) if not blank):
        sentences = paragraph[-1].text.rstrip().endswith(".")
        entry = paragraph[:1]
        for line in paragraph[1:]:
            if not _wraps(entry[-1], line, sentences):
                yield _joined(entry)
                entry = []
            entry.append(line)
        yield _joined(entry)


def _wraps(above: BriefLine, line: BriefLine, sentences: bool) -> bool:
    """Tells a wrapped paragraph from one entry to a line. Any two of the weaker signs will do."""
    before = above.text.strip()
    if line.indent > above.indent or _UNFINISHED.search(before):
        return True
    signs = sentences + (len(before) >= _WRAP_WIDTH) + line.text.lstrip()[0].islower()
    return before[-1] not in ".;!?" and signs >= 2
