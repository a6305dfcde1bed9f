"""Timing a piece of work, for the debug log."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def timed(log: logging.Logger, work: str) -> Iterator[list[str]]:
    """Add to the list what the last line should say. An error's words are left out, as they may quote a prompt."""
    log.info("%s: started", work)
    began, outcome = time.monotonic(), ["done"]
    try:
        yield outcome
    except BaseException as error:
        outcome[0] = type(error).__name__
        raise
    finally:
        log.info("%s: %s, %.2f s", work, ", ".join(outcome), time.monotonic() - began)
