"""Where the functions of a source begin and end, told from indentation, in Python and brace languages alike."""

import re
from collections.abc import Iterator, Sequence

from macprobe.records.passage import Span

MAX_FUNCTION_CHARS = 30_000
"""Anything longer is taken for a wrapper, and the blocks inside it for the functions."""

_CONTAINER = re.compile(
    r"\s*(?:[\w()]+ ){0,4}(?:class|impl|trait|interface|object|namespace|module|mod|record)[ <]|\s*describe\b"
)
_PREAMBLE = ("@", "#", "//", "/*", "*")
_CONTINUATION = re.compile(r"[)\]{}]|(?:end|where)\b(?! *[=.(])")
_OUTDENTED = re.compile(r"#|//|\w+:$")
"""A comment, a preprocessor line or a label may stand left of the function that holds it."""


def functions_in(lines: Sequence[str]) -> Iterator[Span]:
    """The outermost ones, each with its decorators and comments and the blank lines after it."""
    at = free = 0
    while at < len(lines):
        end = _end(lines, at) if _may_be_head(lines[at]) else at + 1
        if end == at + 1 or sum(map(len, lines[at:end])) > MAX_FUNCTION_CHARS:
            at += 1
            continue
        while end < len(lines) and not lines[end].strip():
            end += 1
        yield _start(lines, at, free) + 1, end
        at = free = end


def _may_be_head(line: str) -> bool:
    text = line.lstrip()
    is_annotation = text.startswith(_PREAMBLE)
    return ("(" in text or text.startswith("def ")) and not is_annotation and not _CONTAINER.match(line[:200])


def _end(lines: Sequence[str], head: int) -> int:
    depth, end, in_string = _indent(lines[head]), head + 1, False
    for at in range(head + 1, min(len(lines), head + MAX_FUNCTION_CHARS // 10)):
        if not (text := lines[at].strip()):
            continue
        indent = _indent(lines[at])
        if in_string or indent > depth or (indent == depth and _CONTINUATION.match(text)):
            end = at + 1
        elif end == head + 1 or not _OUTDENTED.match(text):
            break
        in_string ^= text.count('"""') % 2 == 1
    return end


def _start(lines: Sequence[str], head: int, free: int) -> int:
    """A decorator may run over several lines."""
    depth, start = _indent(lines[head]), head
    for at in range(head - 1, free - 1, -1):
        text, indent = lines[at].strip(), _indent(lines[at])
        if text.startswith(_PREAMBLE) and depth <= indent <= depth + 1:
            start = at
        elif not text or (indent <= depth and not text.startswith(")")):
            break
    return start


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
