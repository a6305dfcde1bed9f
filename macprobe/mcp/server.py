"""The server: its tools, and its life from the client's first word to its last."""

import asyncio
import functools
import logging
import os
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

import anyio
from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations

from macprobe.engine.agent import AgentProject
from macprobe.engine.errands import Errands
from macprobe.errors import MacprobeError
from macprobe.mcp import results
from macprobe.mcp.tools import Tools
from macprobe.records.text import one_line

INSTRUCTIONS = (
    "A blind second opinion from models of different families, on a change (start_review) or a decision (start_dive). "
    "Start, call wait until it is done, then read the rows that matter. You propose; only the operator (your user) "
    "rules, signs, trusts settings or raises the budget."
)
Tool = Callable[..., Awaitable[CallToolResult]]


def _hints(*, read_only: bool = False, repeatable: bool, sends: bool) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=read_only, destructive_hint=False, idempotent_hint=repeatable, open_world_hint=sends
    )


def build(project: AgentProject, errands: Errands) -> MCPServer[None]:
    @asynccontextmanager
    async def lifespan(_: MCPServer[None]) -> AsyncIterator[None]:
        with suppress(MacprobeError):  # Agents start the server in every folder, also where no dive can run.
            project.setup.require_panel()
            project.warm()
        try:
            yield
        finally:
            with anyio.CancelScope(shield=True):
                await errands.stop()

    server = MCPServer(
        "macprobe", instructions=INSTRUCTIONS, version=version("macprobe"), lifespan=lifespan, log_level="WARNING"
    )
    tools = Tools(project, errands)
    hinted: dict[Tool, ToolAnnotations] = {
        tools.start_review: _hints(repeatable=False, sends=True),
        tools.start_dive: _hints(repeatable=False, sends=True),
        tools.wait: _hints(repeatable=True, sends=True),  # It may resume a dive, so it does more than read.
        tools.read: _hints(read_only=True, repeatable=True, sends=False),
        tools.search: _hints(read_only=True, repeatable=True, sends=False),
        tools.ask: _hints(repeatable=False, sends=True),
        tools.comment: _hints(repeatable=False, sends=False),
        tools.recheck: _hints(repeatable=False, sends=True),  # It may visit a site, and replay trusted steps.
    }
    for tool, hints in hinted.items():
        about = one_line(tool.__doc__ or "")
        server.add_tool(_wording_errors(tool), description=about, annotations=hints, structured_output=False)
    return server


def _wording_errors(tool: Tool) -> Tool:
    @functools.wraps(tool)
    async def call(**arguments: object) -> CallToolResult:
        try:
            return await tool(**arguments)
        except Exception as error:
            return results.refused(error)

    return call


async def serve(project: AgentProject) -> None:
    """Until the client goes away. The SDK points stdout at stderr meanwhile, so nothing strays onto the protocol."""
    warnings = logging.StreamHandler()
    warnings.setLevel(logging.WARNING)  # The SDK's own handler would copy the debug log to stderr.
    logging.basicConfig(handlers=[warnings])
    errands = Errands(project)
    leaving = asyncio.create_task(_leave_on_a_signal(project, errands))
    try:
        await build(project, errands).run_stdio_async()
    finally:
        leaving.cancel()


async def _leave_on_a_signal(project: AgentProject, errands: Errands) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        number = await anext(signals)
        await errands.stop()
        project.close()
        os._exit(128 + number)  # The thread that reads stdin cannot be stopped.
