"""Runs a shell command that a model wrote."""

import asyncio
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.sandbox.compilers import OFFLINE
from macprobe.sandbox.limits import MB, CheckLimits, crowding, disk_use, filling
from macprobe.sandbox.process import Excerpt, drain, tethered
from macprobe.sandbox.python_project import own_code_first
from macprobe.sandbox.system import NoSandbox, sandbox_problem, walls
from macprobe.sandbox.toolchain import tools_in
from macprobe.sandbox.views import CheckView

MAX_COMMAND_BYTES = 100_000
USUAL_PROGRAMS = ("python", "python3", "pytest", "node", "npm", "go", "cargo", "java", "ruby", "cc", "make")


@dataclass(frozen=True)
class CheckResult:
    status: int | None
    """None if it was stopped."""
    output: str
    """Both streams as they came, control characters included. Past the limit, the head and the tail."""
    seconds: float
    stopped: str | None
    """The limit that it passed, as a clause: "it ran for more than 120 s"."""
    cut: bool = False
    """The middle of the output was left out."""


async def run_check(
    command: str,
    tree: Path,
    *,
    read_only: Sequence[Path] = (),
    limits: CheckLimits = CheckLimits(),  # noqa: B008
    stand_in_for: Path | None = None,
    tree_bytes: int | None = None,
) -> CheckResult:
    """Run in the throwaway folder `tree`, which is also found where the checkout `stand_in_for` was."""
    if problem := await asyncio.to_thread(sandbox_problem):
        raise NoSandbox(problem)
    tree, checkout = tree.resolve(), stand_in_for.resolve() if stand_in_for else None
    _refuse_unfit(command, tree, checkout)
    with tempfile.TemporaryDirectory(prefix="macprobe-check-", ignore_cleanup_errors=True) as name:
        view = CheckView(tree, Path(name).resolve(), tools_in(read_only, checkout), checkout)
        (view.scratch / "tmp").mkdir()
        return await _run(command, view, limits, tree_bytes or await asyncio.to_thread(disk_use, [tree]))


def _refuse_unfit(command: str, tree: Path, checkout: Path | None) -> None:
    if "\0" in command or len(command.encode(errors="replace")) > MAX_COMMAND_BYTES:
        raise BadInput(f"A check's command is text of at most {MAX_COMMAND_BYTES:,} bytes, without NUL.")
    if not tree.is_dir() or any(kept.is_relative_to(tree) for kept in (Path.home().resolve(), checkout) if kept):
        raise BadInput(f"{tree} is no throwaway folder. Run a check in an export of the evidence.")


async def _run(command: str, view: CheckView, limits: CheckLimits, tree_bytes: int) -> CheckResult:
    words = [*walls.for_check(view, limits), "/bin/sh", "-c", command.encode(errors="replace").decode()]
    output, written = Excerpt(limits.output_bytes), (view.tree, view.scratch)
    started = time.monotonic()
    launch = tethered(words, cwd=view.tree, env=_environment(view), scratch=view.scratch, stderr=subprocess.STDOUT)
    async with launch as process:
        stopped = await _first(
            asyncio.create_task(drain(process.stdout, output.add)),
            asyncio.create_task(asyncio.sleep(limits.seconds, f"it ran for more than {limits.seconds:g} s")),
            asyncio.create_task(crowding(process.pid, limits)),
            asyncio.create_task(filling(written, tree_bytes, limits)),
        )
    if process.returncode == 128 + signal.SIGXFSZ:
        stopped = f"it wrote a file of more than {limits.file_bytes / MB:g} MB"
    status, seconds = None if stopped else process.returncode, time.monotonic() - started
    return CheckResult(status, output.text, seconds, stopped, bool(output.left_out))


async def _first(*tasks: asyncio.Task[str] | asyncio.Task[None]) -> str | None:
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def _environment(view: CheckView) -> dict[str, str]:
    own = walls.check_environment(view)
    tree, home = Path(own["PWD"]), Path(own["HOME"])
    return {
        "PATH": view.tools.path,
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "NO_COLOR": "1",
        "CI": "1",
        "GOCACHE": str(tree / ".go-build"),  # so that a later command in the same copy need not compile again
        **OFFLINE,
        **view.tools.variables,
        **own_code_first(view.tree, tree, view.scratch / "tmp/.python", home / ".python"),
        **own,
    }


def programs(read_only: Sequence[Path], checkout: Path) -> list[str]:
    """Those of the usual interpreters and runners that a check would find."""
    path = tools_in(read_only, checkout).path
    return [name for name in USUAL_PROGRAMS if shutil.which(name, path=path)]
