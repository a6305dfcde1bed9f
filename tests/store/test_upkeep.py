"""When the thread writes views. Its clock is ours, so nothing here is timed."""

import threading
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import SimpleNamespace

import pytest


def first_writing(held_at):
    """The time at which the views of an entry at 0 are written."""
    module = module_from_spec(find_spec("macprobe.store.upkeep"))  # a copy, as another test's thread may still run
    module.__spec__.loader.exec_module(module)
    upkeep, written, coming = module.upkeep, [], list(held_at)
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now, thread_time=lambda: 0)

    def sleep(seconds):
        until = clock.now + seconds
        while coming and coming[0] <= until:
            clock.now = coming.pop(0)
            upkeep.hold()
        clock.now = until

    def write(_):
        written.append(clock.now)
        return []

    module.time, clock.sleep, upkeep.writer = clock, sleep, write
    others = set(threading.enumerate())
    upkeep.fell_behind(Path("dive"))
    for thread in set(threading.enumerate()) - others:
        thread.join()
    return written[0]


@pytest.mark.parametrize(("keys", "expected"), [(0, 0.3), (10, 5.5), (1_000, 30.3)])
def test_views_wait_for_a_run_of_keys_to_end_but_not_for_ever(keys, expected):
    half_a_second_apart = [number / 2 for number in range(keys)]

    assert first_writing(half_a_second_apart) == pytest.approx(expected)
