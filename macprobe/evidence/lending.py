"""The trees that checks run in. One that is handed back is restored for the next, which is quicker than a new one."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from macprobe.evidence.pristine import Export, PristineTree


class _Copy(NamedTuple):
    home: tempfile.TemporaryDirectory[str]
    tree: PristineTree


class Copies:
    def __init__(self) -> None:
        self._idle: list[_Copy] = []
        self.size: int | None = None
        """What each takes up on disk while pristine, once a borrower has measured one."""

    @asynccontextmanager
    async def lend(self, export: Export, *, again: bool) -> AsyncIterator[Path]:
        """A pristine tree that nobody else holds. Say `again` only if no process can be left in it."""
        idle = self._idle
        preparing = asyncio.ensure_future(asyncio.to_thread(_prepare, idle.pop() if idle else None, export))
        reusable = False
        try:
            yield (await asyncio.shield(preparing)).tree.path
            reusable = again
        finally:  # a thread cannot be cancelled, and would write on into a folder that is being removed
            await asyncio.wait([preparing])
            if reusable and self._idle is idle:
                idle.append(preparing.result())
            elif not preparing.exception():
                preparing.result().home.cleanup()

    def close(self) -> None:
        """Those that are lent now are removed as they come back."""
        idle, self._idle = self._idle, []
        for copy in idle:
            copy.home.cleanup()


def _prepare(used: _Copy | None, export: Export) -> _Copy:
    if used:
        with suppress(OSError, RecursionError):  # the check left something that cannot be read, moved or removed
            used.tree.restore()
            return used
        with suppress(RecursionError):
            used.home.cleanup()
    home = tempfile.TemporaryDirectory(prefix="macprobe-check-", ignore_cleanup_errors=True)
    try:
        return _Copy(home, PristineTree(Path(home.name), export))
    except BaseException:
        home.cleanup()
        raise
