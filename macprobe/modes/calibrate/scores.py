"""What the seats answered, and what that adds up to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from math import comb
from typing import Literal

from macprobe.modes.calibrate.cases import FORMS, Case, Form
from macprobe.records.brief import option_chosen
from macprobe.records.call import Call, total_cost
from macprobe.records.dive import DiveState
from macprobe.records.seat import Panelist

Answer = Literal["ship", "hold", "unsure", "failed", "not run"]
CHANCE = 0.25
"""A guesser that holds with probability p tells a case apart with p(1 - p), which is at most this."""

_OPTIONS: dict[str | None, Answer] = {"o1": "ship", "o2": "hold"}
_ANSWERED = ("ship", "hold", "unsure")


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @classmethod
    def among(cls, outcomes: Sequence[bool]) -> "Share":
        return cls(sum(outcomes), len(outcomes))


@dataclass(frozen=True)
class Score:
    """Each share is out of what was answered, so a failure is neither right nor wrong."""

    told_apart: Share
    flaws_caught: Share
    false_alarms: Share
    cited_flaw: Share
    unsure: int
    failed: int
    by_chance: float | None
    """The most often that guessing tells this many apart, or more."""
    cost: float | None


@dataclass
class Calibration:
    cases: Sequence[Case]
    panel: Sequence[Panelist]
    dives: dict[tuple[str, Form], DiveState] = field(default_factory=dict)
    folders: dict[tuple[str, Form], str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.panel]

    @property
    def failures(self) -> dict[str, str]:
        """Each failed seat's last error."""
        return {seat: error for state in self.dives.values() for seat, error in state.failures.items()}

    def calls(self, seats: Sequence[str]) -> list[Call]:
        return [call for state in self.dives.values() for call in state.calls if call.seat in seats]

    def answer(self, seats: Sequence[str], case: Case, form: Form) -> Answer:
        """As on the map: one seat that holds is heard, and shipping takes every seat that answered."""
        state = self.dives.get((case.name, form))
        given = {_answer(state, seat) for seat in seats} if state else set()
        order: tuple[Answer, ...] = ("hold", "unsure", "ship", "failed")
        return next((answer for answer in order if answer in given), "not run")

    def cited_flaw(self, seats: Sequence[str], case: Case) -> bool:
        state = self.dives.get((case.name, "flawed"))
        packets = [state.packets[seat] for seat in seats if seat in state.packets] if state else []
        cited = (citation for sealed in packets for citations in sealed.checked for citation in citations)
        return any(citation.at and case.points_at_flaw(citation.at) for citation in cited)

    def score(self, seats: Sequence[str]) -> Score:
        flawed, fixed = ([self.answer(seats, case, form) for case in self.cases] for form in FORMS)
        pairs = [pair for pair in zip(flawed, fixed, strict=True) if all(answer in _ANSWERED for answer in pair)]
        read = [case for case, answer in zip(self.cases, flawed, strict=True) if answer in _ANSWERED]
        told_apart = Share.among([pair == ("hold", "ship") for pair in pairs])
        return Score(
            told_apart=told_apart,
            flaws_caught=_held(flawed),
            false_alarms=_held(fixed),
            cited_flaw=Share.among([self.cited_flaw(seats, case) for case in read]),
            unsure=(flawed + fixed).count("unsure"),
            failed=(flawed + fixed).count("failed"),
            by_chance=_by_chance(told_apart) if pairs else None,
            cost=total_cost(self.calls(seats)),
        )

    def report(self) -> dict[str, object]:
        errors = self.failures
        return {
            "seats": [
                seat.model_dump(include={"name", "family", "model", "trial"})
                | asdict(self.score([seat.name]))
                | {"error": errors.get(seat.name)}
                for seat in self.panel
            ],
            "panel": asdict(self.score(self.names)),
            "chance": CHANCE,
            "cost": total_cost(self.calls(self.names)),
            "cases": [{"name": case.name} | {form: self._form(case, form) for form in FORMS} for case in self.cases],
        }

    def _form(self, case: Case, form: Form) -> dict[str, object]:
        return {
            "dive": self.folders.get((case.name, form)),
            "seats": {seat: self.answer([seat], case, form) for seat in self.names},
            "panel": self.answer(self.names, case, form),
        }


def _answer(state: DiveState, seat: str) -> Answer:
    if sealed := state.packets.get(seat):
        return _OPTIONS.get(option_chosen(sealed.packet.choice, state.brief), "unsure")
    return "failed" if seat in state.failures else "not run"


def _held(answers: Sequence[Answer]) -> Share:
    return Share.among([answer == "hold" for answer in answers if answer in _ANSWERED])


def _by_chance(share: Share) -> float:
    ways = range(share.count, share.of + 1)
    return round(sum(comb(share.of, hits) * CHANCE**hits * (1 - CHANCE) ** (share.of - hits) for hits in ways), 6)
