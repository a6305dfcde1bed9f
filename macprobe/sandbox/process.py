"""A program that cannot outlive its caller, and whose output cannot fill memory."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

from macprobe.sandbox import lifeline


class Excerpt:
    """The head and the tail of a stream."""

    def __init__(self, limit: int) -> None:
        self.size = 0
        self._half = max(1, limit // 2)
        self._head, self._tail = bytearray(), bytearray()

    def add(self, data: bytes) -> None:
        room = self._half - len(self._head)
        self.size += len(data)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[: -self._half]

    @property
    def left_out(self) -> int:
        return self.size - len(self._head) - len(self._tail)

    @property
    def text(self) -> str:
        gap = f"\n[{self.left_out:,} bytes left out]\n".encode() if self.left_out else b""
        return (self._head + gap + self._tail).decode(errors="replace")


@contextlib.asynccontextmanager
async def tethered(
    command: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    scratch: Path,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stderr: int = subprocess.PIPE,
) -> AsyncIterator[asyncio.subprocess.Process]:
    """Once the block is left, however that happens, the program and all its children are gone."""
    reading, writing = os.pipe()
    with open(reading, "rb"), open(writing, "wb", buffering=0) as line:  # noqa: PTH123
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", "-S", lifeline.__file__, str(reading), str(scratch), *command),
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            pass_fds=[reading],
            start_new_session=True,
        )
        try:
            yield process
        finally:
            line.write(b".")
            await process.communicate()


async def drain(stream: asyncio.StreamReader | None, into: Callable[[bytes], None]) -> None:
    while stream and (data := await stream.read(1 << 16)):
        into(data)
