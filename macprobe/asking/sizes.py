"""How much a first request may hold, in characters."""

from macprobe.asking.interview import EVIDENCE_CHARS
from macprobe.evidence.contents import CONTENTS_CHARS
from macprobe.records.seat import Seat
from macprobe.seats.backends import Abilities

CHARS_PER_TOKEN = 3
MAX_OPENING_CHARS = 400_000
MIN_OPENING_CHARS = 2_000
AUDIT_CHARS = 12_000
PLANNER_CHARS = 30_000
ONE_ROW_CHARS = 22_000
FURTHER_ROW_CHARS = 1_200
WITHOUT_TOOLS = 3
"""A seat that cannot look anything up is shown this many times as much."""
_ESCAPING = 1.05


def chars_for_rows(rows: int) -> int:
    return ONE_ROW_CHARS + FURTHER_ROW_CHARS * max(rows - 1, 0)


def passage_chars(most: int, taken: int, *, can_look: bool) -> int:
    """What is left for passages, once the instructions and tools have `taken` theirs."""
    left = (most if can_look else most * WITHOUT_TOOLS) - taken - CONTENTS_CHARS
    return max(int(left / _ESCAPING), MIN_OPENING_CHARS)


def opening_chars(seat: Seat, abilities: Abilities) -> int:
    """Filling a million-token context would spend the budget at once, so that takes `context` in the settings."""
    if seat.trial:
        return EVIDENCE_CHARS
    share = context_chars(abilities) * 2 // 3
    return share if seat.context else min(share, MAX_OPENING_CHARS)


def context_chars(abilities: Abilities) -> int:
    return max(abilities.context - abilities.max_tokens, abilities.context // 4) * CHARS_PER_TOKEN
