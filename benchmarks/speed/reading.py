"""The commands that call no model."""

import json
import os
import shutil
import sys
from pathlib import Path

from benchmarks.speed import isolated, material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, Command

MANY = 1_000
MOST_RAW_FILES = 50
"""A larger folder in raw/ is frozen evidence, which a list never reads and which takes minutes to copy."""


def litellm_import(bench: Bench) -> float:
    return Command([sys.executable, "-c", "import litellm"], bench.folder()).timed()[0]


def help_page(bench: Bench) -> list[Figure]:
    seconds = Command([MACPROBE, "--help"], bench.folder()).times(bench.runs, "Usage")
    own = Figure.of_runs("`--help`", seconds, 0.08, "A real process, from start to exit.")
    return [own, *(isolated.measure("help", bench) if bench.peers else [])]


def listing(bench: Bench) -> list[Figure]:
    return [_on_example(bench, "list")]


def showing(bench: Bench) -> list[Figure]:
    return [_on_example(bench, "show", "example")]


def listing_many(bench: Bench) -> list[Figure]:
    with Models() as models:
        original = material.dive(material.workspace(bench.folder(), models), "map").folder
    left, cloned = _copies(original, bench.folder()), _copies(original, bench.folder())
    listed = json.loads(Command([MACPROBE, "list", "--json"], left).output())
    require(all(f"copy-{number:04}" in json.dumps(listed) for number in (0, MANY - 1)), "list left dives out")
    made = "Hard-linked copies of one real dive to the map, of three seats with the example's packets"
    warm = [Command([MACPROBE, "list"], left).timed()[0] for _ in range(bench.runs)]
    cold = [_list_as_cloned(cloned, bench.folder()) for _ in range(bench.runs)]
    return [
        Figure.of_runs(
            "`list` of 1,000 dives", warm, 0.25, f"{made}, with raw/ but for its evidence, listed once before."
        ),
        Figure.of_runs(
            "`list` of 1,000 dives, fresh checkout", cold, 0.25, "The same, with no raw/, cache or state at each run."
        ),
    ]


def _on_example(bench: Bench, *words: str) -> Figure:
    folder = bench.folder()
    shutil.copytree(material.EXAMPLE, folder / "dives" / "example", ignore=shutil.ignore_patterns("raw"))
    material.commit(folder)
    seconds = Command([MACPROBE, *words], folder).times(bench.runs, "example")
    return Figure.of_runs(f"`{words[0]}`", seconds, 0.08, "A real process, in a workspace with the example dive.")


def _copies(original: Path, folder: Path) -> Path:
    (folder / "macprobe.toml").touch()
    for part in [part for part in original.glob("raw/*/") if len(list(part.rglob("*"))) > MOST_RAW_FILES]:
        shutil.rmtree(part)
    for number in range(MANY):
        shutil.copytree(original, folder / "dives" / f"copy-{number:04}", copy_function=os.link)
    return folder


def _list_as_cloned(folder: Path, home: Path) -> float:
    for raw in list(folder.glob("dives/*/raw")):
        shutil.rmtree(raw)
    environment = os.environ | {"XDG_CACHE_HOME": str(home / "cache"), "XDG_STATE_HOME": str(home / "state")}
    return Command([MACPROBE, "list"], folder, environment).timed()[0]
