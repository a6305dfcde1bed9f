"""From Markdown to the flat run of blocks that a review is made of.

Reviews are pasted as often as they are written in Markdown, so a paragraph is cut where its lines are separate points.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, zip_longest
from typing import Literal

from macprobe.errors import BadInput
from macprobe.formats import markdown
from macprobe.formats.prose.marks import BOX, introduces_hearsay, ticked_only
from macprobe.formats.prose.markup import unmarked
from macprobe.records.text import clip

Kind = Literal["heading", "paragraph", "item", "row", "quote", "code"]
_Run = tuple[Kind, int, list[str]]
"""Lines that belong together, with their kind and depth."""
LOWEST_HEADING = 7
_SHORT_LINE, _WIDEST_WRAP = 45, 130

_BULLET = re.compile(rf"(?:(?={BOX.pattern})|[-*+–] +|[•◦▪‣·] *|(?P<number>\(?\d{{1,3}}[.)]) +|\(?[a-z]\) +)(?=\S)")
_SENTENCE = re.compile(r"[A-Z][a-z]* [a-z]+ [a-z]+")
_FORWARDED = re.compile(r"-{2,} ?(?:original|forwarded) message|begin forwarded message", re.IGNORECASE)
_CELL = re.compile(r"(?:`[^`]{1,200}`|\\\||[^|])++|(?<=\|)(?=\|)")
_BOLD_LINE = re.compile(r"\*\*(?!.*: )[^*]{1,120}(?<![.!?])\*\*:?")
_LABEL = re.compile(r"\*\*[^*]{1,80}(?::\*\*|\*\*:)|\[\w{3,12}\] |(?:[A-Z][\w ;-]{1,28}|[ox]\d+|nit|choice|verdict): ")
_ENDS_SENTENCE = re.compile(r"[.!?:。][*_\"”')]*$")


@dataclass
class ProseBlock:
    kind: Kind
    text: str
    depth: int = 0
    """A heading's level, else the indent."""
    borrowed: bool = False
    """It is set off or introduced as someone else's words."""
    children: list["ProseBlock"] = field(default_factory=list)


def read_blocks(text: str) -> list[ProseBlock]:
    text = textwrap.dedent(text.expandtabs(4))
    lines = markdown.lines_of(text)
    # A review's front matter is read like the rest of it.
    tree = markdown.read_markdown(re.sub(r"\A(?:---|\+\+\+)(?= *\n)", "***", text), "the review")
    return [block for block in _Source(lines, _is_wrapped(lines)).blocks(tree) if block.text or block.kind == "heading"]


