"""What a reviewer only recalls may take words out of the document, or mark them. It never puts any in."""

import re
from collections.abc import Mapping, Sequence

from macprobe.errors import BadInput
from macprobe.records.hardening import Change, with_changes
from macprobe.records.pending import PendingFinding

MARK = "[unverified]"
_TOKEN = re.compile(r"\w+|[^\w\s.,;:]")


def without_recalled(text: str, changes: Sequence[Change], pending: Sequence[PendingFinding]) -> tuple[Change, ...]:
    return tuple(
        change
        for change in changes
        if _adds_nothing(text, change) or not any(pending[place].recalled for place in change.answers)
    )


def check_withdrawn(
    text: str, changes: Sequence[Change], findings: Mapping[str, PendingFinding], declined: set[str]
) -> None:
    """A blocker's words must not stand as they were while the operator checks it."""
    kept = without_recalled(text, changes, list(findings.values()))
    named, after = {place for change in kept for place in change.answers}, with_changes(text, kept)
    standing = [
        key
        for place, (key, finding) in enumerate(findings.items())
        if finding.recalled and finding.blocker and key not in declined and place not in named
        if any(quote in line and MARK not in line for quote in finding.quotes for line in _paragraphs(after))
    ]
    if standing:
        raise BadInput(
            f'{", ".join(standing)} are blockers, so cut the words that they challenge or put "{MARK}" after them, '
            "and add no other word"
        )


def _paragraphs(text: str) -> list[str]:
    return text.split("\n\n")


def _adds_nothing(text: str, change: Change) -> bool:
    old = iter(_TOKEN.findall(text[change.start : change.end].casefold()))
    return all(token in old for token in _TOKEN.findall(change.new.replace(MARK, "").casefold()))
