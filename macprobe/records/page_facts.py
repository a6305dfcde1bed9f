"""What a screenshot cannot show about a page, and what became of it when the page was measured again."""

from typing import Literal, NamedTuple

from pydantic import Field

from macprobe.records.base import Record, Text

Measure = Literal["accessibility", "dark", "overflow", "requests"]
"""`dark` is the accessibility scan in dark mode."""

Fate = Literal["holds", "gone", "unchecked"]


class Fact(Record):
    """One fault. It is known by its rule and its element, whatever its figures are."""

    measure: Measure
    rule: Text
    """The id of an axe-core rule, "overflow", or a request's method."""
    element: Text
    """A CSS selector, or a request's URL without its query."""
    words: Text = ""
    """What the element says. Behind a login they are only in the page's text, which git does not get."""
    mark: Text = ""
    """A hash of the element's tag and words, which finds it again when it has moved."""
    impact: Text = ""
    detail: Text = ""
    line: int = 0
    """In the page's text."""

    @property
    def group(self) -> str:
        return f"{self.measure} {self.rule}"

    @property
    def name(self) -> str:
        if self.measure == "requests":
            return f"failed {self.rule} {self.element}"
        return f"{self.rule}{' in dark mode' * (self.measure == 'dark')} at {self.element}"

    @property
    def account(self) -> str:
        return self.name + f' "{self.words}"' * bool(self.words) + f": {self.detail}" * bool(self.detail)

    def is_at(self, other: "Fact") -> bool:
        return (self.group, self.element) == (other.group, other.element)

    def looks_like(self, other: "Fact") -> bool:
        return bool(self.mark) and (self.group, self.mark) == (other.group, other.mark)


class Weight(Record):
    size: int
    """Bytes of the bodies as they were sent, whether or not the browser had them already."""
    requests: int
    unsized: int = 0
    """Requests whose size the browser could not tell."""
    line: int = 0

    def __str__(self) -> str:
        return f"{'at least ' * bool(self.unsized)}{self.size / 1000:,.1f} kB"


class PageFacts(Record):
    """Measured as the page was frozen."""

    found: tuple[Fact, ...] = ()
    measured: tuple[Measure, ...] = ()
    failed: dict[Measure, Text] = Field(default_factory=dict)
    """Why a measure gave no result."""
    undecided: tuple[Fact, ...] = ()
    """What axe-core leaves to a person, and requests that had not ended."""
    unlisted: dict[Text, int] = Field(default_factory=dict)
    """By group, how many more were found than are kept."""
    unsure: tuple[Text, ...] = ()
    """The groups in which more were undecided than are kept."""
    weight: Weight | None = None
    scanner: Text = ""
    """The version of axe-core."""
    place: Text = ""
    """A hash of the path at which the tab had arrived, to tell when a page has begun to redirect."""

    def fate(self, fact: Fact, origin: "PageFacts") -> Fate:
        """Whether a fact of `origin` is on this page too. Only a measure that would have found it can say gone."""
        if self._among(self.found, fact, origin):
            return "holds"
        whole = fact.measure in self.measured and fact.group not in (*self.unlisted, *self.unsure)
        return "gone" if whole and not self._among(self.undecided, fact, origin) else "unchecked"

    @staticmethod
    def _among(facts: tuple[Fact, ...], fact: Fact, origin: "PageFacts") -> bool:
        """A twin that `origin` already had does not stand in for it."""
        return any(
            each.is_at(fact) or (each.looks_like(fact) and not any(map(each.is_at, origin.found))) for each in facts
        )


class FactChanges(NamedTuple):
    new: tuple[Fact, ...]
    gone: tuple[Fact, ...]
    unchecked: tuple[Fact, ...]
    """Found on one page, where the other was not measured well enough to tell."""
    weight: tuple[Weight, Weight] | None


def changes(before: PageFacts | None, after: PageFacts | None) -> FactChanges:
    before, after = before or PageFacts(), after or PageFacts()
    old = [(fact, after.fate(fact, before)) for fact in before.found]
    young = [(fact, before.fate(fact, after)) for fact in after.found]
    return FactChanges(
        new=tuple(fact for fact, fate in young if fate == "gone"),
        gone=tuple(fact for fact, fate in old if fate == "gone"),
        unchecked=tuple(fact for fact, fate in (*old, *young) if fate == "unchecked"),
        weight=(before.weight, after.weight) if before.weight and after.weight else None,
    )
