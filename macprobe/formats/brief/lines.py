"""A brief's lines as typed, each knowing the kind of Markdown block that it stands in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from macprobe.errors import BadFile, BadInput
from macprobe.formats.markdown import COMMENT, Block, Kind, lines_of, read_markdown, walk, without_comments
from macprobe.records.text import plain

MAX_CHARACTERS = 200_000
MAX_LINES = 5_000


@dataclass(frozen=True)
class BriefLine:
    file: str
    number: int
    text: str
    kind: Kind = "paragraph"
    heading: Block | None = None

    @property
    def blank(self) -> bool:
        return self.kind == "rule" or not self.text.strip()

    @property
    def indent(self) -> int:
        text = self.text.expandtabs(4)
        return len(text) - len(text.lstrip())

    def saying(self, text: str) -> "BriefLine":
        return replace(self, text=text)

    def error(self, cause: str) -> BadInput:
        return BadFile(self.file, cause, self.number)


def refuse_too_long(text: str, file: str) -> None:
    if len(text) > MAX_CHARACTERS or max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise BadFile(
            file,
            f"the brief is past the limit of {MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines. "
            "Name long documents under Evidence instead.",
        )


def read_lines(text: str, file: str) -> list[BriefLine]:
    """Comments are taken out of the lines that hold them, and become lines of their own."""
    refuse_too_long(text, file)
    typed = [BriefLine(file, number, plain(line)) for number, line in enumerate(lines_of(text), 1)]
    lines, done = [], 0
    for block in walk(read_markdown("\n".join(line.text for line in typed), file, without=("code",))):
        if block.kind not in ("list", "item", "quote", "row", "cell"):
            lines += [*typed[done : block.first - 1], *_lines_in(block, typed[block.first - 1 : block.last])]
            done = block.last
    return lines + typed[done:]


def _lines_in(block: Block, lines: list[BriefLine]) -> list[BriefLine]:
    if block.unclosed:
        raise lines[0].error("this code fence is never closed.")
    if block.kind in ("code", "front_matter", "rule"):
        return [replace(line, kind=block.kind) for line in lines]
    if block.kind == "table":
        lines[1] = replace(lines[1], kind="table")
    elif block.kind == "heading" and "#" in block.marker:
        lines[0] = replace(lines[0], heading=block if re.match(" {0,3}#", lines[0].text) else None)
    elif block.kind == "heading":
        # Three dashes under a sentence were meant as a divider.
        meant = block.marker == "=" or len(lines[-1].text.strip()) > max(3, len(lines[-2].text) // 2)
        lines[-2:] = replace(lines[-2], heading=block if meant else None), replace(lines[-1], kind="rule")
    return list(_uncommented(lines))


def _uncommented(lines: list[BriefLine]) -> Iterator[BriefLine]:
    text = "\n".join(line.text for line in lines)
    for line, shown in zip(lines, without_comments(text).split("\n"), strict=True):
        if shown.strip() or shown == line.text:
            yield line.saying(shown)
    place = counted_to = 0
    for comment in (found for found in COMMENT.finditer(text) if found["said"] is not None):
        place, counted_to = place + text.count("\n", counted_to, comment.start()), comment.start()
        if not comment["end"]:
            raise lines[place].error('this comment is never closed with "-->". Begin a long one on a line of its own.')
        for below, said in enumerate(comment["said"].split("\n")):
            yield BriefLine(lines[0].file, lines[place + below].number, said, "comment")
