"""What was redacted, and where, for the operator to see before launch."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from macprobe.evidence.clean import CleanFiles
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.raw import plain_text, redactions_in
from macprobe.records.freeze import DIFF_PREFIX, Redaction, Stored

MAX_SURVEYED_BYTES = 5_000_000


class Survey(NamedTuple):
    found: dict[str, tuple[Redaction, ...]]
    unsearched: int
    """The files past the limit, or left when it was stopped. Each is still redacted when it is read."""


def survey(evidence: FrozenEvidence, is_wanted: Callable[[], bool] = lambda: True) -> Survey:
    """Committed files are searched here, named ones first. The rest were searched as they were frozen."""
    tracked = list(filter(evidence.is_tracked, dict.fromkeys([*evidence.named, *evidence.sizes])))
    searched, room = [], MAX_SURVEYED_BYTES
    for source in tracked:
        if evidence.sizes[source] <= room:
            searched.append(source)
            room -= evidence.sizes[source]
    found = dict(_in_file(item, evidence) for item in evidence.freeze.stored if item.redactions)
    contents = takewhile(lambda _: is_wanted(), evidence.unredacted(searched))
    clean = CleanFiles(evidence.root)
    committed = {
        source: () if clean.redacted(content, source) == content else redactions_in(plain_text(content))
        for source, content in contents
    }
    clean.save()
    found |= committed
    return Survey({source: each for source, each in sorted(found.items()) if each}, len(tracked) - len(committed))


def _in_file(item: Stored, evidence: FrozenEvidence) -> tuple[str, tuple[Redaction, ...]]:
    """Those in a diff go by the file's path and lines."""
    if not (numbers := evidence.numbers(item.source)):
        return item.source, item.redactions
    found = tuple(Redaction(line=numbers[each.line - 1], kind=each.kind) for each in item.redactions)
    return f"{item.source.removeprefix(DIFF_PREFIX)} (diff)", found
