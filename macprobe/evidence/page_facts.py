"""A page's facts as they are frozen: without secrets, and as lines that a seat can cite."""

from collections.abc import Callable, Iterator
from itertools import groupby

from macprobe.evidence.secrets import redact_everywhere, unnumbered
from macprobe.records.base import digest
from macprobe.records.page_facts import Fact, Measure, PageFacts
from macprobe.records.text import clip, counted, one_line

SHOWN = 5  # Elements for each rule. The rest share one line.
_LONGEST = {"element": 120, "words": 50, "detail": 120}
_TITLES: dict[Measure, tuple[str, str]] = {
    "accessibility": ("Accessibility scan", "violation"),
    "dark": ("Colour scan in dark mode", "violation"),
    "overflow": ("Horizontal overflow of the whole page at phone width", "element"),
    "requests": ("Failed requests", "request"),
}


def reworded(facts: PageFacts, change: Callable[[str], str]) -> PageFacts:
    """With `change` applied to every text that came from the page."""

    def each(group: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(fact.model_copy(update={key: change(getattr(fact, key)) for key in _LONGEST}) for fact in group)

    failed = {measure: change(why) for measure, why in facts.failed.items()}
    return facts.model_copy(update={"found": each(facts.found), "undecided": each(facts.undecided), "failed": failed})


def frozen_facts(facts: PageFacts, page_text: str, first_line: int, private: bool) -> tuple[PageFacts, list[str]]:
    """The record, and its section of the page's text, which will begin at `first_line`."""
    facts = _redacted(facts, page_text)
    facts = facts.model_copy(update={"found": tuple(map(_short, facts.found))})
    lines, found = list[str](), list[Fact]()
    for text, told in _section(facts):
        found += [fact.model_copy(update={"line": first_line + len(lines)}) for fact in told]
        lines.append(text)
    weight = facts.weight and facts.weight.model_copy(update={"line": first_line + len(lines)})
    lines.append("Page weight: " + (f"{weight} in {counted(weight.requests, 'request')}" if weight else "NOT MEASURED"))
    kept = {
        "found": tuple(fact.model_copy(update={"words": ""}) if private else fact for fact in found),
        "undecided": tuple(_short(fact).model_copy(update={"words": "", "detail": ""}) for fact in facts.undecided),
        "weight": weight,
    }
    return facts.model_copy(update=kept), lines


def _redacted(facts: PageFacts, page_text: str) -> PageFacts:
    """Read along with the page, since a word may be known for a secret only by where else it stands."""
    every = (*facts.found, *facts.undecided)
    texts = list(dict.fromkeys([*(getattr(fact, key) for fact in every for key in _LONGEST), *facts.failed.values()]))
    if not texts:
        return facts
    lines = iter(redact_everywhere("\n".join([*texts, page_text])).split("\n"))
    clean = {text: " ".join(next(lines) for _ in text.split("\n")) for text in texts}
    return reworded(facts, lambda text: one_line(unnumbered(clean[text])))


def _short(fact: Fact) -> Fact:
    """Cut only now, since half a secret is not recognised. A long selector's end says the most."""
    cut = {key: clip(getattr(fact, key), longest) for key, longest in _LONGEST.items()}
    if cut["element"] != fact.element:
        cut["element"] = f"({digest(fact.element)[:6]})…{fact.element[-_LONGEST['element'] :]}"
    return fact.model_copy(update=cut | {"mark": fact.mark and digest([fact.mark, fact.words])[:8]})


def _section(facts: PageFacts) -> Iterator[tuple[str, list[Fact]]]:
    """Each line, with the facts that it tells."""
    for measure, (title, noun) in _TITLES.items():
        if measure in facts.failed:
            yield f"{title}: NOT MEASURED, {facts.failed[measure]}", []
        elif measure in facts.measured:
            found = [fact for fact in facts.found if fact.measure == measure]
            total = len(found) + sum(facts.unlisted.get(group, 0) for group in {fact.group for fact in found})
            scanner = f" (axe-core {facts.scanner})" * (measure == "accessibility")
            yield f"{title}{scanner}: {counted(total, noun) if total else 'none found'}{_doubt(facts, measure)}", []
            for group, same in groupby(found, lambda fact: fact.group):
                yield from _rule_lines(list(same), facts.unlisted.get(group, 0))


def _doubt(facts: PageFacts, measure: Measure) -> str:
    rules = dict.fromkeys(fact.rule for fact in facts.undecided if fact.measure == measure != "requests")
    return f"; could not decide {', '.join(rules)}" if rules else ""


def _rule_lines(facts: list[Fact], unlisted: int) -> Iterator[tuple[str, list[Fact]]]:
    """A rule's explanation is given once."""
    for index, fact in enumerate(facts[:SHOWN]):
        repeats = index and fact.impact and fact.detail == facts[index - 1].detail
        told = fact.model_copy(update={"detail": ""}) if repeats else fact
        yield f"- {told.account}" + f" ({fact.impact})" * bool(fact.impact and not index), [fact]
    if more := len(facts[SHOWN:]) + unlisted:
        yield f"- {facts[0].rule}: {more:,} more", facts[SHOWN:]
