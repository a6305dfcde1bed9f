"""What was redacted, and where, for the operator to see before launch."""

from typing import NamedTuple

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.raw import plain_text, redactions_in
from macprobe.records.freeze import Redaction

MAX_SURVEYED_BYTES = 5_000_000


class Survey(NamedTuple):
    found: dict[str, tuple[Redaction, ...]]
    unsearched: int
    """The files past the limit. Each is still redacted when it is read."""


def survey(evidence: FrozenEvidence) -> Survey:
    """Committed files are searched here, named ones first. The rest were searched as they were frozen."""
    tracked = list(filter(evidence.is_tracked, dict.fromkeys([*evidence.named, *evidence.sizes])))
    searched, room = [], MAX_SURVEYED_BYTES
    for source in tracked:
        if evidence.sizes[source] <= room:
            searched.append(source)
            room -= evidence.sizes[source]
    found = {item.source: item.redactions for item in evidence.freeze.stored}
    found |= {source: redactions_in(plain_text(content)) for source, content in evidence.unredacted(searched)}
    return Survey({source: each for source, each in sorted(found.items()) if each}, len(tracked) - len(searched))
