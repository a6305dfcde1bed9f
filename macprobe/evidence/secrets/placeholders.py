"""What stands in a secret's place: [redacted-2], or [redacted-7c1e-2] where the text has a name.

The number is the order in which values first appear, and the tag comes from the text's name. So nothing is derived from
a value, there is no key to keep, and every clone makes the same placeholders.
"""

import hashlib
import re
from itertools import count

REDACTED = "[redacted]"
PLACEHOLDER = re.compile(r"\[(redacted(?:-[0-9a-f]{4})?(?:-\d{1,9})?)\]")


class Placeholders:
    """One for each distinct value."""

    def __init__(self, source: str) -> None:
        tag = "-" + hashlib.sha256(source.encode(errors="replace")).hexdigest()[:4] if source else ""
        self._taken: set[str] = set()
        self._unused = (name for number in count(1) if (name := f"[redacted{tag}-{number}]") not in self._taken)
        self._given: dict[str, str] = {}

    def avoid(self, text: str) -> None:
        """Those that a text already holds stand for something else."""
        self._taken.update(found[0] for found in PLACEHOLDER.finditer(text))

    @property
    def count(self) -> int:
        return len(self._given)

    def of(self, value: str) -> str:
        if value not in self._given:
            self._given[value] = next(self._unused)
        return self._given[value]


def is_redacted(text: str) -> bool:
    return PLACEHOLDER.search(text) is not None


def unnumbered(text: str) -> str:
    """With every placeholder alike, as in format 1."""
    return PLACEHOLDER.sub(REDACTED, text)
