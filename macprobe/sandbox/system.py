"""This system's sandbox, and whether it works here."""

import functools
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from macprobe.errors import MacprobeError
from macprobe.records.text import clip, plain
from macprobe.sandbox.limits import CheckLimits
from macprobe.sandbox.views import SYSTEM_PATH, CheckView, Tools

if sys.platform == "darwin":
    from macprobe.sandbox import seatbelt as walls
else:
    from macprobe.sandbox import bubblewrap as walls

__all__ = ["SYSTEM_PATH", "NoSandbox", "sandbox_problem", "walls"]


class NoSandbox(MacprobeError):
    """A check was not run, because nothing here can confine it."""


@functools.cache
def sandbox_problem() -> str | None:
    """Why no sandbox starts here, with the remedy. Found out by starting one."""
    if not shutil.which(walls.PROGRAM):
        return f"There is no sandbox: {walls.PROGRAM} was not found. {walls.INSTALL}"
    try:
        _start_one()
    except subprocess.CalledProcessError as error:
        words = clip(plain(error.stderr.decode(errors="replace")), 300) or f"status {error.returncode}"
        return f"The sandbox does not start ({words}). {walls.MEND}"
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"The sandbox does not start ({type(error).__name__}). {walls.MEND}"
    return None


def _start_one() -> None:
    with tempfile.TemporaryDirectory(prefix="macprobe-check-") as name:
        scratch = Path(name).resolve()
        (scratch / "tmp").mkdir()
        command = [*walls.for_check(CheckView(scratch, scratch, Tools(), None), CheckLimits()), "/bin/sh", "-c", ":"]
        subprocess.run(command, cwd=scratch, env={"PATH": SYSTEM_PATH}, capture_output=True, check=True, timeout=20)
