"""The record of one model turn, and what the turns add up to."""

import re
from collections.abc import Sequence

from pydantic import Field

from macprobe.records.base import Amount, Count, Record, Text

BRIEF_STAGE = "brief"


class WebSource(Record):
    url: Text
    title: Text = ""


class Call(Record):
    id: Text
    stage: Text
    seat: Text
    asked: Text
    answered: Text | None
    input_tokens: Count = Field(ge=0)
    output_tokens: Count = Field(ge=0)
    cost: Amount | None = Field(ge=0)
    seconds: Amount
    round: int = 0
    cached_tokens: Count = 0
    searches: Count = 0
    effort: Text | None = None
    """How hard the model was told to think, if it was told."""
    estimated: bool = False
    """The call broke off, so the provider never said what it used."""

    @property
    def is_preparation(self) -> bool:
        """It saw no evidence and gave no view."""
        return self.stage in (BRIEF_STAGE, "preflight")

    @property
    def substituted(self) -> bool:
        """Another model answered. A date or version added to the name is no other model."""
        asked, answered = (
            re.sub(r"[^a-z0-9]", "", name.lower().rpartition("/")[2]) for name in (self.asked, self.answered or "")
        )
        asked = asked.removesuffix("latest")
        return bool(asked and answered) and not (
            answered in asked or re.fullmatch(rf"{asked}(?:preview|latest|v?\d{{3,}})*", answered)
        )


def total_cost(calls: Sequence[Call]) -> float | None:
    return None if any(call.cost is None for call in calls) else round(known_cost(calls), 6)


def known_cost(calls: Sequence[Call]) -> float:
    return sum(call.cost or 0.0 for call in calls)


def unpriced_tokens(calls: Sequence[Call]) -> int:
    return tokens([call for call in calls if call.cost is None])


def by_seat_and_stage(calls: Sequence[Call]) -> dict[tuple[str, str], list[Call]]:
    groups: dict[tuple[str, str], list[Call]] = {}
    for call in calls:
        groups.setdefault((call.seat, call.stage), []).append(call)
    return groups


def tokens(calls: Sequence[Call]) -> int:
    return sum(call.input_tokens + call.output_tokens for call in calls)


def spending(calls: Sequence[Call]) -> str:
    dollars = known_cost(calls)
    priced = f"${dollars:.2f}" if dollars >= 0.005 or not dollars else "<$0.01"
    if total_cost(calls) is not None:
        return priced
    return (f"{priced} + " if dollars else "") + f"{unpriced_tokens(calls):,} tokens"
