"""A dive that is open in the console. Its jobs go on whichever screen is in front."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from macprobe.engine import Dive
from macprobe.engine.news import look
from macprobe.engine.sources import Drift
from macprobe.engine.steps import Step
from macprobe.errors import BadInput
from macprobe.records import events
from macprobe.records.elsewhere import Elsewhere
from macprobe.tui.remedies import worded

T = TypeVar("T")
KEPT_CHARS = 40_000


@dataclass
class JobView:
    doing: str
    started: float = field(default_factory=time.monotonic)
    said: str = ""
    done: int = 0
    total: int = 0
    finished: events.Finished | None = None

    @property
    def result(self) -> str | None:
        return worded(self.finished.result, self.finished.remedy) if self.finished else None

    @property
    def failed(self) -> bool:
        return bool(self.finished and self.finished.failed)


class Visit:
    def __init__(self, dive: Dive) -> None:
        self.dive, dive.on_event = dive, self._note
        self.jobs: dict[str, JobView] = {}
        self.sitting: set[str] = set()
        self.on_finish: Callable[[], object] = lambda: None
        self.drift: Drift | None = None
        self.elsewhere = Elsewhere()
        self.offered_follow_up = False
        self.new_rows: set[str] = set()
        self._under_way = 0
        self._drafting = asyncio.Lock()

    @property
    def busy(self) -> bool:
        return self._under_way > 0

    def catch_up(self) -> None:
        """Take in what other processes do and have done. In this order, a job that has ended has left its result."""
        self.elsewhere = self.dive.running_elsewhere()
        self.dive.refresh()

    def look(self) -> None:
        """Rows stay marked until the dive is opened again."""
        self.new_rows.update(look(self.dive))

    def refuse_if_run_elsewhere(self) -> None:
        """The other process would be turned away from the step that this one took, and would stop there."""
        self.catch_up()
        if self.elsewhere:
            raise BadInput(f"{self.elsewhere}. Its results show here as they come.")

    async def measure_drift(self) -> bool:
        """Whether it differs from what was last measured."""
        before, self.drift = self.drift, await asyncio.to_thread(self.dive.drift)
        return self.drift != before

    def running(self, job: str) -> JobView | None:
        view = self.jobs.get(job)
        return view if view and not view.finished else None

    async def run(self, step: Step) -> None:
        self.refuse_if_run_elsewhere()
        await self.doing(step.run())

    async def doing(self, work: Awaitable[T]) -> T:
        self._under_way += 1
        try:
            return await work
        finally:
            self._under_way -= 1
            if not self.busy:
                self.jobs = {name: view for name, view in self.jobs.items() if view.finished}

    async def review(self, seats: Sequence[str]) -> None:
        """Run seats. Once all have filed, or if there is a map already, their packets go on it."""
        seats = [seat for seat in seats if seat not in self.sitting]
        self.sitting.update(seats)
        try:
            await self.run(self.dive.step.tier1(seats))
        finally:
            self.sitting.difference_update(seat for seat in seats if not self.running(seat))
        if self.dive.state.draft or not self.dive.state.waiting:
            await self.draft()

    async def draft(self) -> None:
        async with self._drafting:
            await self.run(self.dive.step.map())

    def _note(self, event: events.Event) -> None:
        if isinstance(event, events.Started):
            self.jobs[event.job] = JobView(doing="waiting for an answer")
        view = self.jobs[event.job]
        match event:
            case events.Progress(label=label, done=done, total=total):
                view.doing, view.done, view.total = label, done, total
            case events.Said(text=text):
                view.doing, view.total = "answering", 0
                view.said = view.said + text if len(view.said) < KEPT_CHARS else text
            case events.Noted(note=note):
                view.doing, view.said = note, ""
            case events.Finished():
                view.finished = event
                self.dive.project.hold_views()  # The result is shown first.
                if event.job in self.sitting:  # The next tick shows it. The clerk's request may be due first.
                    self.sitting.remove(event.job)
                else:
                    self.on_finish()
