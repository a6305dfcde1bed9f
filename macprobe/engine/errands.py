"""The long work that an agent has asked for. It goes on between its calls, and what is cut short can be taken up."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from macprobe.engine.agent import AgentProject
from macprobe.engine.dive import Dive
from macprobe.errors import BadInput, SeatFailed
from macprobe.method.operator_words import for_a_seat
from macprobe.records.base import Record, Text
from macprobe.records.recheck import Recheck
from macprobe.store.files import write_whole

MAX_RUNNING = 16
_BUSY_SECONDS = 0.5


class Errand(Record):
    kind: Literal["map", "ask", "recheck"]
    row: Text = ""
    question: Text = ""
    seat: Text | None = None
    rev: Text = "HEAD"


_ERRANDS = TypeAdapter(list[Errand])


@dataclass(frozen=True)
class Outcome:
    errand: Errand
    recheck: Recheck | None = None
    error: Exception | None = None


@dataclass
class _Desk:
    """One dive's errands, which take turns. Each stays until its outcome has been collected."""

    dive: Dive
    tasks: dict[Errand, asyncio.Task[Outcome]] = field(default_factory=dict)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def running(self) -> list[asyncio.Task[Outcome]]:
        return [task for task in self.tasks.values() if not task.done()]


class Errands:
    def __init__(self, project: AgentProject) -> None:
        self._project = project
        self._desks: dict[str, _Desk] = {}

    def dive(self, name: str) -> Dive:
        """Also one that was removed, since its evidence was refused, until that has been told."""
        if name not in self._desks:
            return self._project.dive(name, hardening=False)
        if (dive := self._desks[name].dive).folder.exists():
            dive.refresh()
        return dive

    def is_running(self, dive: Dive) -> bool:
        return dive.state.id in self._desks and bool(self._desks[dive.state.id].running)

    def require_room(self) -> None:
        if sum(len(desk.running) for desk in self._desks.values()) >= MAX_RUNNING:
            raise BadInput(f"{MAX_RUNNING} dives, questions and rechecks are running, which is the most at once.")

    def map(self, dive: Dive) -> None:
        self._add(dive, Errand(kind="map"))

    def ask(self, dive: Dive, row: str, question: str, seat: str | None) -> None:
        dive.step.ask(row, question, seat)  # which refuses now what it cannot do
        question = for_a_seat(question, "question")
        self._add(dive, Errand(kind="ask", row=dive.state.map.row(row).id, question=question, seat=seat))

    def recheck(self, dive: Dive, rev: str) -> None:
        self._add(dive, Errand(kind="recheck", rev=rev))

    async def wait(self, dive: Dive, seconds: float) -> list[Outcome] | None:
        """None while any is running. Only what an agent asked for is taken up: never a dive of the operator's."""
        name = dive.state.id
        for errand in () if name in self._desks else self._owed(name):
            self._begin(dive, errand)
        if not (desk := self._desks.get(name)):
            return []
        if desk.running:
            await asyncio.wait(desk.running, timeout=seconds)
        if desk.running:
            return None
        if self._desks.get(name) is desk:
            del self._desks[name]
        return [task.result() for task in desk.tasks.values()]

    async def stop(self) -> None:
        """Hang up on every call. The errands stay owed."""
        running = [task for desk in self._desks.values() for task in desk.running]
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)

    def _add(self, dive: Dive, errand: Errand) -> None:
        with self._changing(dive.state.id) as owed:
            owed += [errand] * (errand not in owed)
        self._begin(dive, errand)

    def _begin(self, dive: Dive, errand: Errand) -> None:
        desk = self._desks.setdefault(dive.state.id, _Desk(dive))
        if errand not in desk.tasks or desk.tasks[errand].done():
            desk.tasks[errand] = asyncio.create_task(self._see_through(desk, errand))

    async def _see_through(self, desk: _Desk, errand: Errand) -> Outcome:
        async with desk.turn:
            dive = desk.dive
            try:
                outcome = Outcome(errand, await _when_free(dive, errand))
            except Exception as error:
                outcome = Outcome(errand, error=error)
            finally:
                dive.run.close()  # A server lives long, and open evidence holds processes.
                desk.dive = Dive(self._project, dive.stored)
        if not (outcome.error and errand.kind == "map" and dive.folder.exists()):
            with self._changing(dive.state.id) as owed, suppress(ValueError):  # another server was first
                owed.remove(errand)
        return outcome

    def _owed(self, dive: str) -> list[Errand]:
        file = self._project.workspace.own_state / "errands" / dive
        return _ERRANDS.validate_json(file.read_bytes()) if file.exists() else []

    @contextmanager
    def _changing(self, dive: str) -> Iterator[list[Errand]]:
        file = self._project.workspace.own_state / "errands" / dive
        with self._project.workspace.locked():
            owed = self._owed(dive)
            yield owed
            if owed:
                write_whole(file, _ERRANDS.dump_json(owed))
            else:
                file.unlink(missing_ok=True)


async def _when_free(dive: Dive, errand: Errand) -> Recheck | None:
    """The operator, or another server, may be doing the same work. Once it is done, it is not done again."""
    while dive.running_elsewhere():
        await asyncio.sleep(_BUSY_SECONDS)
    dive.refresh()
    if errand.kind == "recheck":
        return await dive.recheck(errand.rev)
    if errand.kind == "ask":
        await dive.step.ask(errand.row, errand.question, errand.seat).run()
        return None
    try:
        await dive.advance("map")
    except SeatFailed:
        if not dive.state.draft:  # A map's caveats name the seats that failed.
            raise
    return None
