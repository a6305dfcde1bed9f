"""Before and after, in words, and which pair belongs beside which finding."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, NamedTuple

from macprobe.records.deltas import new_rows, rows_of
from macprobe.records.dive import DiveState
from macprobe.records.freeze import NAMED
from macprobe.records.map.wording import citations_of
from macprobe.records.pairs import PagePair, ScreenshotPair
from macprobe.records.rectangle import Rectangle
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import counted

Status = Literal["changed", "new", "gone", "uncompared", "alike"]
_ORDER: tuple[Status, ...] = ("changed", "new", "gone", "uncompared", "alike")
_WEIGHT_NOISE = 0.1
NOT_AT_HAND = "This picture is not on this machine: git ignores raw/."


class PairView(NamedTuple):
    record: PagePair

    @property
    def source(self) -> str:
        return self.record.after or self.record.before or ""

    @property
    def status(self) -> Status:
        page, shots = self.record, self.record.screenshots
        if not (page.before and page.after):
            return "new" if page.after else "gone"
        if page.failure or page.new_facts or page.gone_facts or self._weight or any(shot.changed for shot in shots):
            return "changed"
        return "alike" if shots and all(shot.compared for shot in shots) else "uncompared"

    @property
    def account(self) -> list[str]:
        page = self.record
        if not (page.before and page.after):
            return (
                ["The earlier dive did not freeze it.", *self.notes] if page.after else ["The audit did not reach it."]
            )
        labels: dict[str, list[str]] = {}
        for shot in page.screenshots:
            labels.setdefault(shot_words(shot), []).append(shot.label)
        pictures = [f"{', '.join(alike).capitalize()}: {words}." for words, alike in labels.items()]
        return [*(pictures or ["No screenshot can be shown from both times."]), *self.notes]

    @property
    def notes(self) -> list[str]:
        """What the pictures do not show."""
        page = self.record
        facts = {
            "Failed": (page.failure,) if page.failure else (),
            "New": page.new_facts,
            "Gone": page.gone_facts,
            "Measured only once": page.unchecked_facts,
        }
        lines = [f"{label}: {fact}" for label, each in facts.items() for fact in _first_few(each)]
        return [*lines, *self._weight, *[f"Earlier frozen as {page.before}"] * (page.before not in (None, page.after))]

    @property
    def brief_notes(self) -> list[str]:
        """Beside a finding the page's facts are only counted."""
        page = self.record
        counts = {"new": page.new_facts, "gone": page.gone_facts}
        facts = ", ".join(f"{len(each)} {word}" for word, each in counts.items() if each)
        return [*[f"Failed: {page.failure}"] * bool(page.failure), *[f"Measured faults: {facts}."] * bool(facts)]

    def first_changed(self, labels: Collection[str] = ()) -> ScreenshotPair | None:
        """Among those labels, if any are given. Where none changed, the first."""
        shots = [shot for shot in self.record.screenshots if shot.label in labels or not labels]
        return max(shots, key=lambda shot: shot.changed, default=None)

    @property
    def _weight(self) -> list[str]:
        before, after = self.record.weight or (0, 0)
        if abs(after - before) <= max(_WEIGHT_NOISE * before, 1000):
            return []
        return [f"Its weight went from {before / 1000:,.0f} kB to {after / 1000:,.0f} kB."]


def _first_few(facts: tuple[str, ...]) -> list[str]:
    return [*facts[:NAMED], *[f"and {len(facts) - NAMED:,} more"] * (len(facts) > NAMED)]


def shot_words(shot: ScreenshotPair) -> str:
    if not shot.compared:
        return "not compared, since a dive's raw/ folder was not on the machine"
    if shot.changed:
        return f"{counted(max(len(shot.marks_before), len(shot.marks_after)), 'area')} changed"
    return "unchanged" if shot.before == shot.after else "no change beyond spacing"


class CitedPair(NamedTuple):
    """A pair as a finding cites it."""

    page: PairView
    shot: ScreenshotPair | None
    place: Rectangle | None
    """In the later picture."""

    @property
    def words(self) -> str:
        if not self.shot:
            return f"{self.page.source}: {self.page.account[0]}"
        words = shot_words(self.shot)
        if self.place and self.shot.changed:
            touched = any(_overlap(self.place, mark) for mark in self.shot.marks_after)
            words += ", the cited place among them" if touched else ", with nothing new at the cited place"
        return f"{self.page.source} ({self.shot.label}): {words}."


class PairsView:
    def __init__(self, state: DiveState) -> None:
        self._state, self.earlier = state, state.brief.evidence.audits
        pages = map(PairView, state.pairing.pages if state.pairing else ())
        self.pages = sorted(pages, key=lambda page: _ORDER.index(page.status))
        self._by_source = {page.record.after: page for page in self.pages}

    @property
    def tally(self) -> str:
        return ", ".join(f"{number} {status}" for status, number in Counter(p.status for p in self.pages).items())

    @property
    def new(self) -> list[str]:
        """The ids of the new findings that cite a page."""
        return [row.id for row in new_rows(self._state) if self.beside(row.id)] if self.pages else []

    def beside(self, row_id: str) -> list[CitedPair]:
        """A page that is cited both by its text and by a picture is shown once, by the picture."""
        citations = citations_of(self._state, self._state.map.rows[row_id]) if self.pages else []
        citations = [each for each in citations if each.located and each.path in self._by_source]
        pictured = {each.path for each in citations if each.pictures}
        return list(dict.fromkeys(self._cited(c) for c in citations if c.pictures or c.path not in pictured))

    def by_row(self) -> dict[str, list[CitedPair]]:
        """For each finding that bears on a tenet or is new, and cites a page."""
        state = self._state
        ids = [*(row.id for tenet in state.tenets or () for row in rows_of(state, tenet)), *self.new]
        return {key: cited for key in ids if (cited := self.beside(key))}

    def _cited(self, citation: CheckedCitation) -> CitedPair:
        page, labels = self._by_source[citation.path], {picture.label for picture in citation.pictures}
        return CitedPair(page, page.first_changed(labels), citation.rectangle)


def _overlap(one: Rectangle, other: Rectangle) -> bool:
    (left, top, right, bottom), (x, y, far_x, far_y) = one.edges, other.edges
    return left < far_x and x < right and top < far_y and y < bottom
