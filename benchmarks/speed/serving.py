"""A dive as a coding agent starts it, on a server that is already running."""

import asyncio
import json
import os
import time
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from benchmarks.speed import material
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.models import Models
from benchmarks.speed.processes import MACPROBE
from macprobe.store.dive import DiveFolder


def to_the_map(bench: Bench) -> list[Figure]:
    material.fetch_encoder()
    with Models() as models:
        space = material.workspace(bench.folder(), models)
        first, *seconds = asyncio.run(_dives(space.root, bench.runs + 1))
    for folder in space.dive_folders():
        material.require_whole_map(space.open_dive(folder.name).state, 3)
    method = (
        "From `start_dive` until `wait` returns the map, over stdio, with the example's brief and packets. "
        "An earlier dive has finished, so the server has loaded everything and has met these claims."
    )
    return [
        Figure.of_runs("Three instant seats to the map, from a running MCP server", seconds, 0.2, method),
        Figure("The same, called the moment that the server answers", first, "s"),
    ]


async def _dives(root: Path, count: int) -> list[float]:
    brief = DiveFolder(material.EXAMPLE, "Benchmark").state.brief
    asked = {
        "question": brief.question,
        "not_about": brief.anti_brief,
        "options": brief.options,
        "paths": brief.evidence.paths,
    }
    async with Client(StdioServerParameters(command=MACPROBE, args=["mcp"], cwd=root, env=dict(os.environ))) as agent:
        return [await _dive(agent, asked) for _ in range(count)]


async def _dive(agent: Client, asked: dict[str, Any]) -> float:
    started = time.monotonic()
    result = await _call(agent, "start_dive", asked)
    while result.get("status") == "running":
        result = await _call(agent, "wait", {"dive": result["dive"]})
    require(result.get("status") == "done", f"The server said: {result}")
    return time.monotonic() - started


async def _call(agent: Client, tool: str, arguments: dict[str, Any]) -> Any:
    return json.loads((await agent.call_tool(tool, arguments)).content[0].text)
