"""Keeping the views in step with the journal.

A dive reports each new entry here. A thread writes its views a moment later, so that a run of entries costs one
writing and nobody waits for it. `catch_up` finishes the job before a verb or the console ends.
"""

import atexit
import threading
import time
from collections.abc import Callable
from pathlib import Path

from macprobe.errors import MacprobeError

_PAUSE_SECONDS = 0.3
_REST = 10
"""The thread rests this many times as long as it worked, so a long dive is written less often."""
_HOLD_SECONDS, _LONGEST_HOLD_SECONDS = 1, 30


class _Upkeep:
    def __init__(self) -> None:
        self.writer: Callable[[Path], list[str]] = lambda _: []
        """Writes a dive's views, and returns notes for the operator. The engine supplies it."""
        self._behind: set[Path] = set()
        self._pulled: set[Path] = set()
        self._notes: list[str] = []
        self._failed: dict[Path, Exception] = {}
        self._listing, self._writing = threading.Lock(), threading.Lock()
        self._running = False
        self._held_until = 0.0

    def fell_behind(self, folder: Path, *, pulled: bool = False) -> None:
        with self._listing:
            if pulled:
                self._pulled.add(folder)
            self._behind.add(folder)
            if not self._running:
                self._running = True
                threading.Thread(target=self._follow, name="views", daemon=True).start()

    def hold(self) -> None:
        self._held_until = time.monotonic() + _HOLD_SECONDS

    def catch_up(self) -> None:
        with self._writing:
            with self._listing:
                folders, self._behind = self._behind, set()
            for folder in sorted(folders):
                self.write(folder)

    def write(self, folder: Path) -> None:
        """A dive whose views cannot be written stays flagged on disk, and is tried again when it is next opened."""
        try:
            self._notes.extend(self.writer(folder))
            self._failed.pop(folder, None)
            if folder in self._pulled:
                self._pulled.discard(folder)
                self._notes += _to_commit(folder)
        except (MacprobeError, OSError) as error:
            self._failed[folder] = error

    def finish(self) -> None:
        """Catch up. A full disk is an error, since the operator must make room."""
        from macprobe.store.files import DiskFull

        self.catch_up()
        for folder, error in list(self._failed.items()):
            if isinstance(error, DiskFull):
                raise self._failed.pop(folder)

    def notes(self) -> list[str]:
        """News for the operator: edits that were set aside, and views that a pull outdated or that were not written."""
        failed = [self._failed.popitem() for _ in range(len(self._failed))]
        stale = [f"The Markdown views of {folder.name} are out of date. {error}" for folder, error in failed]
        return [*(self._notes.pop(0) for _ in range(len(self._notes))), *stale]

    def _follow(self) -> None:
        pause = _PAUSE_SECONDS
        while self._has_work():
            time.sleep(pause)
            self._wait_while_held()
            began = time.thread_time()
            self.catch_up()
            pause = max(_PAUSE_SECONDS, _REST * (time.thread_time() - began))

    def _wait_while_held(self) -> None:
        latest = time.monotonic() + _LONGEST_HOLD_SECONDS
        while (left := min(self._held_until, latest) - time.monotonic()) > 0:
            time.sleep(left)

    def _has_work(self) -> bool:
        with self._listing:
            self._running = bool(self._behind)
            return self._running


def _to_commit(folder: Path) -> list[str]:
    """Views that git does not have are nothing to tell of."""
    from macprobe.store.committed import at_head

    if at_head(folder / "README.md") is None:
        return []
    return [f"The generated files of {folder.name} were behind, and are now up to date. Commit them."]


upkeep = _Upkeep()
atexit.register(upkeep.catch_up)
