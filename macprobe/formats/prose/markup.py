"""Telling the author's words from the markup around them."""

import re
from collections.abc import Iterator

from macprobe.formats.markdown import inline_tokens
from macprobe.records.text import one_line

_CODE = r"(?P<code>(?<!`)(?P<fence>`{3,}+|^~{3,}+).*?(?:(?P=fence)|\Z)|`[^`\n]{1,500}`)"
_STROKE = r"(?:(?<![\w~])~~(?=[^\s~])[^~]{1,5000}?(?<=\S)~~)"
_CLOSERS = {
    "<!--": "-->",
    **{f"<{tag}>": f"</{tag}>" for tag in ("del", "s", "strike", "blockquote", "pre")},
}
_THOUGHT = (
    r"<details[^<>]{0,99}>\s*<summary>\W{0,9}(?:Thinking|Thoughts?)\b.*?(?:</details>|\Z)"
    r"|\AThinking\.\.\.$.*?^\.\.\.done thinking\.|(?<=[.!?] )<think>[^<]*+</think>"
)
_LINK_AS_COMMENT = r"""^\[[^\]\n]{1,40}\]: (?:#|<>) [("'][^\n]*"""
_HIDING = re.compile(rf"{_CODE}|{_STROKE}|{_THOUGHT}|{_LINK_AS_COMMENT}|{'|'.join(_CLOSERS)}", re.DOTALL | re.MULTILINE)
_LAYOUT_TAG = re.compile(r"</?(?:b|i|u|em|strong|p|br|details|summary|sub|sup)(?: open| ?/)?>")
# Bars and stars that are no stress: in an address, in __init__.py, in a*b*c.
_LITERAL = re.compile(
    r"(`[^`]{1,500}`|<https?:[^\s>]++)|https?://[^\s*`]++|(?<![\w\\])__\w{1,40}__(?=\.\w|\()|(?<=\w)\*(?=\w)"
)
_BORROWED = re.compile(r"`[^`\n]{1,500}`|\"[^\"\n]{1,500}\"|“[^“”\n]{1,500}”")


def visible(text: str) -> str:
    """Without comments and what was struck out. People run these across blocks, where CommonMark would not see them."""
    pieces, start, position, unclosed = [], 0, 0, set[str]()
    while found := _HIDING.search(text, position):
        position, closer = found.end(), _CLOSERS.get(found[0], "")
        if found["code"] or closer in unclosed:
            continue
        if (end := text.find(closer, position)) < 0:
            unclosed.add(closer)
            continue
        inside = text[position:end].strip("\n")
        shown = {"<pre>": f"\n```\n{inside}\n```\n", "<blockquote>": "\n> " + inside.replace("\n", "\n> ") + "\n\n"}
        pieces += [text[start : found.start()], shown.get(found[0], "")]
        start = position = end + len(closer)
    return "".join([*pieces, text[start:]])


def unmarked(text: str) -> str:
    """Without stress or what was struck out. Code keeps its backticks, and a link its address."""
    return one_line("".join(_pieces(text)))


def _pieces(text: str) -> Iterator[str]:
    struck, address, before = 0, "", ""
    for token in inline_tokens(_LITERAL.sub(_escaped, text)):
        struck += token.nesting if token.tag == "s" else 0
        if struck:
            continue
        if token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close":
            yield "" if before == address else f" ({address})"
        elif token.type == "code_inline":
            yield f"`{token.content}`"
        else:
            yield " " if _LAYOUT_TAG.fullmatch(token.content) else token.content
        before = token.content


def _escaped(found: re.Match[str]) -> str:
    return found[1] or re.sub(r"(?<!\\)[_*]", r"\\\g<0>", found[0])


def unquoted(text: str) -> str:
    """Without the phrases that stand in quotation marks or backticks. A single word keeps its place."""
    return _BORROWED.sub(lambda found: "…" if " " in found[0] else found[0], text)
