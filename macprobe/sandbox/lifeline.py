"""Runs a command, and ends all that it started when it exits, when told to, or when macprobe is gone.

    python lifeline.py PIPE SCRATCH COMMAND...

A byte on the pipe means stop. The pipe's end means that macprobe died, so its scratch folder is removed too.
This runs as a script with the standard library alone.
"""

import contextlib
import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
CANNOT_START = 127


def processes() -> Iterator[tuple[int, int, int]]:
    """The id, the parent's id and the resident bytes of every process."""
    if sys.platform == "darwin":
        for line in subprocess.check_output(["/bin/ps", "-A", "-o", "pid=,ppid=,rss="]).splitlines():
            pid, parent, kilobytes = map(int, line.split())
            yield pid, parent, kilobytes * 1024
    else:
        for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
            with contextlib.suppress(OSError, IndexError):
                fields = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()
                yield int(name), int(fields[1]), int(fields[21]) * os.sysconf("SC_PAGE_SIZE")


def descendants(ancestor: int) -> dict[int, int]:
    """Resident bytes by process id."""
    children: dict[int, dict[int, int]] = {}
    for pid, parent, resident in processes():
        children.setdefault(parent, {})[pid] = resident
    found: dict[int, int] = {}
    waiting = [ancestor]
    while waiting:
        generation = children.pop(waiting.pop(), {})
        found |= generation
        waiting += generation
    return found


def _end_everything(group: int) -> None:
    # Each death may hand this process more orphans, so look again until it has no child.
    with contextlib.suppress(ChildProcessError):
        for pid in [*descendants(os.getpid()), -group]:
            _kill(pid)
        while True:
            os.wait()
            for pid in descendants(os.getpid()):
                _kill(pid)


def _kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGKILL)


def _supervise(pipe: int, scratch: str, command: list[str]) -> int:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        child = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return CANNOT_START
    while child.poll() is None and not select.select([pipe], [], [], 0.005)[0]:
        pass
    status = -signal.SIGKILL if child.returncode is None else child.returncode
    _end_everything(child.pid)
    if select.select([pipe], [], [], 0)[0] and not os.read(pipe, 1):
        shutil.rmtree(scratch, ignore_errors=True)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(_supervise(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
