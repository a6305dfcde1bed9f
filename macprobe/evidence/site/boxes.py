"""Where each element is in a screenshot, read from Playwright's accessibility tree."""

import json
import re
from collections.abc import Iterator

from macprobe.records.freeze import Box
from macprobe.records.text import plain

MAX_BOXES = 2000
# One node, as in `- button "Save" [disabled] [box=8,8,40,20]: text`. YAML may put its key in single quotes.
_NODE = re.compile(
    r"""^(?P<key>\ *-\ (?P<quote>'?)(?P<role>[a-z]+)(?:\ (?P<name>"(?:[^"\\\n]|\\.)*"|/.*?/|/))?(?:\ \[[^\]\n]*\])*?)"""
    r"\ \[box=(?P<x>-?\d+),(?P<y>-?\d+),(?P<width>\d+),(?P<height>\d+)\](?P<rest>'?(?::\ (?P<text>.*))?)",
    re.MULTILINE,
)


def without_boxes(tree: str) -> str:
    return _NODE.sub(r"\g<key>\g<rest>", tree)


def boxes_in(tree: str, width: int, height: int) -> tuple[Box, ...]:
    """The elements that show in a picture of this size, each cut to it."""
    return tuple(_visible(tree, width, height))[:MAX_BOXES]


def roles_and_names(tree: str) -> list[tuple[str, str]]:
    return [(node["role"], _name(node)) for node in _NODE.finditer(tree)]


def _visible(tree: str, width: int, height: int) -> Iterator[Box]:
    for node in _NODE.finditer(tree):
        x, y = int(node["x"]), int(node["y"])
        left, top = max(x, 0), max(y, 0)
        right, bottom = min(x + int(node["width"]), width), min(y + int(node["height"]), height)
        if right > left and bottom > top:
            yield Box(role=node["role"], name=_name(node), x=left, y=top, width=right - left, height=bottom - top)


def _name(node: re.Match[str]) -> str:
    """A paragraph has no name, and goes by its text."""
    name = node["name"] or node["text"] or ""
    if node["name"] and node["quote"]:
        name = name.replace("''", "'")
    try:
        return plain(json.loads(name) if name.startswith('"') else name)
    except ValueError:  # YAML has escapes that JSON lacks.
        return plain(name[1:-1])
