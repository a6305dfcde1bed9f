"""What the map costs to draft, in time and in the clerk's tokens."""

import asyncio
import json
import shutil
import time
from contextlib import closing
from statistics import median

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, Unfinished
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, ROOT, Command
from macprobe.asking.run import Run
from macprobe.method.gate.draft import draft
from macprobe.seats.backends import Backends
from macprobe.seats.encoder import Encoder
from macprobe.store.workspace import Workspace
from tests.support.shop import files

SEATS = "abcde"
EVIDENCE_CHARS = 44_000
"""The room that the example's seats were given."""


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
    import litellm  # only once the environment tells it to use its own cost map

    work, journal = "Clerk's tokens against Tier 1's", (material.EXAMPLE / "journal.jsonl").read_text().splitlines()
    calls = [what["call"] for line in journal if (what := json.loads(line)["what"])["kind"] == "called"]
    clerk = sum(call["input_tokens"] + call["output_tokens"] for call in calls if call["stage"] == "clerk")
    try:
        prompts = _tier1_prompts(bench)
    except Unfinished as error:
        return [Figure(work, None, "times", 0.25, f"Tier 1's prompts need this repository's history. {error}")]
    read = sum(litellm.token_counter(text=prompt) for prompt in prompts)
    written = sum(litellm.token_counter(text=json.dumps(packet)) for packet in material.PACKETS)
    method = (
        f"On the example dive. The clerk's {clerk:,} are from the journal. The packets were filed from elsewhere, so "
        f"Tier 1's are counted by litellm: {read:,} in the exported prompts and {written:,} in the sealed packets."
    )
    detail = {"clerk": clerk, "prompts": read, "packets": written}
    return [Figure(work, clerk / (read + written), "times", 0.25, method, detail)]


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


def _tier1_prompts(bench: Bench) -> list[str]:
    clone = bench.folder()
    Command(["git", "clone", "--quiet", "--shared", "--no-checkout", ROOT, "."], clone).output()
    shutil.copytree(material.EXAMPLE, clone / "dives" / "example", ignore=shutil.ignore_patterns("raw"))
    export = [MACPROBE, "export", "brief", "example", "--chars", str(EVIDENCE_CHARS), "--lens"]
    return [Command([*export, sealed["author"]["lens"]], clone).output() for sealed in material.SEALED]
