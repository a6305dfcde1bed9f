"""Backslashes that keep typed words from being read back as markup."""

import re

from macprobe.formats.brief.headings import LABEL, typed_heading
from macprobe.formats.brief.lists import OWN_ID, PLACEHOLDER

_MARKUP = re.compile(r"\s*(?:[-#=*_+>]|```|~~~|\d+[.)]|\[[ xX]?\])")


def escaped(text: str) -> str:
    return "\n".join("\\" * _is_markup(line) + line for line in hide_comments(text).split("\n"))


def unescaped(line: str) -> str:
    return restore_comments(line.removeprefix("\\") if _is_markup(line) else line)


def _is_markup(line: str) -> bool:
    """The backslashes that it already has are looked past, so that one can come off again."""
    bare = line.lstrip("\\")
    if (heading := typed_heading(bare)) and (heading.level < LABEL or heading.section or heading.near_miss()):
        return True
    return bool(line.strip() and (_MARKUP.match(bare) or OWN_ID.match(bare) or PLACEHOLDER.match(bare)))


def hide_comments(text: str) -> str:
    r"""Typed "<!--" is saved as "<\!--", which Markdown shows the same and does not take for a comment."""
    return re.sub(r"<(?=\\*!--)", r"<\\", text)


def restore_comments(text: str) -> str:
    return re.sub(r"<\\(?=\\*!--)", "<", text)
