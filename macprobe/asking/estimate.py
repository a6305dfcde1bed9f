"""What a launch would send, and about what it would cost."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from macprobe.asking.album import shown_first
from macprobe.asking.bill import TOKENS_PER_PICTURE
from macprobe.asking.run import Run
from macprobe.asking.sizes import CHARS_PER_TOKEN, WITHOUT_TOOLS, opening_chars
from macprobe.evidence.reader import Reader
from macprobe.evidence.relevance import joined, weight
from macprobe.records.seat import Seat
from macprobe.records.text import counted
from macprobe.seats.backends import Abilities

INSTRUCTION_TOKENS = 2_500
"""With the tools' schemas."""
ANSWER_TOKENS = 4_000
USUAL_TURNS = 4


@dataclass(frozen=True)
class Estimate:
    tokens: int
    """In the first request."""
    dollars: tuple[float, float] | None
    """For an answer at once, and for one after a usual number of lookups."""

    def __str__(self) -> str:
        if self.dollars is None:
            return "price unknown"
        low, high = (f"${amount:.2f}" for amount in self.dollars)
        return "free" if not self.dollars[1] else low if low == high else f"{low} to {high}"


async def quote(run: Run, calls: Sequence[str], most_chars: int | None = None) -> str:
    """What a step would cost, given the seat of each question that it puts."""
    each = {name: await estimate(run, run.seat(name), most_chars) for name in dict.fromkeys(calls)}
    return f"{counted(len(calls), 'question')} to {', '.join(each)}: {total([each[name] for name in calls])}"


def total(estimates: Sequence[Estimate]) -> str:
    priced = [estimate.dollars for estimate in estimates if estimate.dollars]
    known = Estimate(0, (sum(low for low, _ in priced), sum(high for _, high in priced)))
    if len(priced) == len(estimates):
        return str(known)
    tokens = sum(estimate.tokens for estimate in estimates if not estimate.dollars)
    return f"{f'{known}, and ' if priced else ''}at least {tokens:,} tokens of unknown price"


async def estimate(run: Run, seat: Seat, most_chars: int | None = None) -> Estimate:
    """A question with `most_chars` is taken at that size, unless all of the evidence is smaller."""
    abilities = await run.backends.abilities(seat)
    measured = next(
        (call.input_tokens for call in run.dive.state.calls if (call.stage, call.seat) == ("tier1", seat.name)), 0
    )
    most = min((most_chars or 0) * (1 if abilities.tools else WITHOUT_TOOLS), opening_chars(seat, abilities))
    if most and most < sum((await run.evidence()).sizes.values()):
        tokens = most // CHARS_PER_TOKEN
    else:
        tokens = measured or await _opening_tokens(run, seat, abilities)
    if abilities.prices is None:
        return Estimate(tokens, None)
    reading, answering = abilities.prices[0] * tokens, abilities.prices[1] * min(ANSWER_TOKENS, abilities.max_tokens)
    return Estimate(tokens, (reading + answering, reading * (USUAL_TURNS if abilities.tools else 1) + answering * 2))


async def _opening_tokens(run: Run, seat: Seat, abilities: Abilities) -> int:
    chars = opening_chars(seat, abilities)
    if hardening := run.dive.state.hardening:
        return INSTRUCTION_TOKENS + min(chars, len(hardening.text)) // CHARS_PER_TOKEN
    reader = Reader(evidence := await run.evidence(), has_tools=abilities.tools)
    passages = await asyncio.to_thread(reader.opening, run.dive.state.brief.subject, chars)
    pictures = shown_first(await asyncio.to_thread(evidence.picture_turns)) if abilities.vision else []
    text_tokens = sum(map(weight, joined(passages))) // CHARS_PER_TOKEN
    return INSTRUCTION_TOKENS + text_tokens + len(pictures) * TOKENS_PER_PICTURE
