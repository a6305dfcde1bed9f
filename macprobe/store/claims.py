"""Which process is doing which of a dive's jobs. A claim is a lock, so it ends with its process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from macprobe.records.base import digest
from macprobe.store.files import needing_room

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LABEL = ".job"


class Claims:
    """Beside each held lock is a label that names its job. Only labelled locks are tried, so looking is cheap."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: set[Path] = set()

    @contextmanager
    def holding(self, job: str) -> Iterator[bool]:
        """Gives False if the job is claimed already."""
        label = self._folder / f"{digest(job)[:16]}{_LABEL}"
        with ExitStack() as held:
            with self._turn():
                if free := _took(label, held):
                    self._own.add(label)
                    held.callback(self._own.discard, label)
                    held.callback(label.unlink, missing_ok=True)
                    with needing_room(label):
                        label.write_text(job, "utf-8")
            yield free

    def of_others(self) -> list[str]:
        if not (labels := set(self._folder.glob(f"*{_LABEL}")) - self._own):
            return []
        with self._turn():
            return sorted(filter(None, map(_live_job, labels)))

    def _turn(self) -> "BaseFileLock":
        """Looking at a lock takes it for a moment, and that must not turn away a real claim."""
        return file_lock(self._folder / "claims.lock")


def file_lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and reading a dive takes no lock

    return FileLock(path)


def _took(label: Path, held: ExitStack) -> bool:
    try:
        held.enter_context(file_lock(label.with_suffix(".lock")).acquire(blocking=False))
    except TimeoutError:
        return False
    return True


def _live_job(label: Path) -> str | None:
    with ExitStack() as held:
        if _took(label, held):  # its process was killed
            label.unlink(missing_ok=True)
        try:
            return label.read_text("utf-8", "replace")
        except FileNotFoundError:
            return None
