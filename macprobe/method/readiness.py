"""Whether the project's own tests could run in the sandbox, found out without running them."""

import asyncio
import re
import shlex
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.repository import Repository
from macprobe.evidence.runnable import export_runnable
from macprobe.evidence.secrets import redact
from macprobe.method.freeze import freeze_files
from macprobe.method.tier2.checks import shown_to_checks
from macprobe.records.brief import Brief
from macprobe.records.settings import Settings
from macprobe.records.text import clip, plain
from macprobe.sandbox import CheckLimits, CheckResult, run_check
from macprobe.sandbox.runners import Runner, runners_in

LIMITS = CheckLimits(seconds=20)
_NAMES_A_CAUSE = re.compile(r"^(E  |error\b|\w+Error\b)")


class Readiness(NamedTuple):
    starts: bool
    finding: str


async def try_runners(root: Path, settings: Settings) -> list[Readiness]:
    """In the same kind of copy that seats get."""
    if Repository(root).problem() or not runners_in(root):
        return []
    read_only, tried = await asyncio.to_thread(shown_to_checks, root, root, settings), []
    with tempfile.TemporaryDirectory(prefix="macprobe-check-", ignore_cleanup_errors=True) as scratch:
        tree = await asyncio.to_thread(_copy, root, Path(scratch))
        for runner, folder in runners_in(tree):
            probe = f"cd {shlex.quote(f'./{folder}')} && {runner.probe}"
            result = await run_check(probe, tree, read_only=read_only, limits=LIMITS, stand_in_for=root)
            tried.append(_readiness(runner, folder, result))
    return tried


def _copy(root: Path, scratch: Path) -> Path:
    freeze = freeze_files(root, Brief(title="", question="", anti_brief=()), scratch / "raw")
    with closing(FrozenEvidence(freeze, scratch / "raw", root)) as evidence:
        export_runnable(evidence, scratch / "tree")
    return scratch / "tree"


def _readiness(runner: Runner, folder: Path, result: CheckResult) -> Readiness:
    name = runner.name + f" in {folder}" * bool(folder.parts)
    if result.status == 0:
        return Readiness(True, f"{name} {runner.shown} in the sandbox.")
    if result.stopped:
        return Readiness(False, f"{name} may work, but the trial was stopped: {result.stopped}.")
    lines = [line.strip() for line in redact(plain(result.output)).splitlines() if line.strip()]
    last = lines[-1] if lines else f"exit {result.status}"
    cause = next(filter(_NAMES_A_CAUSE.match, lines), last).removeprefix("E  ").strip()
    return Readiness(False, f"{name} cannot run in the sandbox ({clip(cause, 200)}). {runner.remedy}")
