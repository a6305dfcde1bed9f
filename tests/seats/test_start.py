"""The worker's quick start changes no answer."""

import subprocess
import sys

from macprobe.seats import spawning

# In a process of its own, since it needs a litellm that has yet to load.
EARLY_AND_LATE = """
import asyncio, io, sys
from macprobe.seats import worker
from macprobe.seats.facts import facts_of, has_dated_prices

async def compare():
    loading = asyncio.create_task(worker._Desk(io.BytesIO()).load())
    known = await worker._early_map()
    models = known.keys() - {"sample_spec"}
    early = {model: facts_of(model, known) for model in models if not has_dated_prices(model, known)}
    await loading
    assert len(early) > 1_000
    assert [model for model in early if early[model] != worker.facts(model)] == []
    assert "litellm.litellm_core_utils.default_encoding" not in sys.modules

asyncio.run(compare())
"""


def test_early_facts_are_those_after_a_call_and_no_tokenizer_is_loaded():
    done = subprocess.run(
        [sys.executable, "-c", EARLY_AND_LATE], env=spawning.worker_environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_a_worker_started_early_is_taken_once_or_else_ended():
    with spawning.head_start():
        (unwanted,) = spawning._started_early
    assert unwanted.returncode is not None
    with spawning.head_start():
        (started,) = spawning._started_early
        taken = spawning.take_worker()
    with taken:
        assert taken is started
        assert taken.poll() is None
        taken.kill()
