"""What a seat gets beyond the lookups: a shell where the sandbox works, and on a diff the base."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial

from pydantic import Field

from macprobe.asking.conversation import T
from macprobe.asking.question import Question, Tool
from macprobe.asking.run import Run
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.reader import Reader, ReadEvidence, SearchEvidence
from macprobe.method.shell import LIMITS, MAX_COMMANDS, MAX_SECONDS, Shell
from macprobe.method.tier2.checks import Bench
from macprobe.records.packet import Written
from macprobe.store.files import write_json


class RunCommand(Written):
    """Run a shell command in a sandbox, in your own copy of the evidence."""

    command: str = Field(min_length=1, max_length=20_000)


class RunOnEitherSide(RunCommand):
    """Run a shell command in a sandbox, in your own copy of the evidence."""

    at_base: bool = Field(False, description="Run it in your copy of the base, from before the change.")


class ReadBase(ReadEvidence):
    """Read lines of one file as it was at the base, before the change."""


class SearchBase(SearchEvidence):
    """Find the lines that held some text at the base, before the change."""


@asynccontextmanager
async def equipped(question: Question[T], run: Run, evidence: FrozenEvidence, user: str) -> AsyncIterator[Question[T]]:
    """For one conversation, whose copies go when the block ends. Its template includes running.j2."""
    commit, bench = evidence.freeze.commit, Bench(run, evidence, user)
    tools, has_base = base_tools(run, evidence), bool(commit and commit.base)
    has_files = commit or any(item.kind == "document" for item in evidence.freeze.stored)
    terms = None
    async with AsyncExitStack() as closing:
        if has_files and not await bench.problem():
            arguments = RunOnEitherSide if has_base else RunCommand
            tools["run_check"] = Tool(arguments, partial(_run, Shell(run, user, closing)))
            limits = {"commands": MAX_COMMANDS, "each": round(LIMITS.seconds), "in_all": MAX_SECONDS}
            programs = await asyncio.to_thread(evidence.remembered, "programs", partial(_programs, bench))
            terms = {"programs": programs, **limits}
        values = question.values | {"shell": terms, "has_base": has_base}
        yield replace(question, values=values, more_tools={**question.more_tools, **tools})


def base_tools(run: Run, evidence: FrozenEvidence) -> dict[str, Tool]:
    async def look_up(lookup: str, arguments: Written) -> str:
        reader = Reader(await run.base() or evidence, has_tools=True)
        return await asyncio.to_thread(reader.use, lookup, arguments.model_dump())

    if not (evidence.freeze.commit and evidence.freeze.commit.base):
        return {}
    return {
        "search_base": Tool(SearchBase, partial(look_up, "search_evidence")),
        "read_base": Tool(ReadBase, partial(look_up, "read_evidence")),
    }


async def _run(shell: Shell, asked: RunCommand) -> str:
    ran = await shell.execute(asked.command, at_base=isinstance(asked, RunOnEitherSide) and asked.at_base)
    return f"{ran.ending}\n{ran.output}"


def _programs(bench: Bench) -> list[str]:
    """Kept, so that resuming from a terminal with another PATH sends the same prompts and pays for nothing twice."""
    kept = bench.run.dive.raw / "checks" / "programs.json"
    if not kept.exists():
        write_json(kept, bench.programs())
    return list(json.loads(kept.read_bytes()))
