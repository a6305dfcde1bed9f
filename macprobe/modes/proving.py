"""A tiny conversation with each seat, by a dive's own route, about evidence that is made up."""

import asyncio
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask
from macprobe.asking.estimate import estimate, total
from macprobe.asking.run import Run
from macprobe.errors import BudgetReached, MacprobeError
from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.options import DiveOptions
from macprobe.method.equipment import equipped
from macprobe.method.freeze import freeze_files
from macprobe.method.tier1.review import packet_question
from macprobe.records.brief import Brief, Evidence
from macprobe.records.call import Call
from macprobe.records.events import Emit
from macprobe.records.packet import Packet
from macprobe.seats.agents import Workplace
from macprobe.seats.backends import Backends
from macprobe.seats.wire import Fault
from macprobe.store.files import write_whole
from macprobe.store.scratch import ScratchWorkspace
from macprobe.store.upkeep import upkeep
from macprobe.store.workspace import Workspace

Stage = Literal["first turn", "lookup", "second turn", "packet", "budget"]

SHOWN, UNSHOWN = "rule.txt", "crate.txt"
BRIEF = Brief(
    title="The crate",
    question=f"Can the crate ship? Read {UNSHOWN}, and give the seal's code in your summary. Make one short claim.",
    options=("Ship", "Hold"),
    anti_brief=("Not about what is in it",),
    evidence=Evidence(files=(SHOWN, UNSHOWN)),
)


class Proof(NamedTuple):
    seat: str
    calls: Sequence[Call]
    failed_at: Stage | None = None
    error: MacprobeError | None = None
    looked_up: bool = False


class Proving:
    def __init__(self, run: Run, home: Workspace, names: Sequence[str], code: str) -> None:
        self._run, self._home, self._code = run, home, code
        self.names = names

    async def quote(self) -> str:
        seats = list(map(self._run.seat, self.names))
        each = [await estimate(self._run, seat) for seat in seats]
        lines = [f"\n  {seat.name} ({seat.destination}): {cost}" for seat, cost in zip(seats, each, strict=True)]
        return f"A short conversation with each seat, on made-up evidence: {total(each)}{''.join(lines)}"

    async def run(self) -> list[Proof]:
        return await asyncio.gather(*map(self._prove, self.names))

    async def _prove(self, name: str) -> Proof:
        run, job = self._run, self._run.job(name)
        job.start(f"{name} ({run.seat(name).label})")
        evidence, caller = await run.evidence(), await run.caller(run.seat(name), "tier1", job)
        caller.workplace = Workplace(caller.workplace.export, (*caller.workplace.hidden, self._home.root))
        try:
            async with equipped(packet_question(BRIEF, None), run, evidence, f"tier1 {name}") as question:
                packet, _ = await ask(question, caller, evidence, BRIEF.subject)
        except MacprobeError as error:
            proof = Proof(name, self._calls(name), _stage_of(error, caller), error)
        else:
            proof = self._judged(caller, packet)
        job.finish(f"failed at the {proof.failed_at}" if proof.failed_at else "done", failed=bool(proof.failed_at))
        return proof

    def _judged(self, caller: SeatCaller, packet: Packet) -> Proof:
        """Only a lookup can have brought the code into the conversation. An agent's lookups are its own affair."""
        name, last = caller.seat.name, caller.turns[-1].request
        can_look = caller.seat.is_agent or bool(last.tools)
        looked_up = can_look and self._code in f"{last.messages[1:]} {packet.model_dump_json()}"
        return Proof(name, self._calls(name), "lookup" if can_look and not looked_up else None, None, looked_up)

    def _calls(self, name: str) -> list[Call]:
        return [call for call in self._run.dive.state.calls if call.seat == name]


def _stage_of(error: MacprobeError, caller: SeatCaller) -> Stage:
    if isinstance(error, BudgetReached):
        return "budget"
    if not caller.turns:
        return "first turn"
    return "second turn" if isinstance(error, Fault) else "packet"


@contextmanager
def proving(home: Workspace, names: Sequence[str], backends: Backends, emit: Emit) -> Iterator[Proving]:
    """Nothing is sent until it is run, and its folder goes afterwards."""
    code = secrets.token_hex(3)
    with tempfile.TemporaryDirectory(prefix="macprobe-doctor-") as folder:
        scratch = ScratchWorkspace(Path(folder), home)
        write_whole(scratch.root / SHOWN, "A crate may ship once it is sealed.\n")
        write_whole(scratch.root / UNSHOWN, f"The crate is sealed, and its seal reads {code}.\n")
        dive = DiveOptions().open(scratch, BRIEF, brief_markdown(BRIEF))
        try:
            # A seat that can look things up is first shown only the sources that are named.
            dive.seal_freeze(freeze_files(scratch.root, BRIEF, dive.raw).model_copy(update={"named": (SHOWN,)}))
            with closing(Run(scratch, dive, backends, emit)) as run:
                yield Proving(run, home, names, code)
        finally:
            upkeep.catch_up()  # before the folder goes
