"""How hard a model is told to think. litellm puts the word in each vendor's form."""

import re
from typing import get_args

from macprobe.records.seat import USUAL_EFFORT, Effort, Seat
from macprobe.seats.wire import Json, ModelFacts

_LEVELS: tuple[Effort, ...] = get_args(Effort)
# Other hosts of a reasoning model take no effort, or words of their own.
_TOLD_UNASKED = {"anthropic", "openai", "gemini", "xai", "deepseek", "openrouter", "azure", "bedrock", "vertex_ai"}
# litellm's map says that these reason, but they refuse to be told how hard.
_FIXED = re.compile(r"grok-(3|4(?!\.[3-9])|code|build)|gpt-[\d.]+-chat|deep-research|o1-(mini|preview)")


def efforts_of(model: str, entry: Json) -> tuple[Effort, ...] | None:
    """The levels that a model takes, by its entry in litellm's map."""
    if "max_input_tokens" not in entry:
        return None
    if not entry.get("supports_reasoning") or _FIXED.search(model):
        return ()
    if model.startswith("deepseek/"):  # It takes every word, which the map does not say.
        return _LEVELS
    higher = [level for level in _LEVELS if entry.get(f"supports_{level}_reasoning_effort")]
    listed = entry.get("reasoning_effort_levels") or ["low", "medium", "high", *higher]
    return tuple(level for level in _LEVELS if level in listed)


def effort_for(seat: Seat, facts: ModelFacts) -> Effort | None:
    """The nearest level that the model takes. Of a model that is not listed, the seat's word is all there is."""
    if facts.efforts is None:
        return seat.effort
    if not (facts.efforts and (seat.effort or seat.provider in _TOLD_UNASKED)):
        return None
    wanted = _LEVELS.index(seat.effort or USUAL_EFFORT)
    return min(facts.efforts, key=lambda level: abs(_LEVELS.index(level) - wanted))
