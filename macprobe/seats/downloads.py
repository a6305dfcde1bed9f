"""The cache of models. Each is fetched once, by one process, and appears whole or not at all."""

import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from macprobe.errors import SeatFailed
from macprobe.records.events import OnProgress
from macprobe.store.places import cache_home


def models_folder() -> Path:
    return cache_home() / "models"


def fetch_once(
    name: str, path: Path, build: Callable[[Path], Path], progress: OnProgress, needs: str = "", wait: float = -1
) -> Path:
    """`build` makes the file or folder in an empty folder. `wait` limits the seconds spent behind another process."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with _locked(name, path, progress, wait):
                if not path.exists():
                    _build_aside(path, build)
    except TimeoutError:
        raise SeatFailed(f"Another macprobe is still downloading {name}.") from None
    except OSError as error:
        raise SeatFailed(
            f"Could not store {name} in {path.parent}: {error.strerror or error}. "
            f"{needs}Make room, or point XDG_CACHE_HOME at another folder."
        ) from error
    return path


def _locked(name: str, path: Path, progress: OnProgress, wait: float) -> AbstractContextManager[object]:
    from filelock import FileLock

    lock = FileLock(path.with_suffix(".lock"))
    try:
        return lock.acquire(timeout=0)
    except TimeoutError:
        progress(f"Waiting for another macprobe to fetch {name}", 0, 0)
        return lock.acquire(timeout=wait)


def _build_aside(path: Path, build: Callable[[Path], Path]) -> None:
    # The name is fixed, so that what a killed run left is cleared by the next.
    scratch = path.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        built = build(scratch)
        for file in filter(Path.is_file, (built, *built.rglob("*"))):
            with file.open("r+b") as opened:
                os.fsync(opened.fileno())
        built.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
