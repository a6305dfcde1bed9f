"""A row as a seat is shown it. Authors and tallies stay hidden: they sway a model more than arguments do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from macprobe.records.checks import RowCheck, checks_on
from macprobe.records.dive import DiveState
from macprobe.records.map.appendix import Remark
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import basis_of, every_citation, words_of
from macprobe.records.sealed import CheckedCitation

PARTLY = "partly"
OUTPUT_CHARS = 500


class Argument(NamedTuple):
    side: str
    words: str
    citations: tuple[str, ...]
    recalled: bool


class Reason(NamedTuple):
    """An argument, with what only code may know of it."""

    seat: str
    side: str
    words: str
    citations: tuple[CheckedCitation, ...] = ()
    recalled: bool = False

    def shown_as(self, side: str) -> Argument:
        return Argument(side, self.words, tuple(f"{c.place} {c.verdict}" for c in self.citations), self.recalled)


@dataclass(frozen=True)
class Item:
    row: Row
    statement: str
    cited: Sequence[CheckedCitation]
    recalled: bool
    effects: Sequence[str]
    conditions: Sequence[str] = ()
    arguments: Sequence[Argument] = ()
    own_side: str = ""
    in_own_words: bool = False
    """Its side on the decision is none of the options of the brief."""
    sides: Sequence[tuple[str, str, Sequence[str]]] = ()
    """On the decision: each side's label, what it would do, and on which conditions."""
    checks: Sequence[RowCheck] = ()
    """Of those that were run, one for each way that they came out."""

    @classmethod
    def of(cls, state: DiveState, row: Row) -> "Item":
        effects = [state.map.rows[key] for key in row.context.effects]
        cited = [citation for each in (row, *effects) for citation in every_citation(state, each)]
        recalled = basis_of(state, row) == "recalled"
        return cls(row, row.text, cited, recalled, sorted(effect.text for effect in effects), checks=_ran(state, row))

    @property
    def places(self) -> str:
        return ", ".join(dict.fromkeys(citation.place for citation in self.cited if citation.located))


def _ran(state: DiveState, row: Row) -> list[RowCheck]:
    alike: dict[tuple[str, str], RowCheck] = {}
    for each in checks_on(state, row):
        if each.outcome.head.status != "not_run":
            alike.setdefault((each.aside, each.outcome.label), each._replace(outcome=each.outcome.cut(OUTPUT_CHARS)))
    return list(alike.values())


def conditions_on(state: DiveState, side: str) -> list[str]:
    """What those who chose this answer ask for with it."""
    seats = [position.seat for position in state.map.row(DECISION).positions if position.side == side]
    return sorted({condition for seat in seats for condition in state.packets[seat].packet.conditions})


def reasons_on(state: DiveState, row: Row, remarks: Sequence[Remark]) -> list[Reason]:
    """The blind reasons, and those of these remarks. A choice rests on its seat's weightier claims."""
    said = [(p, words_of(state, p), state.statements[p.statement]) for p in row.positions]
    if row.id == DECISION:
        behind = [(p, each) for p in row.positions for each in state.packets[p.seat].statements]
        said += [(p, each.text, each) for p, each in behind if each.kind == "claim" and each.severity != "minor"]
    reasons = [Reason(p.seat, p.side, words, each.citations, each.basis == "recalled") for p, words, each in said]
    for remark in remarks:
        speaker = "" if remark.stage == "advocate" else remark.seat
        reasons.append(
            Reason(speaker, PARTLY if remark.move == PARTLY else remark.side, remark.words, remark.citations)
        )
    return [each._replace(words="As stated.") if each.words == row.text else each for each in reasons if each.words]


def any_quoted(citations: Sequence[CheckedCitation]) -> bool:
    return any(citation.located and citation.cited.quote for citation in citations)
