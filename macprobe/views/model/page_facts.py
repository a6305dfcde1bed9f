"""A page's facts in a few lines, to compare at a glance."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from macprobe.records.page_facts import Measure, PageFacts
from macprobe.records.text import counted

_LABELS: dict[Measure, str] = {
    "accessibility": "Accessibility",
    "dark": "In dark mode",
    "overflow": "Phone overflow",
    "requests": "Failed requests",
}


class FactLine(NamedTuple):
    label: str
    value: str
    standing: Literal["clean", "faulty", "plain"] = "plain"
    detail: str = ""


def fact_lines(facts: PageFacts) -> Iterator[FactLine]:
    """A measure that gave no result is never shown as clean."""
    for measure, label in _LABELS.items():
        if measure in facts.failed:
            yield FactLine(label, "not measured", detail=facts.failed[measure])
        elif measure in facts.measured:
            yield _measured(facts, measure)
    if facts.weight:
        yield FactLine("Weight", str(facts.weight), detail=f"in {counted(facts.weight.requests, 'request')}")


def _measured(facts: PageFacts, measure: Measure) -> FactLine:
    found = [fact for fact in facts.found if fact.measure == measure]
    if not found:
        undecided = any(fact.measure == measure for fact in facts.undecided)
        return FactLine(_LABELS[measure], "none found", *(("plain", "some undecided") if undecided else ("clean", "")))
    rules = Counter(fact.rule for fact in found)
    rules.update({fact.rule: facts.unlisted.get(fact.group, 0) for fact in found})
    if measure == "overflow":
        return FactLine(_LABELS[measure], "yes", "faulty", found[0].detail)
    if measure == "requests":
        return FactLine(_LABELS[measure], str(rules.total()), "faulty")
    detail = ", ".join(rule + f" ({number})" * (number > 1) for rule, number in rules.most_common())
    return FactLine(_LABELS[measure], counted(rules.total(), "fault"), "faulty", detail)
