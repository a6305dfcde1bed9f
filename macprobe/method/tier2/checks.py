"""Running a model's command on a throwaway copy of the freeze. Nothing runs outside the sandbox."""

import asyncio
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BadInput
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.runnable import export_runnable
from macprobe.evidence.secrets import redact
from macprobe.records.base import digest
from macprobe.records.map.appendix import CheckRun
from macprobe.records.text import plain
from macprobe.sandbox import NoSandbox, run_check, sandbox_problem, toolchains
from macprobe.store.files import write_json
from macprobe.store.places import under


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
                return await self._in_a_sandbox(command)
        except (NoSandbox, BadInput, OSError) as error:
            problem = str(error)
        return CheckRun(
            command=command, status=None, output="", started=False, problem=f"not run: {problem}", obstacle=problem
        )

    async def _in_a_sandbox(self, command: str) -> CheckRun:
        root, commit = self.run.workspace.root, self.evidence.freeze.commit
        checkout = under(root, commit.folder).resolve() if commit else root
        more = [under(root, name) for name in self.run.workspace.settings(self.run.dive).check_folders]
        with tempfile.TemporaryDirectory(prefix="macprobe-check-") as folder:
            tree = Path(folder, "tree")
            await asyncio.to_thread(export_runnable, self.evidence, tree)
            result = await run_check(command, tree, read_only=[*toolchains(checkout), *more], stand_in_for=checkout)
        stopped = f"stopped: {result.stopped}" if result.stopped else ""
        return CheckRun(command=command, status=result.status, output=redact(plain(result.output)), problem=stopped)
