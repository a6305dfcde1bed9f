"""Starting the worker. This imports next to nothing, so that a command can do it before all else."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from macprobe.environment import BASICS, PYTHON, variables
from macprobe.seats.network import network_environment

_started_early: list[subprocess.Popen[bytes]] = []


@contextmanager
def head_start() -> Iterator[None]:
    """Let litellm load while this process does. The worker ends with the block, unless a gateway has taken it."""
    _started_early.append(_spawn())
    try:
        yield
    finally:
        while _started_early:
            with _started_early.pop() as unwanted:
                unwanted.kill()


def take_worker() -> subprocess.Popen[bytes]:
    return _started_early.pop() if _started_early else _spawn()


def worker_environment() -> dict[str, str]:
    """No key, nor any of the dozens of variables by which litellm changes where a call goes. See `Route.variables`."""
    inherited = variables(BASICS, PYTHON) | network_environment()
    return inherited | {
        # Without these, litellm fetches price lists and tokenizers and loads the nearest .env file.
        "LITELLM_OFFLINE_MODE": "true",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "LITELLM_MODE": "PRODUCTION",
        "PYDANTIC_DISABLE_PLUGINS": "1",  # It would search every package for them.
    }


def _spawn() -> subprocess.Popen[bytes]:
    # -P and the root folder keep a reviewed repository's modules out; its own session keeps Ctrl-C out.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "macprobe.seats.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=Path(sys.executable).anchor,
        env=worker_environment(),
        start_new_session=True,
    )
