"""What a check may use, and the watch on the totals that the kernel limits only for each process."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from macprobe.sandbox.lifeline import descendants

MB = 1 << 20
WATCH_SECONDS = 0.1
# So that a million empty files count for something.
SMALLEST_FILE = 4096


@dataclass(frozen=True)
class CheckLimits:
    seconds: float = 120
    memory_bytes: int = 2048 * MB
    processes: int = 256
    file_bytes: int = 256 * MB
    disk_bytes: int = 1024 * MB
    """Growth of the tree and the temporary folder together."""
    output_bytes: int = 32_000


async def crowding(pid: int, limits: CheckLimits) -> str:
    """Returns when the processes under `pid` are too many or too large."""
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        family = await asyncio.to_thread(descendants, pid)
        if len(family) > limits.processes:
            return f"it started more than {limits.processes} processes"
        if sum(family.values()) > limits.memory_bytes:
            return f"it used more than {limits.memory_bytes / MB:g} MB of memory"


async def filling(folders: Sequence[Path], before: int, limits: CheckLimits) -> str:
    """Returns when the folders have grown too much."""
    while True:
        await asyncio.sleep(WATCH_SECONDS * 2)
        if await asyncio.to_thread(disk_use, folders) - before > limits.disk_bytes:
            return f"it wrote more than {limits.disk_bytes / MB:g} MB to disk"


def disk_use(folders: Sequence[Path]) -> int:
    total, waiting = 0, [str(folder) for folder in folders]
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                total += max(SMALLEST_FILE, entry.stat(follow_symlinks=False).st_blocks * 512)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total
