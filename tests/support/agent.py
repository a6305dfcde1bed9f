"""A coding agent's side of `macprobe mcp`, through the SDK's client."""

import asyncio
import json
from contextlib import asynccontextmanager

from mcp import Client
from mcp.types import Implementation

from macprobe.engine.agent import AgentProject
from macprobe.engine.errands import Errands
from macprobe.mcp.server import build

DECISION = {
    "question": "How should orders move off MySQL?",
    "not_about": ["An ORM rewrite"],
    "options": ["Dual-write from the application", "Change data capture"],
}


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        said = json.loads(content.text)
        assert result.is_error == ("error" in said)
        return said

    async def finish(self, tool, **arguments):
        said = await self.call(tool, **arguments)
        while said.get("status") == "running":
            said = await self.call("wait", dive=said["dive"])
        return said

    async def dive(self, **changes):
        return await self.finish("start_dive", **DECISION | changes)


@asynccontextmanager
async def connected(shop, name="Coder", config=None):
    """A server of its own, in this process."""
    with AgentProject.around(shop.root, config, shop.backends) as project:
        info = Implementation(name=name, version="1")
        async with Client(build(project, Errands(project)), client_info=info) as client:
            yield Agent(client)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
