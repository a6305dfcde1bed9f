"""The CPU time of each verb and MCP tool that calls no model, on a usual dive and on one of ten times its size."""

import asyncio
import os
import shlex
import shutil
import time
from pathlib import Path

from mcp import Client

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.growth import children_cpu
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE, Command
from macprobe.engine.agent import AgentProject
from macprobe.engine.errands import Errands
from macprobe.mcp.server import build
from macprobe.store.dive import DiveFolder
from tests.support.agent import Agent
from tests.support.clerk import clerk
from tests.support.shop import files

WORST = 3
CLAIMS = sum(len(packet["claims"]) for packet in material.PACKETS)
VERBS = """
help; schema; completion bash; config; skills; connect; trust; example --json
dive {brief} --dry-run; list; search journal; show {d}; show {d} --all; show {d} {a}; cost {d}; verify {d}; keep {d}
evidence {d}; evidence {d} macprobe/store/journal.py; routes {d}
map comment {d} {a} Why?; map reword {d} {a} Reworded. --why w; map move {d} {a} --to unknown --why w; map undo {d}
map add {d} Added. --why w; map sort {d} {a} --kind fact --why w; map fold {d} {b} --under {c} --why w
map unfold {d} {b} --why w; map merge {d} {b} {c} --why w; map park {d} {a} --why w; map log {d}
map rule {d} decision --side o1 --why w; map sign {d}; plan write {d} --thin; plan add {d} Work --row decision
plan show {d}; plan edit {d} {item} --owner Ann; plan drop {d} {item} --why w; plan restore {d} {item}
plan start {d} {item}; plan release {d} {item}; export order {d} {item}
export adr {d}; export brief {d}; export html {d}; export issues {d} --to issues; export json {d}; export log log
export markdown {d}; export sarif {d}; export summary {d}; recheck {d}; retro {d} --note Noted.; weights
lessons {brief}; shelf archive {d}; shelf unarchive {d}; shelf rename {d} Renamed
"""


def every_verb(bench: Bench) -> list[Figure]:
    usual, large = (_measure(bench, times) for times in (1, 10))
    growth = {name: large[name] / usual[name] for name in usual}
    slowest, steepest = sorted(large, key=large.__getitem__, reverse=True), max(growth, key=growth.__getitem__)
    method = (
        f"The most of {len(usual)} verbs and tools, each run once and timed by CPU, on a dive of the example's "
        f"{CLAIMS} claims and on one of {10 * CLAIMS} made-up ones. Verbs are real processes; the server is running."
    )
    return [
        *(Figure(f"CPU of `{name}`, ten times the dive", large[name], "s") for name in slowest[:WORST]),
        Figure(f"Growth of `{steepest}`", growth[steepest], "times", 10, method, {"usual": usual, "large": large}),
    ]


def _measure(bench: Bench, times: int) -> dict[str, float]:
    with Models() as models:
        space = material.workspace(bench.folder(), models)
        models.script("clerk", clerk())
        claims = material.made_up_claims(times * CLAIMS)
        for number, name in enumerate("abc" if times > 1 else ""):
            models.script(name, files(material.packet_of(claims[number::3])))
        dive = material.dive(space, "map")
        asked = len(models.requests)
        spent = asyncio.run(_tools(space.root, dive)) | _verbs(space.root, dive, bench.folder())
        require(len(models.requests) == asked, "A model was called.")
    return spent


def _verbs(root: Path, dive: DiveFolder, home: Path) -> dict[str, float]:
    """With a home and a PATH of their own, where they find no agent."""
    for program in filter(None, map(shutil.which, ("git", "bwrap"))):
        (home / Path(program).name).symlink_to(program)
    environment = {name: os.environ[name] for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME")}
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))  # it holds the encoder
    environment |= {"HOME": str(home), "PATH": str(home), "XDG_CACHE_HOME": cache, "USER": dive.state.integrator}
    a, b, c, *_ = (row.id for row in dive.state.map.rows.values() if row.kind == "claim")
    names = {"d": dive.state.id, "brief": material.BRIEF, "a": a, "b": b, "c": c}
    spent = {}
    for line in VERBS.strip().replace("\n", "; ").split("; "):
        dive.refresh()
        item = next((key for key, item in dive.state.items.items() if item.title == "Work"), "")
        before = children_cpu()
        Command([MACPROBE, *shlex.split(line.format(**names, item=item))], root, environment).output()
        spent[line.replace(" {d}", "")] = children_cpu() - before
    return spent


async def _tools(root: Path, dive: DiveFolder) -> dict[str, float]:
    """`wait` is timed with `recheck`, whose work it waits for."""
    which, spent = {"dive": dive.state.id}, {}
    calls = {
        "read": which,
        "read all": which | {"row": "all"},
        "read decision": which | {"row": "decision"},
        "search": {"words": "journal"},
        "comment": which | {"row": "decision", "text": "Noted."},
        "recheck": which,
    }
    with AgentProject.around(root) as project:
        async with Client(build(project, Errands(project))) as client:
            for name, arguments in calls.items():
                before = time.process_time() + children_cpu()
                said = await Agent(client).finish(name.split()[0], **arguments)
                spent[f"mcp {name}"] = time.process_time() + children_cpu() - before
                require("error" not in said, f"{name}: {said}")
    return spent
