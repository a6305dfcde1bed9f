"""Markdown as a tree of blocks that know their lines. Whatever reads Markdown reads it through here."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from macprobe.errors import BadFile

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

MAX_NESTING = 40

Kind = Literal[
    "front_matter", "heading", "paragraph", "list", "item", "quote", "table", "row", "cell", "code", "comment", "rule"
]
_KINDS: dict[str, Kind] = {
    "heading": "heading",
    "paragraph": "paragraph",
    "bullet_list": "list",
    "ordered_list": "list",
    "list_item": "item",
    "blockquote": "quote",
    "table": "table",
    "tr": "row",
    "th": "cell",
    "td": "cell",
    "fence": "code",
    "code_block": "code",
    "html_block": "comment",
    "hr": "rule",
}
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n((?:#.*\n)*+[\w\"' -]+[:=](?s:.*?))\n(?:\1|\.\.\.)[ \t]*$", re.M)
COMMENT = re.compile(r"`[^`\n]*`|<!--(?P<said>.*?)(?P<end>-->|\Z)", re.DOTALL)
"""Code spans match too, with nothing `said`, so that what they hold is passed over."""


@dataclass
class Block:
    kind: Kind
    first: int
    last: int
    """Its lines in the source, counted from 1, both included."""
    text: str = ""
    """As typed, without the block's own marks, line for line. Lists, items, quotes, tables and rows have none."""
    level: int = 0
    """A heading's rank."""
    marker: str = ""
    """What opened it, such as "##", "=", "-", "2." or "```". Indented code has none."""
    children: list["Block"] = field(default_factory=list)
    unclosed: bool = False
    """A code fence that has no end."""


def lines_of(text: str) -> list[str]:
    """The lines that blocks are numbered by."""
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


def read_markdown(text: str, name: str, *, without: tuple[str, ...] = ()) -> list[Block]:
    """`without` turns off markdown-it's rules: "code" for indented code, "lheading" for underlined headings.

    A table's first row is its header. A comment block runs to the end of the line that closes it.
    """
    source = "\n".join(lines_of(text))
    root = Block("list", 0, 0)
    if front := _FRONT_MATTER.match(source):
        breaks = front[0].count("\n")
        root.children.append(Block("front_matter", 1, breaks + 1, front[2], marker=front[1]))
        source = "\n" * breaks + source[front.end() :]
    path = [root]
    for token in _parser(("inline", *without)).parse(source):
        if token.type == "inline":
            path[-1].text = token.content
        elif kind := _KINDS.get(token.type.removesuffix("_open")):
            path[-1].children.append(block := _block(kind, token, path[-1]))
            path += [block] * token.nesting
            if len(path) > MAX_NESTING:
                raise BadFile(name, "lists and quotes are nested too deep to read.", block.first)
        elif token.type.removesuffix("_close") in _KINDS:
            path.pop()
    return root.children


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, each before its children."""
    for block in blocks:
        yield block
        yield from walk(block.children)


def inline_tokens(text: str) -> list["Token"]:
    """A block's text in pieces: text, code_inline, html_inline (comments too), softbreak, s_open, link_open..."""
    return _parser(()).parseInline(text)[0].children or []


def without_comments(text: str) -> str:
    """A block's text, otherwise as typed and with as many lines."""
    return COMMENT.sub(lambda found: found[0] if found["said"] is None else "\n" * found[0].count("\n"), text)


def _block(kind: Kind, token: "Token", parent: Block) -> Block:
    first, last = (token.map[0] + 1, token.map[1]) if token.map else (parent.first, parent.last)
    level = int(token.tag[1]) if kind == "heading" else 0
    marker = token.info + token.markup if kind == "item" else token.markup
    text = token.content.removesuffix("\n")
    unclosed = token.type == "fence" and last - first == bool(token.content) + text.count("\n")
    return Block(kind, first, last, text, level, marker, unclosed=unclosed)


@cache
def _parser(without: tuple[str, ...]) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import html_block

    def comment(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        """Other HTML, such as <details>, would swallow the Markdown that follows it."""
        opens = state.src.startswith("<!--", state.bMarks[line] + state.tShift[line])
        return opens and html_block(state, line, end, silent)

    # Past its own limit markdown-it drops text in silence, so ours comes first. Link definitions would vanish too.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 5}).enable(["table", "strikethrough"])
    parser.block.ruler.at("html_block", comment, {"alt": ["paragraph", "blockquote"]})
    return parser.disable(["reference", *without])