@dataclass
class _Source:
    lines: list[str]
    wrapped: bool

    def blocks(self, nodes: list[markdown.Block], opens: Kind = "paragraph") -> Iterator[ProseBlock]:
        introduced = forwarded = False
        for node in nodes:
            borrowed, introduced = introduced or forwarded, False
            for block in self._blocks(node, opens if node is nodes[0] else "paragraph"):
                yield replace(block, borrowed=True) if borrowed else block
                introduced = block.kind == "paragraph" and introduces_hearsay(block.text)
                forwarded |= bool(_FORWARDED.match(block.text))
                borrowed |= introduced or forwarded

    def _blocks(self, node: markdown.Block, opens: Kind) -> Iterator[ProseBlock]:
        indent = self._indent(node.first)
        match node.kind:
            case "heading" if node.marker[0] == "#" or not re.search(r"\n|: |[.!]$", node.text):
                yield ProseBlock("heading", unmarked(node.text), node.level)
            case "heading" | "paragraph":
                yield from self._cut(node.text.split("\n"), node.first, opens)
            case "code" if not node.marker and (_BULLET.match(node.text.lstrip()) or _SENTENCE.match(node.text)):
                for block in self._cut(node.text.split("\n"), node.first, "paragraph"):
                    yield replace(block, borrowed=block.kind == "paragraph")
            case "code" if node.text.strip():
                yield ProseBlock("code", f"```\n{node.text}\n```", indent)
            case "quote":
                yield from self._quote(node)
            case "table":
                yield from self._rows(node)
            case "comment":
                raise BadInput(f'the comment "{clip(node.text, 40)}" never ends. Close it with -->')
            case _:
                yield from self.blocks(node.children, "item" if node.kind == "item" else "paragraph")

    def _cut(self, lines: list[str], first: int, kind: Kind) -> Iterator[ProseBlock]:
        runs: list[_Run] = []
        for number, line in enumerate(map(str.strip, lines), first):
            indent, bullet = self._indent(number), _BULLET.match(line)
            if not line:
                continue
            if bullet and not (runs and _is_wrapped_number(bullet, runs[-1])):
                runs.append(("item", indent, [line[bullet.end() :]]))
            elif runs and self._continues(runs[-1], line, indent):
                runs[-1][2].append(line)
            elif _BOLD_LINE.fullmatch(line) and not indent and (runs or kind != "item"):
                runs.append(("heading", LOWEST_HEADING, [line]))
            else:
                runs.append(("paragraph" if runs else kind, indent, [line]))
        return (ProseBlock(kind, ticked_only(unmarked(" ".join(run))), depth) for kind, depth, run in runs)

    def _continues(self, run: _Run, line: str, indent: int) -> bool:
        kind, depth, last = run[0], run[1], run[2][-1]
        if kind == "heading" or line.startswith("|"):
            return False
        if kind == "item" and indent > depth:
            return True
        ended = _ENDS_SENTENCE.search(last[-8:]) or len(last) < _SHORT_LINE
        if _LABEL.match(line) and (ended or not self.wrapped):
            return False
        at_margin = len(last) >= _SHORT_LINE if self.wrapped else not ended and len(last) <= _WIDEST_WRAP
        return line[:1].islower() or at_margin

    def _quote(self, node: markdown.Block) -> Iterator[ProseBlock]:
        """CommonMark takes the line after a quotation for more of it. In a reply it is the answer."""
        lines = enumerate(self.lines[node.first - 1 : node.last], node.first)
        for quoted, run in groupby(lines, lambda line: line[0] == node.first or line[1].lstrip().startswith(">")):
            numbers, texts = zip(*run, strict=True)
            if not quoted:
                yield from self._cut(list(texts), numbers[0], "paragraph")
            elif words := unmarked(" ".join(text.partition(">")[2].lstrip("> ") for text in texts)):
                yield ProseBlock("quote", words if words[0] in '“"' else f"“{words}”", self._indent(node.first))

    def _rows(self, table: markdown.Block) -> Iterator[ProseBlock]:
        """From the source, since CommonMark drops surplus cells."""
        header, *rows = table.children
        columns = [unmarked(cell.text) for cell in header.children]
        if not rows:
            yield ProseBlock("row", "; ".join(columns))
        for row in rows:
            if "|" not in (line := self.lines[row.first - 1].strip()):
                yield from self._cut([line], row.first, "paragraph")
                continue
            cells = [cell.strip().replace("\\|", "|") for cell in _CELL.findall(line)]
            yield ProseBlock("row", _row(columns, list(map(unmarked, cells))), self._indent(row.first))

    def _indent(self, number: int) -> int:
        return len(self.lines[number - 1]) - len(self.lines[number - 1].lstrip())


def _row(columns: list[str], cells: list[str]) -> str:
    """Each cell under its column's name, since on the map the row stands alone. A row with one box is an answer."""
    if len(boxes := list(filter(BOX.fullmatch, cells))) == 1:
        return ticked_only(f"{boxes[0]} " + ": ".join(cell for cell in cells if cell and cell not in boxes))
    named = zip_longest(columns[: len(cells)], cells, fillvalue="")
    return "; ".join(f"{name}: {cell}" if 1 < len(name) <= _WIDEST_WRAP else cell for name, cell in named if cell)


def _is_wrapped_number(bullet: re.Match[str], run: _Run) -> bool:
    """A sentence may break just before its last word, as in "see line" and "12. Then"."""
    number = (bullet["number"] or "1").strip("(.)")
    return run[0] == "paragraph" and number != "1" and not _ENDS_SENTENCE.search(run[2][-1][-8:])


def _is_wrapped(lines: list[str]) -> bool:
    """Whether a line break may be only the margin, or always ends a point."""
    return any(
        _SHORT_LINE <= len(line) <= _WIDEST_WRAP and line.rstrip()[-1:].isalnum() and after.lstrip()[:1].islower()
        for line, after in pairwise(lines)
    )
