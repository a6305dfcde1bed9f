"""Telling a file that macprobe wrote from one that a person has changed since.

The file carries its own checksum, so this works in any clone. A view also carries a mark for each line, because git
merges views by keeping the lines of both sides, and only the marks tell those from typed ones.
"""

import base64
import hashlib
import re
from collections.abc import Iterable

from macprobe.records.base import digest

_NAME = "macprobe-checksum"
_STATED = re.compile(rf'^(?:<!-- {_NAME} (\w+)(?: \S+)? -->|  "{_NAME}": "(\w+)",)$', re.MULTILINE)
_MARKS = re.compile(rf"^<!-- {_NAME} \w+ (\S+) -->$", re.MULTILINE)
_MARK_LENGTH = 5
"""Thirty bits. In a view of 1,000 lines, one typed line in a million passes for macprobe's."""
_NOTICE = """
<!--
macprobe rewrites this view. If you type here, your version is kept in edited/.
-->
"""
"""Git joins changes that are within three lines. This keeps the marks out of reach, so a rebase drops none."""


def with_checksum(text: str) -> str:
    """In JSON it is a key. In Markdown and HTML it is a comment at the end."""
    text = text.rstrip("\n") + "\n"
    if text.startswith("{\n"):
        lead, first_key, rest = text.split("\n", 2)
        return f'{lead}\n{first_key}\n  "{_NAME}": "{_checksum(text)}",\n{rest}'
    return f"{text}\n<!-- {_NAME} {_checksum(text)} -->\n"


def with_line_marks(text: str) -> str:
    text = text.rstrip("\n") + "\n" + _NOTICE
    marks = "".join(dict.fromkeys(map(_mark, _lines(text))))
    return with_checksum(text).removesuffix("-->\n") + f"{marks} -->\n"


def is_joined(text: str) -> bool:
    """Git has kept the last line of more than one version."""
    return len(_MARKS.findall(text)) > 1


def is_only_joined(text: str) -> bool:
    """Each line is from one of the versions that git joined."""
    marks = "".join(_MARKS.findall(text))
    known = {marks[start : start + _MARK_LENGTH] for start in range(0, len(marks), _MARK_LENGTH)}
    return is_joined(text) and known.issuperset(map(_mark, _lines(text)))


def is_made_of(text: str, versions: Iterable[str]) -> bool:
    return {line for version in versions for line in _lines(version)}.issuperset(_lines(text))


def stated_checksum(text: str) -> str | None:
    stated = _STATED.findall(text)
    return "".join(stated[-1]) if stated else None


def is_untouched(text: str) -> bool:
    return stated_checksum(text) == _checksum(text)


def same_content(one: str, other: str) -> bool:
    return _checksum(one) == _checksum(other)


def _checksum(text: str) -> str:
    return digest(_lines(text))[:16]


def _mark(line: str) -> str:
    return base64.b64encode(hashlib.sha256(line.encode()).digest()).decode()[:_MARK_LENGTH]


def _lines(text: str) -> list[str]:
    """Git and editors change line ends, trailing spaces and blank lines by themselves, so those do not count."""
    return [line.rstrip() for line in _STATED.sub("", text).splitlines() if line.strip()]
