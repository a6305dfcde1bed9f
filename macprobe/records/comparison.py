"""Documents judged in pairs. Code, not the judge, turns two readings of a pair into a verdict."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import computed_field

from macprobe.records.base import Record, Text
from macprobe.records.call import Call, tokens, total_cost
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.seat import Panelist
from macprobe.records.text import counted

CRITERIA = ("factual_accuracy", "balance", "structure", "practical_value", "overall")
HARDENED, ONE_PASS, SELF_REFINED = "hardened", "one pass", "self-refined"
Outcome = Literal["win", "tie", "loss"]
"""For the document that is set against the others."""
Stop = Literal["matched", "stalled", "limit"]


class Usage(Record):
    tokens: int
    cost: float | None

    @classmethod
    def of(cls, calls: Sequence[Call]) -> Self:
        return cls(tokens=tokens(calls), cost=total_cost(calls))


class Size(Record):
    """A document's length, and what it took to make. None is unknown."""

    words: int
    characters: int
    tokens: int | None = None
    cost: float | None = None

    @classmethod
    def summed(cls, sizes: Sequence[Self]) -> Self:
        return cls.model_validate({name: _sum([getattr(each, name) for each in sizes]) for name in cls.model_fields})

    def over(self, other: Self) -> dict[str, float | None]:
        return {name: _ratio(figure, getattr(other, name)) for name, figure in self}


class Entrant(Record):
    name: Text
    text: Text
    size: Size

    @classmethod
    def of(cls, name: str, text: str, calls: Sequence[Call] | None = None) -> Self:
        used = {} if calls is None else Usage.of(calls).model_dump()
        return cls(name=name, text=text, size=Size(words=len(text.split()), characters=len(text), **used))


class Quote(Record):
    document: Text
    text: Text
    found: bool


class JudgeOpinion(Record):
    """What the judge said on one criterion, in one order."""

    shown_first: Text
    said: Outcome
    reason: Text
    quotes: tuple[Quote, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def grounded(self) -> bool:
        return any(quote.found for quote in self.quotes)


class CriterionResult(Record):
    outcome: Outcome
    tied_by: Literal["the judge", "the order", "no found quote", "the same text"] | None = None
    readings: tuple[JudgeOpinion, ...] = ()

    @classmethod
    def of(cls, one: JudgeOpinion, other: JudgeOpinion) -> Self:
        readings = one, other
        if one.said != other.said:
            return cls(outcome="tie", tied_by="the order", readings=readings)
        if one.said == "tie":
            return cls(outcome="tie", tied_by="the judge", readings=readings)
        if not (one.grounded and other.grounded):
            return cls(outcome="tie", tied_by="no found quote", readings=readings)
        return cls(outcome=one.said, readings=readings)

    @property
    def words(self) -> str:
        return f"tie ({self.tied_by})" if self.tied_by else self.outcome


class Pair(Record):
    rival: Entrant
    ratios: dict[str, float | None]
    """The subject's figures over the rival's."""
    verdicts: dict[str, CriterionResult]


class Refinement(Record):
    passes: int
    idle: int
    """The passes that changed nothing."""
    stopped: Stop
    token_share: float | None
    """Its tokens over the hardening's."""


class Comparison(Record):
    generator: str = EXPORT_MARK
    case: Text
    judge: Panelist
    independent: bool | None
    """None where the documents' writers are not known."""
    caveats: tuple[Text, ...]
    subject: Entrant
    pairs: tuple[Pair, ...]
    refinement: Refinement | None
    spent: Usage
    """On the baselines and the judge."""


class Total(Record):
    """One kind of rival, over all the cases."""

    subject: Size
    rival: Size
    ratios: dict[str, float | None]
    outcomes: dict[str, dict[Outcome, int]]


def totals(cases: Sequence[Comparison]) -> dict[str, Total]:
    subject = Size.summed([case.subject.size for case in cases])
    by_rival = zip(*(case.pairs for case in cases), strict=True)
    return {pairs[0].rival.name: _total(subject, pairs) for pairs in by_rival}


def comparison_report(cases: Sequence[Comparison]) -> dict[str, Any]:
    return {
        "generator": EXPORT_MARK,
        "cost": _sum([case.spent.cost for case in cases]),
        "cases": [case.model_dump(mode="json") for case in cases],
        "totals": {name: total.model_dump() for name, total in totals(cases).items()},
    }


def criterion_words(criterion: str) -> str:
    return criterion.replace("_", " ").capitalize()


def summary(case: Comparison) -> str:
    words = f"Judge: {case.judge.name} ({case.judge.family})."
    if refined := case.refinement:
        share = "" if refined.token_share is None else f", with {refined.token_share:.0%} of the hardening's tokens"
        passes = counted(refined.passes, "pass", "passes")
        words += f" Self-refinement made {passes}{share}; {refined.idle} changed nothing."
    return f"{words} Comparing took {case.spent.tokens:,} tokens, cost {_dollars(case.spent.cost)}."


def size_rows(cases: Sequence[Comparison]) -> list[list[str]]:
    """Each document's figures summed over the cases, and then the ratios."""
    name, summed = cases[0].subject.name, totals(cases)
    sizes = [(name, next(iter(summed.values())).subject), *((rival, each.rival) for rival, each in summed.items())]
    ratios = [[f"{name} / {rival}", *_ratio_words(each.ratios)] for rival, each in summed.items()]
    return [[label, *_size_words(size)] for label, size in sizes] + ratios


def _size_words(size: Size) -> list[str]:
    used = "unknown" if size.tokens is None else f"{size.tokens:,}"
    return [f"{size.words:,}", f"{size.characters:,}", used, _dollars(size.cost)]


def _ratio_words(ratios: dict[str, float | None]) -> list[str]:
    return ["unknown" if ratio is None else f"{ratio:.2f}" for ratio in ratios.values()]


def _dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}"


def _total(subject: Size, pairs: Sequence[Pair]) -> Total:
    rival = Size.summed([pair.rival.size for pair in pairs])
    none: dict[Outcome, int] = {"win": 0, "tie": 0, "loss": 0}
    outcomes = {each: none | Counter(pair.verdicts[each].outcome for pair in pairs) for each in CRITERIA}
    return Total(subject=subject, rival=rival, ratios=subject.over(rival), outcomes=outcomes)


def _sum(figures: Sequence[float | None]) -> float | None:
    return None if None in figures else round(sum(figure or 0 for figure in figures), 6)


def _ratio(figure: float | None, other: float | None) -> float | None:
    return round(figure / other, 3) if figure is not None and other else None
