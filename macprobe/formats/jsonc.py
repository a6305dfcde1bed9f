"""JSON with comments and trailing commas, as people keep their settings: reading it, and adding to it in place."""

import json
import re
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|\Z)|\A\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])")
_TOKEN = re.compile(rf"({_STRING})(\s*:\s*{{)?|[{{}}]")
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


def loads(text: str) -> Any:
    """A file with nothing in it is an empty object."""
    strict = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))
    return json.loads(strict) if strict.strip() else {}


def with_member(text: str, section: str, name: str, value: object) -> str:
    """Puts `name` first in the object that is under `section` at the top. Every other character stays."""
    if not (bare := _blanked(_COMMENT, text)).strip():
        end = line_end(text)
        return with_member(f"{text}{end * bool(text)}{{}}{end}", section, name, value)
    indent = found[0] if (found := _INDENT.search(bare)) else "  "
    inside = _inside(bare, section)
    place, margin = (inside, indent) if inside else (bare.index("{") + 1, "")
    member = {name: value} if inside else {section: {name: value}}
    lines = json.dumps(member, indent=indent, ensure_ascii=False).split("\n")[1:-1]
    closing = f"\n{margin}" if bare[place] == "}" else "" if bare[place:].lstrip()[0] == "}" else ","
    added = "".join(f"\n{margin}{line}" for line in lines) + closing
    return text[:place] + added.replace("\n", line_end(text)) + text[place:]


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Strings are passed over, and everything keeps its line and column."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _inside(bare: str, section: str) -> int | None:
    """Just past the section's opening brace. Of two with one name, the last counts."""
    depth, place = 0, None
    for token in _TOKEN.finditer(bare):
        if token[2] and depth == 1 and json.loads(token[1]) == section:
            place = token.end()
        depth += token[0].endswith("{") - (token[0] == "}")
    return place
