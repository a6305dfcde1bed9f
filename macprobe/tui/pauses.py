"""Keeping Python's own pauses too short to feel."""

import gc
import sys
from collections.abc import Iterable, Sequence

from textual.strip import Strip

_THREADS_TURN_SECONDS = 0.001
"""After each system call, the screen waits this long for a busy thread. Python's own 5 ms add up to a stall."""
_COLLECT_AFTER = 2_000, 4, 100
"""New objects are looked at in small lots. A look at all of them takes 50 ms, and seldom finds anything."""
_divide = Strip.divide


def shorten_pauses() -> None:
    """Call once everything is loaded: modules are never garbage, and need no looking at."""
    gc.freeze()
    gc.set_threshold(*_COLLECT_AFTER)
    sys.setswitchinterval(_THREADS_TURN_SECONDS)
    Strip.divide = _divide_without_a_cycle  # type: ignore[method-assign]


def _divide_without_a_cycle(self: Strip, cuts: Iterable[int]) -> Sequence[Strip]:
    """Textual keeps a line that needs no cutting in its own cache, so each that it paints is left to the collector."""
    inside = [cut for cut in cuts if cut <= self.cell_length]
    return [self] if inside == [self.cell_length] else _divide(self, inside)
