"""The answer that a dive gives so far. Every screen and export leads with it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from macprobe.records.base import Record, Text
from macprobe.records.checks import best_check, with_reproductions
from macprobe.records.dive import DiveState
from macprobe.records.doctrine import Tenet
from macprobe.records.hardening import Hardening
from macprobe.records.map.row import DECISION, Row
from macprobe.records.packet import UNSURE
from macprobe.records.pending import contradictions, waiting_blockers
from macprobe.records.problems import open_problems, unsorted
from macprobe.records.reproduction import CheckOutcome
from macprobe.records.sealed import Statement
from macprobe.records.standing import Problem, progress
from macprobe.records.text import bare, clip, counted

CHOICE_CHARS = 120
_TALLIED = 3


class Lead(Record):
    """The answer in two lines."""

    verdict: Text
    findings: Text


@dataclass(frozen=True)
class Answer:
    how: Literal["ruled", "agreed", "open"]
    choice: str
    """In the words of the option, the seat or the Integrator. While it is open, there is none."""
    backers: tuple[str, ...]
    blind_backers: int
    """Only they count as agreeing."""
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
    broken: tuple[Tenet, ...]
    checks: Mapping[str, CheckOutcome]
    """The most telling check of each finding that has one, by row."""
    left_over: tuple[Problem, ...] = ()
    """Those of earlier reviews that are not fixed, and that have no row here."""
    lone: str = ""
    """In a review that only one seat answered, its choice."""

    @property
    def verdict(self) -> str:
        conditions = counted(len(self.conditions), "condition")
        conditional = f", with {conditions}" * bool(self.conditions)
        if self.how == "open" and self.lone:
            who = "the only seat" if self.seats == 1 else f"1 seat of {self.seats}"
            return f"{_short(self.lone, CHOICE_CHARS)}, says {who}{conditional}."
        if self.how == "open":
            chosen = ", ".join(_tallied(words, count) for words, count in self.tally[:_TALLIED])
            others = sum(count for _, count in self.tally[_TALLIED:])
            chosen += f", {others} for others" * bool(others) + f"; {conditions} set" * bool(self.conditions)
            return f"Undecided: {chosen or 'no seat chose'}."
        ruled = f"Ruled; {len(self.backers)} of {self.seats} chose it" if self.backers else "Ruled; no seat chose it"
        how = ruled if self.how == "ruled" else f"{self.blind_backers} of {self.seats} agree"
        return f"{_short(self.choice, CHOICE_CHARS)}. {how}{conditional}."

    @property
    def findings(self) -> str:
        other = "other problem" if self.blockers else "problem"
        grave = sum(each.severity == "blocker" for each in self.left_over)
        earlier = {"earlier blocker": grave, "earlier problem": len(self.left_over) - grave}
        left_over = " and ".join(counted(number, noun) for noun, number in earlier.items() if number)
        counts = {
            f"{left_over} still there.": left_over,
            f"{counted(len(self.broken), 'tenet')} broken.": self.broken,
            with_reproductions(self.blockers, "blocker", self.checks): self.blockers,
            # Beside blockers the line has no room for more.
            with_reproductions(self.problems, other, {} if self.blockers else self.checks): self.problems,
            f"{counted(len(self.unsorted), 'finding')} of unknown kind.": self.unsorted,
            "No problem stands.": not (self.blockers or self.problems or self.unsorted or self.broken or left_over),
            _waiting(len(self.disputes), "disagreement"): self.disputes,
        }
        return " ".join(words for words, applies in counts.items() if applies)


def answer_of(state: DiveState) -> Answer:
    decision = state.map.row(DECISION)
    held = None if decision.held == UNSURE else decision.held
    seconds = {seat for seat, sealed in state.packets.items() if sealed.second_of}
    voices = [each for each in decision.positions if each.seat not in seconds]
    sides = [each.side for each in voices]
    backers = tuple(each.seat for each in voices if each.side == held)
    problems, untold = open_problems(state), unsorted(state)
    blockers = tuple(row for row in (*problems, *untold) if row.severity == "blocker")
    is_lone = len(sides) == 1 and sides != [UNSURE] and not (decision.contested or decision.conflicts)
    return Answer(
        how="ruled" if decision.ruling else "agreed" if held and backers else "open",
        choice=_words(state, held) if held else decision.ruling.why if decision.ruling else "",
        backers=backers,
        blind_backers=len(set(backers).intersection(decision.blind_seats)),
        seats=len(state.panel) - len(seconds),
        tally=tuple(
            (_words(state, side), sides.count(side))
            for side in sorted(set(sides), key=lambda side: (-sides.count(side), side))
        ),
        conditions=distinct_conditions(state, backers if decision.answered else tuple(state.packets)),
        blockers=blockers,
        problems=tuple(row for row in problems if row.severity != "blocker"),
        unsorted=tuple(row for row in untold if row.severity != "blocker"),
        disputes=tuple(row for row in state.map.rows.values() if row.bucket == "disagree" and row.unsettled),
        broken=tuple(tenet for tenet in state.tenets or () if tenet.standing == "broken"),
        checks={row.id: outcome for row in (*problems, *untold) if (outcome := best_check(state, row))},
        left_over=tuple(each for each in progress(state).still if each.dive != state.id) if state.compared else (),
        lone=_words(state, sides[0]) if state.review and is_lone else "",
    )


def distinct_conditions(state: DiveState, seats: Iterable[str]) -> tuple[Statement, ...]:
    """These seats' conditions. Those in the same words are one, and so are those of an agreed row, under its title."""
    homes = {each.statement: row for row in state.map.rows.values() if row.id != DECISION for each in row.positions}
    alike: dict[str, list[Statement]] = {}
    for condition in (each for seat in seats for each in conditions_of(state, seat)):
        row = homes.get(condition.id)
        alike.setdefault(row.id if row and row.agreed else bare(condition.text), []).append(condition)

    def joined(same: list[Statement]) -> Statement:
        row = homes.get(same[0].id)
        title = row.title if row and row.reports == "condition" and not row.contested else ""
        who = ", ".join(dict.fromkeys(each.seat for each in same))
        return same[0].model_copy(update={"text": title or same[0].text, "seat": who})

    return tuple(map(joined, alike.values()))


