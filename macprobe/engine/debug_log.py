"""Where a front end sends the debug log. Nothing here runs for a script, whose handlers are its own."""

import logging
import platform
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from macprobe.store.places import state_home

MAX_BYTES = 1_000_000
"""Of the file, and of the one older file that is kept."""
_PACKAGES = ("macprobe", "litellm", "pydantic", "textual")
_FORMAT = logging.Formatter("%(asctime)s %(process)d %(message)s")
_log = logging.getLogger("macprobe")


def log_file() -> Path:
    return state_home() / "debug.log"


class _File(logging.Handler):
    """Opened for each line, since processes share it and any of them may roll it over."""

    def emit(self, record: logging.LogRecord) -> None:
        path = log_file()
        with suppress(OSError):  # No work should fail for want of a log.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            if path.stat().st_size >= MAX_BYTES:
                path.replace(f"{path}.1")
                path.touch(0o600)
            with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{_FORMAT.format(record)}\n")


class _Stderr(logging.Handler):
    """Looks the stream up for each line, so that the progress display can keep the lines above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            sys.stderr.write(f"{_FORMAT.format(record)}\n")


@contextmanager
def recording(command: str, *, on_stderr: bool) -> Iterator[None]:
    handlers, level = [_File(), *[_Stderr()] * on_stderr], _log.level
    _log.setLevel(logging.DEBUG)
    for handler in handlers:
        _log.addHandler(handler)
    _log.info("%s (%s, release %s)", command, versions(), platform.release())
    try:
        yield
    except SystemExit as leaving:
        _log.info("%s, exit status %s", type(leaving.__context__ or leaving).__name__, leaving.code)
        raise
    finally:
        for handler in handlers:
            _log.removeHandler(handler)
        _log.setLevel(level)


@cache
def versions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    return f"{packages}, Python {platform.python_version()}, {platform.system()} {platform.machine()}"


def leave_stderr() -> None:
    """For the console, which draws there."""
    for handler in [each for each in _log.handlers if isinstance(each, _Stderr)]:
        _log.removeHandler(handler)


def record_crash(error: BaseException) -> None:
    """Log where it happened, and name the log on the error. Its words are left out, as they may quote evidence."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.info("crashed with %s\n%s", type(error).__name__, frames.rstrip())
    error.add_note(f"To report this, attach the debug log: {log_file()}")
