"""What a long journal and a long memory cost."""

import json
import os
import resource
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, Command
from macprobe.records.journal import Edited, Reflected
from macprobe.records.map.edits import Move
from macprobe.records.outcomes import markable
from macprobe.records.retro import Retro
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep

EDITS = (1_000, 10_000)
DIVES = 2_000
_COPIES = f"{DIVES:,} hard-linked copies of the example dive, with a retro that marks every row"
Run = tuple[float, float]
"""Seconds on the clock, and of CPU."""


def long_journal(bench: Bench) -> list[Figure]:
    few, many = (_edited(bench.folder(), count) for count in EDITS)
    figures = []
    for verb in ("show", "verify"):
        short, long = (_runs(Command([MACPROBE, verb, "example"], each), bench.runs) for each in (few, many))
        ratio = median(clock for clock, _ in long) / median(clock for clock, _ in short)
        method = "Real processes, on the example dive with its rows moved from bucket to bucket."
        figures += [
            _figure(f"`{verb}`, 1,000 edits", short),
            _figure(f"`{verb}`, 10,000 edits", long),
            Figure(f"`{verb}`, 10,000 edits against 1,000", ratio, "times", 10, method),
        ]
    return figures


def retros(bench: Bench) -> list[Figure]:
    with Models() as models:
        roots = [material.workspace(bench.folder(), models).root for _ in range(2)]
        _remember(roots[1], bench)
        none, many = (_apart(bench, root, "dive", material.BRIEF, "--until", "tier1") for root in roots)
        none.output()
        first = _run(many)
        pairs = [(_run(none), _run(many)) for _ in range(bench.runs)]
        require(json.loads(_apart(bench, roots[1], "lessons", material.BRIEF, "--json").output()), "no retro was read")
    added = [(after[0] - before[0], after[1] - before[1]) for before, after in pairs]
    method = f"A headless dive to the end of Tier 1 beside {_COPIES}, less the same with none, in turns."
    return [
        _figure("Added to a new dive by 2,000 retros", added, 0.2, method),
        _figure("The same, building the index", [(first[0] - pairs[0][0][0], first[1] - pairs[0][0][1])]),
    ]


def search(bench: Bench) -> list[Figure]:
    root = bench.folder()
    (root / "macprobe.toml").touch()
    material.commit(root)
    _remember(root, bench)
    words, path = (_apart(bench, root, "search", *typed) for typed in (["merging", "journals"], ["macprobe/store"]))
    first = _run(words)
    for command in (words, path):
        require(f"of {DIVES:,}" in command.output(), "search left dives out")
    return [
        _figure("`search` of 2,000 dives", _runs(words, bench.runs), 0.25, f"{_COPIES}. Each has both words."),
        _figure("`search` of 2,000 dives by a path", _runs(path, bench.runs), 0.25),
        _figure("The first `search`, which builds the index", [first]),
    ]


def _example(root: Path, change: Callable[[DiveFolder], None]) -> Path:
    folder = shutil.copytree(material.EXAMPLE, root / "dives" / "example", ignore=shutil.ignore_patterns("raw"))
    with patch.object(os, "fsync", os.fstat):  # setting up need not survive a power cut
        change(DiveFolder(folder, "Benchmark"))
    upkeep.catch_up()
    Command([MACPROBE, "list"], root).output()
    shutil.rmtree(folder / "raw", ignore_errors=True)
    return Path(folder)


def _edited(root: Path, count: int) -> Path:
    def edit(dive: DiveFolder) -> None:
        rows = [row.id for row in dive.state.map.rows.values() if row.kind == "claim"]
        with dive.locked():
            for number in range(count):
                turn, place = divmod(number, len(rows))
                move = Move(rows=(rows[place],), bucket="out" if turn % 2 else "unknown", why=f"Reason {number}")
                dive.record(Edited(edit=move))

    _example(root, edit)
    return root


def _remember(root: Path, bench: Bench) -> None:
    def reflect(dive: DiveFolder) -> None:
        outcomes = {row.id: min(side for _, side in row.sides_taken()) for row in markable(dive.state)}
        dive.record(Reflected(retro=Retro(outcomes=outcomes, notes=("Name the journal as evidence.",))))

    original = _example(bench.folder(), reflect)
    for number in range(DIVES):
        shutil.copytree(original, root / "dives" / f"copy-{number:04}", copy_function=os.link)


def _apart(bench: Bench, root: Path, *words: str) -> Command:
    """So that its index goes with the scratch folder. Nothing here needs the encoder."""
    return Command([MACPROBE, *words], root, os.environ | {"XDG_CACHE_HOME": str(bench.scratch / "cache")})


def _run(command: Command) -> Run:
    before = children_cpu()
    return command.timed()[0], children_cpu() - before


def _runs(command: Command, runs: int) -> list[Run]:
    command.output()
    return [_run(command) for _ in range(runs)]


def children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _figure(work: str, runs: list[Run], target: float | None = None, method: str = "") -> Figure:
    return Figure.of_runs(work, [clock for clock, _ in runs], target, method, cpu=[cpu for _, cpu in runs])
