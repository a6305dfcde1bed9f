"""Keeping the garbage collector's pauses too short to feel.

Each line that Textual paints is a reference cycle. Left to pile up while seats stream, they take 150 ms to collect.
"""

import gc
import time

SWEEP_SECONDS = 0.3


def settle() -> None:
    """Call once everything is loaded: modules are never garbage, and need no looking at."""
    gc.freeze()


class Sweeper:
    """Collects a little and often. What was there before the first sweep is never looked at again."""

    def __init__(self) -> None:
        self._swept_at: float | None = None

    @property
    def is_due(self) -> bool:
        return self._swept_at is None or time.monotonic() - self._swept_at >= SWEEP_SECONDS

    def sweep(self) -> None:
        if self._swept_at is None:
            gc.freeze()
        gc.collect()
        self._swept_at = time.monotonic()
