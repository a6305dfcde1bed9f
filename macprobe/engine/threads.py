"""Our comments on a pull request's lines. Each names its finding in a marker, since a CI run has no other memory."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Self

from macprobe.records import follow_up
from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.standing import progress, raised_again
from macprobe.records.text import bare
from macprobe.views.pull import Fate, Finding, Place

_MARKER = re.compile(r"<!-- macprobe:finding (\w+) (\w+) (\w+) (\w+) -->")


def _key(*parts: object) -> str:
    return digest(list(parts))[-12:]


def _code_key(place: Place) -> str:
    return _key(place.path, place.code)


class Marker(NamedTuple):
    row: str
    title: str
    code: str
    fate: str = "open"

    @classmethod
    def of(cls, state: DiveState, finding: Finding, place: Place | None) -> Self:
        return cls(_key(state.id, finding.row.id), _key(bare(finding.row.finding)), _code_key(place) if place else "_")

    def above(self, words: str, note: str = "") -> str:
        return f"<!-- macprobe:finding {' '.join(self)} -->" + f"\n{note}" * bool(note) + f"\n\n{words}"


class Thread(NamedTuple):
    id: int
    marker: Marker
    words: str
    """Without the marker, or any note of its fate."""
    path: str
    line: int | None
    """GitHub moves it with each push, and gives none once the line has changed."""
    removed: bool

    @classmethod
    def read(cls, comment: Mapping[str, Any]) -> Self | None:
        if not (found := _MARKER.match(comment["body"])):
            return None
        words = comment["body"].replace("\r\n", "\n").partition("\n\n")[2]
        where = comment["path"], comment.get("line"), comment.get("side") == "LEFT"
        return cls(comment["id"], Marker(*found.groups()), words, *where)

    def is_on(self, place: Place) -> bool:
        same_file = (self.path, self.removed) == (place.path, place.removed)
        return self.marker.code == _code_key(place) or (same_file and place.first <= (self.line or 0) <= place.last)


def paired(state: DiveState, findings: Iterable[Finding], threads: Iterable[Thread]) -> dict[str, Thread]:
    """Each row's thread. Seats word a finding anew in every review, so the last resort is the same code."""
    rows = _rows_now(state)
    told_apart = {_key(each.dive, each.row) for each in _earlier(state)}

    def same_row(finding: Finding, thread: Thread) -> bool:
        return rows.get(thread.marker.row) == finding.row.id

    def same_words(finding: Finding, thread: Thread) -> bool:
        here = not finding.places or any(place.path == thread.path for place in finding.places)
        return here and thread.marker.title == Marker.of(state, finding, None).title

    def same_code(finding: Finding, thread: Thread) -> bool:
        unknown = thread.marker.fate != "fixed" and thread.marker.row not in told_apart
        return unknown and any(map(thread.is_on, finding.places))

    tests: tuple[Callable[[Finding, Thread], bool], ...] = (same_row, same_words, same_code)
    waiting, free, pairs = list(findings), list(threads), {}
    for fits in tests:
        for finding in list(waiting):
            if thread := next((each for each in free if fits(finding, each)), None):
                pairs[finding.row.id] = thread
                waiting.remove(finding)
                free.remove(thread)
    return pairs


def fate_of(state: DiveState, thread: Thread) -> Fate | None:
    """Of a thread whose finding is not on the map. The earlier review knows best, where it was at hand."""
    its_own = (each for each in _earlier(state) if _key(each.dive, each.row) == thread.marker.row)
    if problem := {each.same_as or each.key for each in its_own}:
        now = progress(state)
        if any((each.same_as or each.key) in problem for each in now.fixed):
            return "fixed"
        return "set_aside" if any((each.same_as or each.key) in problem for each in now.ruled) else None
    if thread.marker.row in _rows_now(state):
        return "set_aside"
    if state.waiting:
        return None  # the seat that raised it may be the one that is missing
    return "unraised" if thread.line else "changed"


def _earlier(state: DiveState) -> tuple[follow_up.Finding, ...]:
    return state.compared.findings if state.compared else ()


def _rows_now(state: DiveState) -> dict[str, str]:
    """Row ids, by the keys that this review and earlier ones gave them."""
    again = {_key(each.dive, each.row): row.id for each in _earlier(state) if (row := raised_again(state, each))}
    return again | {_key(state.id, row): row for row in state.map.rows}
