"""Telling a file that macprobe wrote from one that a person has changed since.

The file carries its own checksum, so this works in any clone.
"""

import re

from macprobe.records.base import digest

_NAME = "macprobe-checksum"
_STATED = re.compile(rf'^(?:<!-- {_NAME} (\w+) -->|  "{_NAME}": "(\w+)",)$', re.MULTILINE)


def with_checksum(text: str) -> str:
    """In JSON it is a key. In Markdown and HTML it is a comment at the end."""
    text = text.rstrip("\n") + "\n"
    if text.startswith("{\n"):
        lead, first_key, rest = text.split("\n", 2)
        return f'{lead}\n{first_key}\n  "{_NAME}": "{_checksum(text)}",\n{rest}'
    return f"{text}\n<!-- {_NAME} {_checksum(text)} -->\n"


def stated_checksum(text: str) -> str | None:
    stated = _STATED.findall(text)
    return "".join(stated[-1]) if stated else None


def is_untouched(text: str) -> bool:
    return stated_checksum(text) == _checksum(text)


def same_content(one: str, other: str) -> bool:
    return _checksum(one) == _checksum(other)


def _checksum(text: str) -> str:
    """Git and editors change line ends, trailing spaces and blank lines by themselves, so those do not count."""
    return digest([line.rstrip() for line in _STATED.sub("", text).splitlines() if line.strip()])[:16]
