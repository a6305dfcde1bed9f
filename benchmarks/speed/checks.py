"""What a check costs before its command does anything."""

import asyncio
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.models import Models
from benchmarks.speed.processes import ROOT
from macprobe.asking.run import Run
from macprobe.evidence.runnable import export_runnable
from macprobe.method.tier2.checks import Bench as CheckBench
from macprobe.sandbox import sandbox_problem
from macprobe.seats.backends import Backends

FILES = 7_000
PER_FOLDER = 20
_LEAVES_TRACES = "test ! -e p0/cache && ! grep -q traces p1/m20.py && mkdir p0/cache && echo traces >> p1/m20.py"


def second_check(bench: Bench) -> list[Figure]:
    require(not sandbox_problem(), "No sandbox starts here.")
    with Models() as models, closing(Backends()) as backends:
        space = material.workspace(_filled(bench.folder()), models)
        with closing(Run(space, material.dive(space, "freeze"), backends, lambda _: None)) as run:
            old, new = asyncio.run(_in_turns(run, bench.runs))
    method = (
        f"Until the command has ended, beside {FILES:,} copies of source files. Each check requires pristine "
        "files, then edits one and adds a folder. The two ways take turns, and removing a fresh copy is not counted."
    )
    return [
        Figure.of_runs("A second check, in a fresh copy", old, None, ""),
        Figure.of_runs("A second check, in a restored copy", new, None, ""),
        Figure("A second check, restored against fresh", median(new) / median(old), "times", 0.25, method),
    ]


def _filled(folder: Path) -> Path:
    sources = [path.read_text() for path in sorted(ROOT.glob("macprobe/records/**/*.py"))]
    for number in range(FILES):
        path = folder / f"p{number // PER_FOLDER}" / f"m{number}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(sources[number % len(sources)])
    return folder


async def _in_turns(run: Run, runs: int) -> tuple[list[float], list[float]]:
    """Without the first of each, which fills the caches."""
    checks = CheckBench(run, await run.evidence(), "the benchmark")
    pairs = [(await _fresh(checks), await _restored(checks)) for _ in range(runs + 1)][1:]
    return [old for old, _ in pairs], [new for _, new in pairs]


async def _fresh(checks: CheckBench) -> float:
    with tempfile.TemporaryDirectory(prefix="macprobe-check-") as folder:
        started = time.monotonic()
        export_runnable(checks.evidence, Path(folder))
        ran = await checks.run_in(Path(folder), _LEAVES_TRACES)
        require(ran.status == 0, f"The check failed: {ran.output}")
        return time.monotonic() - started


async def _restored(checks: CheckBench) -> float:
    started = time.monotonic()
    ran = await checks.afresh(_LEAVES_TRACES)
    require(ran.status == 0, f"The check saw what the one before it left: {ran.output}{ran.problem}")
    return time.monotonic() - started
