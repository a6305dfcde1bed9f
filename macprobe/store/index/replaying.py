"""Replaying many dives for the index, on every core."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from macprobe.store.index.entries import IndexEntry, entry_of

_WORTH_A_PROCESS = 50
"""Dives. Fewer are replayed in the time that a process takes to start."""
_MOST_PROCESSES = 8


def entries_of(folders: Sequence[Path]) -> Iterable[IndexEntry | None]:
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES, len(folders) // _WORTH_A_PROCESS)
    if processes < 2:
        return map(entry_of, folders)
    from concurrent.futures import ThreadPoolExecutor

    size = -(-len(folders) // processes)
    with ThreadPoolExecutor(processes) as pool:
        shares = pool.map(_in_a_process, (folders[start : start + size] for start in range(0, len(folders), size)))
        return chain.from_iterable(shares)


def _in_a_process(folders: Sequence[Path]) -> Iterable[IndexEntry | None]:
    """Not through multiprocessing, which would run a user's script again. If it fails, this process shows why."""
    command = [sys.executable, "-P", "-m", __name__]
    ran = subprocess.run(command, input=pickle.dumps(folders), capture_output=True, check=False)
    return map(entry_of, folders) if ran.returncode else list(pickle.loads(ran.stdout))


if __name__ == "__main__":
    gc.set_threshold(50_000, 20)
    pickle.dump(list(map(entry_of, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
