"""What the operator types for a seat to read."""

from macprobe.errors import BadInput
from macprobe.evidence.secrets import redact

MAX_CHARS = 4_000


def for_a_seat(words: str, called: str) -> str:
    if len(words) > MAX_CHARS:
        raise BadInput(f"The {called} has {len(words):,} characters, and the most is {MAX_CHARS:,}.")
    return redact(words.strip()) if words else ""
