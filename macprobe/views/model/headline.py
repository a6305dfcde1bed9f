"""What every screen and export leads with."""

from datetime import date
from typing import NamedTuple

from macprobe.records.answer import Answer, answer_of
from macprobe.records.conflicts import Conflict
from macprobe.records.dive import DiveState
from macprobe.records.headline import caveats, facts


class Signature(NamedTuple):
    by: str
    on: date


class Headline(NamedTuple):
    facts: tuple[str, ...]
    caveats: tuple[str, ...]
    signature: Signature | None
    """Set only if it covers the map as it stands."""
    plan_stale: bool
    answer: Answer | None
    """There is none until the map is drafted, nor for a round of a hardening, which decides nothing."""
    conflicts: tuple[Conflict, ...]
    not_applied: tuple[str, ...]

    @classmethod
    def of(cls, state: DiveState) -> "Headline":
        signed = state.signature if state.gate == "signed" else None
        signature = Signature(signed.by, signed.at.date()) if signed else None
        answer = answer_of(state) if state.draft and not state.round else None
        merged = tuple(state.conflicts), tuple(state.not_applied)
        return cls(tuple(facts(state)), tuple(caveats(state)), signature, state.plan_stale, answer, *merged)
