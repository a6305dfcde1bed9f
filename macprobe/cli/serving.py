"""The verb that serves coding agents."""

from pathlib import Path

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb


@verb()
def mcp(invocation: Invocation) -> None:
    """Serve coding agents over the Model Context Protocol, on stdio."""
    import asyncio

    from macprobe.engine.agent import AgentProject
    from macprobe.engine.connect import refuse_within_a_seat
    from macprobe.mcp.server import serve

    invocation.as_json = False  # Even an error stays off stdout.
    refuse_within_a_seat()
    if invocation.at_terminal:
        invocation.note("This is for a coding agent to start, and now waits for one on stdin. Ctrl-C ends it.", "muted")
    with AgentProject.around(Path.cwd(), invocation.config and invocation.config.absolute()) as project:
        asyncio.run(serve(project))
