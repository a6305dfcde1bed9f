"""Running a model's command on a throwaway copy of the freeze. Nothing runs outside the sandbox."""

import asyncio
import json
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BadInput
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.runnable import export_runnable
from macprobe.evidence.secrets import redact
from macprobe.records.base import digest
from macprobe.records.map.appendix import CheckRun
from macprobe.records.settings import Settings
from macprobe.records.text import plain
from macprobe.sandbox import CheckLimits, NoSandbox, programs, run_check, sandbox_problem, toolchains
from macprobe.sandbox.limits import disk_use
from macprobe.sandbox.system import walls
from macprobe.store.files import write_json
from macprobe.store.places import under

_USUAL = CheckLimits()


@dataclass(frozen=True)
class Bench:
    """Results are kept under `user`: a resumed conversation sees what it saw, and no user sees another's."""

    run: Run
    evidence: FrozenEvidence
    user: str

    async def problem(self) -> str | None:
        if not self.run.workspace.settings(self.run.dive).live_checks:
            return "live_checks is off"
        return await asyncio.to_thread(sandbox_problem)

    async def check(self, command: str) -> CheckRun:
        kept = self.run.dive.raw / "checks" / f"{digest([self.user, command])[:20]}.json"
        if kept.exists():
            return CheckRun.model_validate(json.loads(kept.read_bytes()))
        ran = await self.afresh(command)
        if ran.started:
            write_json(kept, ran.model_dump())
        return ran

    async def afresh(self, command: str) -> CheckRun:
        try:
            if not (problem := await self.problem()):
                async with self.copy() as tree:
                    copies = self.evidence.copies
                    copies.size = copies.size or await asyncio.to_thread(disk_use, [tree])
                    return await self.run_in(tree, command, size=copies.size)
        except (NoSandbox, BadInput, OSError) as error:
            problem = str(error)
        return CheckRun(
            command=command, status=None, output="", started=False, problem=f"not run: {problem}", obstacle=problem
        )

    def copy(self) -> AbstractAsyncContextManager[Path]:
        return self.evidence.copies.lend(partial(export_runnable, self.evidence), again=walls.ENDS_EVERY_PROCESS)

    async def run_in(self, tree: Path, command: str, limits: CheckLimits = _USUAL, size: int | None = None) -> CheckRun:
        read_only = await asyncio.to_thread(self._read_only)
        result = await run_check(
            command, tree, read_only=read_only, limits=limits, stand_in_for=self._checkout, tree_bytes=size
        )
        stopped = f"stopped: {result.stopped}" if result.stopped else ""
        output = redact(plain(result.output))
        return CheckRun(command=command, status=result.status, output=output, problem=stopped, cut=result.cut)

    def programs(self) -> list[str]:
        try:
            return programs(self._read_only(), self._checkout)
        except BadInput:  # a bad `check_folders`, which each command will name
            return []

    @property
    def _checkout(self) -> Path:
        root, commit = self.run.workspace.root, self.evidence.freeze.commit
        return under(root, commit.folder).resolve() if commit else root

    def _read_only(self) -> list[Path]:
        return shown_to_checks(self.run.workspace.root, self._checkout, self.run.workspace.settings(self.run.dive))


def shown_to_checks(root: Path, checkout: Path, settings: Settings) -> list[Path]:
    return [*toolchains(checkout), *(under(root, name) for name in settings.check_folders)]
