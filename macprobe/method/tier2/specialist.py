"""One specialist on one row."""

from dataclasses import replace

from pydantic import Field

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import Tool, ask, asking_for
from macprobe.asking.interview import Interviewee, examine
from macprobe.method.tier2.checks import Bench
from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import every_citation, side_name, words_of
from macprobe.records.packet import UNSURE, Written
from macprobe.records.sealed import Reading
from macprobe.records.skill import Skill
from macprobe.records.text import clip
from macprobe.records.verdict import Finding


class RunCheck(Written):
    """Run a shell command in a sandbox, in a fresh copy of the evidence."""

    command: str = Field(min_length=1, max_length=20_000)


async def investigate(caller: SeatCaller, row: Row, skill: Skill, bench: Bench) -> tuple[Finding, Reading, list[str]]:
    """The finding, what was read, and why any command could not be run."""
    state, evidence = bench.run.dive.state, bench.evidence
    statement = statement_of(state, row)
    troubles = [problem] if (problem := await bench.problem()) else []

    async def run_check(asked: RunCheck) -> str:
        caller.listener.note(f"running in a sandbox: {clip(asked.command, 120)}")
        ran = await bench.check(asked.command)
        troubles.extend([ran.obstacle] * (not ran.started))
        return f"{ran.ending}\n{ran.output}"

    async def interview(seat: Interviewee) -> Finding:
        troubles.clear()  # An interview runs no command, so none was prevented.
        return await examine(statement, skill.description, seat)

    arguments = _arguments(state, row)
    values = {"brief": state.brief, "skill": skill, "statement": statement, "arguments": arguments}
    question = asking_for(Finding, "tier2", "submit_verdict", **values, can_run=not problem)
    question = replace(
        question, interview=interview, more_tools={} if problem else {"run_check": Tool(RunCheck, run_check)}
    )
    subject = "\n".join([statement, *(words for _, words, _ in arguments)])
    return *await ask(question, caller, evidence, subject, every_citation(state, row)), troubles


def statement_of(state: DiveState, row: Row) -> str:
    sides = sorted(position.side for position in row.positions if position.side != UNSURE)
    if row.id != DECISION or not sides:
        return row.text
    return f'The best answer to "{row.text}" is: {side_name(state, sides[0])}'


def _arguments(state: DiveState, row: Row) -> list[tuple[str, str, tuple[str, ...]]]:
    """Authors and tallies stay hidden: they sway a model more than arguments do."""
    said = [(p.side, words_of(state, p), state.statements[p.statement].citations) for p in row.positions]
    said += [(r.side, r.words, r.citations) for r in row.remarks if r.takes_a_side or r.new_evidence]
    return sorted(
        {
            (side_name(state, side), words, tuple(f"{c.place} {c.verdict}" for c in citations))
            for side, words, citations in said
            if words
        }
    )