def lead_of(state: DiveState) -> Lead | None:
    """There is none until the map is drafted, nor for a round of a hardening, which decides nothing."""
    if state.hardening:
        return _hardened(state.hardening, len(contradictions(state)), len(waiting_blockers(state)))
    if not state.draft or state.round:
        return None
    answer = answer_of(state)
    return Lead(verdict=answer.verdict, findings=answer.findings)


def _hardened(hardening: Hardening, fights: int, blockers: int) -> Lead:
    answers = [answer for version in hardening.versions for answer in version.revision.answers]
    applied, rounds = sum(answer.applied for answer in answers), counted(len(hardening.closed), "round")
    rejected = sum(len(version.rejected) for version in hardening.versions)
    counts = {
        f"{applied} of {counted(len(answers), 'finding')} applied.": True,
        f"{counted(rejected, 'change')} rejected.": rejected,
        _waiting(fights, "contradiction"): fights,
    }
    verdict = f"{'Converged' if hardening.stopped == 'converged' else 'Not converged'} after {rounds}."
    if blockers:
        wait = "waits" if blockers == 1 else "wait"
        verdict = f"Not ready after {rounds}: {counted(blockers, 'blocker')} {wait} for you."
    return Lead(
        verdict=verdict,
        findings=" ".join(words for words, applies in counts.items() if applies),
    )


def _waiting(number: int, noun: str) -> str:
    return f"{counted(number, noun)} {'needs' if number == 1 else 'need'} you."


def conditions_of(state: DiveState, seat: str) -> list[Statement]:
    """They stay beside the seat's choice wherever that is shown, so that it never reads as plain assent."""
    choices = state.draft.row(DECISION).positions if state.draft else ()
    # A choice in a seat's own words, which the clerk read as an option, may add to it.
    reworded = {each.statement for each in choices if each.link == "clerk" and each.side in state.brief.options_by_id}
    return [each for each in state.packets[seat].statements if each.kind == "condition" or each.id in reworded]


def _words(state: DiveState, side: str) -> str:
    return state.statements[side].text if side in state.statements else state.brief.options_by_id.get(side, side)


def _tallied(words: str, count: int) -> str:
    return f"{count} unsure" if words == UNSURE else f"{count} for “{_short(words, CHOICE_CHARS // 3)}”"


def _short(words: str, chars: int) -> str:
    return clip(words, chars).removesuffix(".")
