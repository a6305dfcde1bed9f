"""One conversation's commands. They run in its own copies of the head and the base, each made on first use."""

import json
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import BadInput
from macprobe.method.tier2.checks import Bench
from macprobe.records.base import Record, digest
from macprobe.records.map.appendix import CheckRun
from macprobe.sandbox import CheckLimits, NoSandbox
from macprobe.store.files import write_json

MAX_COMMANDS = 20
MAX_SECONDS = 360
"""Of all a conversation's commands together."""
LIMITS = CheckLimits(output_bytes=8_000)


class _Step(Record):
    at_base: bool
    ran: CheckRun
    seconds: float


@dataclass
class Shell:
    """A result is kept under `user` and every command before it, so a resumed conversation sees what it saw."""

    run: Run
    user: str
    closing: AsyncExitStack
    _steps: list[_Step] = field(default_factory=list)
    _copies: dict[bool, Path] = field(default_factory=dict)

    async def execute(self, command: str, *, at_base: bool = False) -> CheckRun:
        if len(self._steps) >= MAX_COMMANDS or self._seconds_left <= 0:
            raise BadInput(f"your {MAX_COMMANDS} commands or {MAX_SECONDS} s are used up; answer from what you have")
        history = [(step.at_base, step.ran.command) for step in self._steps]
        kept = self.run.dive.raw / "checks" / f"{digest([self.user, history, at_base, command])[:20]}.json"
        if not kept.exists():
            try:
                write_json(kept, (await self._afresh(command, at_base)).model_dump())
            except (NoSandbox, OSError) as error:
                raise BadInput(f"it was not run: {error}") from None
        else:  # a copy that is already made has not seen this command
            self._copies.pop(at_base, None)
        self._steps.append(_Step.model_validate(json.loads(kept.read_bytes())))
        return self._steps[-1].ran

    @property
    def _seconds_left(self) -> int:
        return MAX_SECONDS - round(sum(step.seconds for step in self._steps))

    async def _afresh(self, command: str, at_base: bool) -> _Step:
        evidence = (at_base and await self.run.base()) or await self.run.evidence()
        bench = Bench(self.run, evidence, self.user)
        if at_base not in self._copies:
            self._copies[at_base] = await self.closing.enter_async_context(bench.copy())
            for step in self._steps:  # these were replayed, and the seat counts on the files that they wrote
                if step.at_base == at_base:
                    await bench.run_in(self._copies[at_base], step.ran.command, LIMITS)
        limits, started = replace(LIMITS, seconds=min(LIMITS.seconds, self._seconds_left)), time.monotonic()
        ran = await bench.run_in(self._copies[at_base], command, limits)
        return _Step(at_base=at_base, ran=ran, seconds=time.monotonic() - started)
