"""What is measured on: the example dive's brief and packets, a workspace for them, and made-up claims in bulk."""

import json
import random
import shutil
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.speed.figures import require
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, ROOT, Command
from macprobe.records.dive import DiveState
from macprobe.seats.encoder import Encoder
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace
from tests.support.clerk import clerk
from tests.support.shop import FAMILIES, files

EXAMPLE = ROOT / "dives" / "example"
SEALED = [json.loads(path.read_text()) for path in sorted(EXAMPLE.glob("packets/*.json"))]
PACKETS = [sealed["packet"] for sealed in SEALED]
BRIEF = "briefs/example.md"

_PARTS = ["worker", "gateway", "price list", "retry loop", "key filter", "stream parser", "journal", "model cache"]
_FLAWS = [
    "drops the provider's error message",
    "keeps a secret in memory",
    "counts cached tokens twice",
    "waits without a time limit",
    "depends on a private name",
    "leaves a child process behind",
    "accepts half an answer as whole",
    "writes outside its own folder",
]
_OCCASIONS = ["a stream is cut", "the disk fills", "a vendor renames a field", "two seats share a key", "DNS fails"]
_COSTS = ["the user pays twice", "nobody can tell why", "a packet is lost", "the dive cannot be resumed"]

CLERK = clerk(same=[[phrase] for phrase in ("undo", "verify", "driver", *_FLAWS)])


def workspace(folder: Path, models: Models, seats: str = "abc") -> Workspace:
    """A repository of macprobe's own source, whose seats file the example's packets at once, and a clerk."""
    shutil.copytree(ROOT / "macprobe", folder / "macprobe", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "docs", folder / "docs")
    shutil.copy(ROOT / "docs/safety.md", folder / "docs/durability.md")  # the name that the example's brief gives
    (folder / "briefs").mkdir()
    shutil.copy(EXAMPLE / "brief.md", folder / BRIEF)
    commit(folder)
    return seat(folder, models, seats)


def seat(folder: Path, models: Models, seats: str = "abc") -> Workspace:
    tables = [_seat(name, FAMILIES[name], models) for name in seats] + [_seat("clerk", "mistral", models)]
    (folder / "macprobe.toml").write_text("\n".join(['clerk = "clerk"', *tables]))
    Command([MACPROBE, "trust"], folder).output()
    for name, packet in zip(seats, PACKETS, strict=False):
        models.script(name, files(packet))
    models.script("clerk", CLERK)
    return Workspace(folder)


def commit(folder: Path, *, packed: bool = False) -> None:
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "commit.gpgsign=false"]
    into_a_pack = ["-c", "core.bigFileThreshold=1"] * packed
    start = ["-c", "init.defaultBranch=main", "init", "-q"]
    for words in (start, [*into_a_pack, "add", "."], [*author, "commit", "-qm", "Start"]):
        Command(["git", *words], folder).output()


def dive(space: Workspace, until: str) -> DiveFolder:
    printed = Command([MACPROBE, "dive", BRIEF, "--json", "--until", until], space.root).output()
    return space.open_dive(json.loads(printed)["dive"])


def fetch_encoder() -> None:
    Encoder().encode(["Any text will fetch the model."], lambda *_: None)


def require_whole_map(state: DiveState, seats: int) -> None:
    """With every seat, the real encoder and the clerk: each of these leaves a note when it is missing."""
    require(state.draft and len(state.packets) == seats, f"{len(state.packets)} of {seats} seats reached the map")
    require(not state.drafting_notes, " ".join(state.drafting_notes))


def made_up_claims(count: int) -> list[dict[str, Any]]:
    """No two are the same, and each cites what one of the example's claims does."""
    chance = random.Random(0)
    real = [claim for packet in PACKETS for claim in packet["claims"] if claim["citations"]]
    return [
        {
            "text": f"The {part} {flaw} when {occasion}, and so {cost}.",
            "severity": "major",
            "citations": chance.choice(real)["citations"],
        }
        for part, flaw, occasion, cost in chance.sample(list(product(_PARTS, _FLAWS, _OCCASIONS, _COSTS)), count)
    ]


def packet_of(claims: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return PACKETS[0] | {"choice": "o1", "claims": list(claims)}


def _seat(name: str, family: str, models: Models) -> str:
    return f'[[seat]]\nname = "{name}"\nmodel = "openai/{name}"\nfamily = "{family}"\napi_base = "{models.url}/v1"\n'
