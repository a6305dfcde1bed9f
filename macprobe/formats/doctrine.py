"""The tenets in a document."""

import re

from macprobe.errors import BadInput
from macprobe.formats.markdown import Block, lines_of, read_markdown, walk, without_comments
from macprobe.records.text import one_line, plain

# People also type these bullets, and reStructuredText these underlines.
_ROUND_BULLET = re.compile(r"^(?:[•◦▪‣●]\s*|[-*+]\xa0)")
_UNDERLINE = re.compile(r"(?<=\S\n)(?:\^{3,}|~{4,})$", re.MULTILINE)
# Marks alone, a tag alone, or a line that leads to a list.
_NO_TENET = re.compile(r"\W*|</?\w+>|.*:[*_]*")


def tenets_in(document: str, name: str) -> list[str]:
    """Each list item, table row or paragraph. Headings, code and lines that only lead to a list are none."""
    # An indented rule is a rule like any other, and not code.
    lines = (_ROUND_BULLET.sub("- ", plain(line).strip()) for line in lines_of(document))
    blocks = list(walk(read_markdown(_UNDERLINE.sub("===", "\n".join(lines)), name)))
    if fence := next((block for block in blocks if block.unclosed), None):
        raise BadInput(f"{name}, line {fence.first}: this code fence is never closed.")
    said = (text for block in blocks for text in _said(block))
    texts = (re.sub(r"^\[[ xX]\] ", "", one_line(without_comments(text))) for text in said)
    return list(dict.fromkeys(text for text in texts if not _NO_TENET.fullmatch(text)))


def _said(block: Block) -> list[str]:
    if block.kind == "table":
        return [" | ".join(cell.text for cell in row.children if cell.text) for row in block.children[1:]]
    if block.kind == "heading" and block.marker == "-" and block.text.endswith("."):
        return [block.text]  # the dashes under a sentence were meant as a divider
    return [block.text] if block.kind in ("paragraph", "comment") else []
