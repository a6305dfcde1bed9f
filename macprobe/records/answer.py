"""The answer that a dive gives so far. Every screen and export leads with it."""

from dataclasses import dataclass
from typing import Literal

from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, Row
from macprobe.records.packet import UNSURE
from macprobe.records.problems import open_problems, unsorted
from macprobe.records.sealed import Statement
from macprobe.records.text import clip, counted

CHOICE_CHARS = 120


@dataclass(frozen=True)
class Answer:
    how: Literal["ruled", "agreed", "open"]
    choice: str
    """In the words of the option, the seat or the Integrator. While it is open, there is none."""
    backers: tuple[str, ...]
    seats: int
    tally: tuple[tuple[str, int], ...]
    conditions: tuple[Statement, ...]
    """Those that its backers set, or while it is open that anyone did."""
    blockers: tuple[Row, ...]
    problems: tuple[Row, ...]
    """Those that stand, besides the blockers."""
    unsorted: tuple[Row, ...]
    disputes: tuple[Row, ...]
    """The disagreements that wait for the Integrator."""

    @property
    def verdict(self) -> str:
        conditional = f", with {counted(len(self.conditions), 'condition')}" * bool(self.conditions)
        if self.how == "open":
            chosen = "; ".join(f"{count} for {_short(words, CHOICE_CHARS // 3)}" for words, count in self.tally)
            return f"Undecided: {chosen or 'no seat chose'}{conditional}."
        backing = f"{len(self.backers)} of {self.seats}"
        how = f"Ruled; {backing} chose it" if self.how == "ruled" else f"{backing} agree"
        return f"{_short(self.choice, CHOICE_CHARS)}. {how}{conditional}."

    @property
    def findings(self) -> str:
        other = "other problem" if self.blockers else "problem"
        needs = "needs" if len(self.disputes) == 1 else "need"
        counts = {
            f"{counted(len(self.blockers), 'blocker')}.": self.blockers,
            f"{counted(len(self.problems), other)}.": self.problems,
            f"{counted(len(self.unsorted), 'finding')} of unknown kind.": self.unsorted,
            "No problem stands.": not (self.blockers or self.problems or self.unsorted),
            f"{counted(len(self.disputes), 'disagreement')} {needs} you.": self.disputes,
        }
        return " ".join(words for words, applies in counts.items() if applies)


def answer_of(state: DiveState) -> Answer:
    decision = state.map.row(DECISION)
    held = None if decision.held == UNSURE else decision.held
    sides = [each.side for each in decision.positions]
    backers = tuple(each.seat for each in decision.positions if each.side == held)
    problems, untold = open_problems(state), unsorted(state)
    blockers = tuple(row for row in (*problems, *untold) if row.severity == "blocker")
    return Answer(
        how="ruled" if decision.ruling else "agreed" if held and backers else "open",
        choice=_words(state, held) if held else decision.ruling.why if decision.ruling else "",
        backers=backers,
        seats=len(state.panel),
        tally=tuple(
            (_words(state, side), sides.count(side))
            for side in sorted(set(sides), key=lambda side: (-sides.count(side), side))
        ),
        conditions=tuple(
            each for seat in (backers if decision.answered else state.packets) for each in conditions_of(state, seat)
        ),
        blockers=blockers,
        problems=tuple(row for row in problems if row.severity != "blocker"),
        unsorted=tuple(row for row in untold if row.severity != "blocker"),
        disputes=tuple(row for row in state.map.rows.values() if row.bucket == "disagree" and row.unsettled),
    )


def conditions_of(state: DiveState, seat: str) -> list[Statement]:
    """They stay beside the seat's choice wherever that is shown, so that it never reads as plain assent."""
    return [statement for statement in state.packets[seat].statements if statement.kind == "condition"]


def _words(state: DiveState, side: str) -> str:
    return state.statements[side].text if side in state.statements else state.brief.options_by_id.get(side, side)


def _short(words: str, chars: int) -> str:
    return clip(words, chars).removesuffix(".")
