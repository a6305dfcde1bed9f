"""What an agent can do. No tool takes a seat to add, an address, a settings file, a budget or a ruling."""

import asyncio
from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from macprobe.engine import Dive, finding
from macprobe.engine.agent import AgentProject
from macprobe.engine.errands import Errands
from macprobe.errors import BadInput, Remedy
from macprobe.mcp import results
from macprobe.records.review import ReviewRequest

MOST_SECONDS = 45
"""Clients drop a call after as little as 60 s."""
MOST_CHARS = 20_000
MOST_ITEMS = 200

Line = Annotated[str, Field(max_length=4_000)]


class Tools:
    """Each docstring is what the agent reads."""

    def __init__(self, project: AgentProject, errands: Errands) -> None:
        self._project, self._errands = project, errands

    async def start_review(
        self,
        ctx: Context,
        range: Annotated[Line, Field(description="A..B, a commit or a branch. Omit for the work in hand.")] = "",
        author_family: Annotated[
            Line, Field(description="Lab of the model that wrote it (you, if you did): anthropic, openai, google…")
        ] = "",
        intent: Annotated[str, Field(description="What it is meant to do.", max_length=MOST_CHARS)] = "",
    ) -> CallToolResult:
        """Have models of different families review a git change, blind to each other, and run their checks.
        Use it before merging risky work. Costs money and minutes. Returns a dive id at once; then call wait."""
        self._prepare(ctx)
        request = ReviewRequest(range=range or None, author_family=author_family or None, description=intent)
        return self._map(await asyncio.to_thread(self._project.propose_review, request))

    async def start_dive(
        self,
        ctx: Context,
        question: Annotated[Line, Field(description="Neutral: do not hint at your answer.")],
        not_about: Annotated[
            list[Line], Field(description="Kinds of problem that are out of scope.", min_length=1, max_length=50)
        ],
        options: Annotated[list[Line], Field(description="The answers on the table.", max_length=50)] = [],  # noqa: B006
        context: Annotated[str, Field(description="Facts that the files lack.", max_length=MOST_CHARS)] = "",
        paths: Annotated[
            list[Line], Field(description="Files or folders to read first, from the root.", max_length=MOST_ITEMS)
        ] = [],  # noqa: B006
    ) -> CallToolResult:
        """Put a design decision that is hard to undo to models of different families, blind to each other, with
        this workspace as evidence. Costs money and minutes. Returns a dive id at once; then call wait."""
        self._prepare(ctx)
        return self._map(await asyncio.to_thread(self._project.propose, question, not_about, options, context, paths))

    async def wait(
        self,
        ctx: Context,
        dive: str,
        seconds: Annotated[float, Field(description=f"At most {MOST_SECONDS}.", ge=0)] = MOST_SECONDS,
    ) -> CallToolResult:
        """Wait for a dive's summary, answers or recheck. Call again while status is "running".
        Resumes work that was interrupted, paying for nothing twice."""
        opened = self._open(ctx, dive)
        outcomes = await self._errands.wait(opened, min(seconds, MOST_SECONDS))
        if opened.folder.exists():
            opened.refresh()
        return results.running(opened.state) if outcomes is None else results.finished(opened.state, outcomes)

    async def read(
        self,
        ctx: Context,
        dive: str,
        row: Annotated[str, Field(description='A row\'s id, or "all" to list them. Omit for the summary.')] = "",
    ) -> CallToolResult:
        """Read a dive's summary, or one row: each seat's words, citations, fix and check. Free."""
        opened = self._open(ctx, dive)
        if opened.state.draft:
            return results.read(opened.state, row)
        return results.running(opened.state) if self._errands.is_running(opened) else results.stopped(opened.state)

    async def search(
        self, words: Annotated[Line, Field(description="Words, or a file or folder from the root.")]
    ) -> CallToolResult:
        """Find earlier dives and their decisions, best first. Use it before reopening a design question. Free."""
        return results.searched(await asyncio.to_thread(finding.search, self._project, words))

    async def ask(
        self,
        ctx: Context,
        dive: str,
        row: str,
        question: Line,
        seat: Annotated[str, Field(description="One of the dive's seats. Omit for all.")] = "",
    ) -> CallToolResult:
        """Ask the seats about a row that you doubt. Recorded as your question; it moves no row.
        Costs money. Returns at once; then call wait."""
        opened = self._mapped(ctx, dive)
        if seat and seat not in opened.state.panel:
            raise BadInput(f'No seat "{seat}" sat on this dive. These did: {", ".join(opened.state.panel)}.')
        self._errands.ask(opened, row, question, seat or None)
        return results.running(opened.state)

    async def comment(self, ctx: Context, dive: str, row: str, text: Line) -> CallToolResult:
        """Leave a note on a row for the people who review it, signed as an agent's. No seat sees it. Free."""
        opened = self._open(ctx, dive)
        opened.team.comment(row, text)
        return results.commented(opened.state)

    async def recheck(self, ctx: Context, dive: str, rev: Line = "HEAD") -> CallToolResult:
        """After you commit fixes, rerun a dive's checks and citations at that commit: each row holds, is gone or
        changed. Free, and calls no model. Returns at once; then call wait."""
        opened = self._mapped(ctx, dive)
        self._errands.recheck(opened, rev)
        return results.running(opened.state)

    def _prepare(self, ctx: Context) -> None:
        self._introduce(ctx)
        self._errands.require_room()

    def _map(self, dive: Dive) -> CallToolResult:
        self._errands.map(dive)
        return results.running(dive.state)

    def _open(self, ctx: Context, name: str) -> Dive:
        self._introduce(ctx)
        return self._errands.dive(name)

    def _mapped(self, ctx: Context, name: str) -> Dive:
        self._errands.require_room()
        dive = self._open(ctx, name)
        if not dive.state.draft:
            raise BadInput("This dive has no map yet.", Remedy("resume", dive.state.id))
        return dive

    def _introduce(self, ctx: Context) -> None:
        client = ctx.session.client_params
        self._project.introduce(client.client_info.name if client else "")
