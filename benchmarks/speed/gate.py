"""What the map costs to draft, in time and in the clerk's tokens."""

import asyncio
import shutil
import time
from contextlib import closing
from statistics import median

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure
from benchmarks.speed.models import Models
from macprobe.asking.run import Run
from macprobe.method.gate.draft import draft
from macprobe.records.call import tokens as used
from macprobe.seats.backends import Backends
from macprobe.seats.encoder import Encoder
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace
from tests.support.shop import files

SEATS = "abcde"


def drafting(bench: Bench) -> list[Figure]:
    with Models() as models, closing(Backends()) as backends:
        space = material.workspace(bench.folder(), models, SEATS)
        few, many = (asyncio.run(_drafts(space, models, backends, size, bench.runs)) for size in (100, 1_000))
    method = "Made-up claims of five seats, with the real encoder and an instant clerk, both loaded beforehand."
    return [
        Figure("Drafting 100 claims", median(few), "ms", detail={"runs": few}),
        Figure("Drafting 1,000 claims", median(many), "ms", detail={"runs": many}),
        Figure("Drafting 1,000 claims against 100", median(many) / median(few), "times", 15, method),
    ]


def tokens(bench: Bench) -> list[Figure]:
    calls = DiveFolder(material.EXAMPLE, "Benchmark").state.calls
    clerk, tier1 = (used([call for call in calls if call.stage == stage]) for stage in ("clerk", "tier1"))
    method = f"From the example dive's journal: the clerk's {clerk:,} against Tier 1's {tier1:,}."
    return [Figure("Clerk's tokens against Tier 1's", clerk / tier1, "times", 0.25, method)]


async def _drafts(space: Workspace, models: Models, backends: Backends, size: int, runs: int) -> list[float]:
    """Milliseconds for each draft but the first, which loads what it needs."""
    claims, times = material.made_up_claims(size), []
    for number, name in enumerate(SEATS):
        models.script(name, files(material.packet_of(claims[number :: len(SEATS)])))
    filed = material.dive(space, "tier1").folder
    for number in range(runs + 1):
        dive = space.open_dive(str(shutil.copytree(filed, filed.with_name(f"{size}-claims-{number}"))))
        backends.encoder = Encoder()  # one that remembers no vector
        backends.encoder.encode(["Load the model."], lambda *_: None)
        started = time.monotonic()
        await draft(Run(space, dive, backends, lambda _: None))
        times.append(1000 * (time.monotonic() - started))
        material.require_whole_map(dive.state, len(SEATS))
    return times[1:]
