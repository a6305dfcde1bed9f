"""One specialist on one row."""

from dataclasses import replace

from pydantic import Field

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask
from macprobe.asking.interview import Interviewee, examine
from macprobe.asking.question import Tool, asking_for
from macprobe.asking.sizes import ONE_ROW_CHARS
from macprobe.method.equipment import base_tools
from macprobe.method.stress.items import Item, conditions_on, reasons_on
from macprobe.method.tier2.checks import Bench
from macprobe.records.checks import checks_on
from macprobe.records.dive import DiveState
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import claims_of, side_name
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
    item, claims = _item(state, row), claims_of(state, row)
    troubles = [problem] if (problem := await bench.problem()) else []

    async def run_check(asked: RunCheck) -> str:
        caller.listener.note(f"running in a sandbox: {clip(asked.command, 120)}")
        ran = await bench.check(asked.command)
        troubles.extend([ran.obstacle] * (not ran.started))
        return f"{ran.ending}\n{ran.output}"

    async def interview(seat: Interviewee) -> Finding:
        troubles.clear()  # An interview runs no command, so none was prevented.
        return await examine(item.statement, skill.description, seat)

    fixes = sorted({claim.fix for claim in claims if claim.fix})
    untried = [outcome.check for outcome, _ in checks_on(state, row) if outcome.head.status == "not_run"]
    checks = sorted({(check.command, check.shows) for check in untried})
    values = {"brief": state.brief, "skill": skill, "item": item, "fixes": fixes, "checks": checks}
    question = asking_for(Finding, "tier2", "submit_verdict", **values, can_run=not problem)
    tools = base_tools(bench.run, evidence) | ({} if problem else {"run_check": Tool(RunCheck, run_check)})
    question = replace(question, interview=interview, more_tools=tools)
    subject = "\n".join([item.statement, *(argument.words for argument in item.arguments)])
    return *await ask(question, caller, evidence, subject, item.cited, ONE_ROW_CHARS), troubles


def statement_of(state: DiveState, row: Row) -> str:
    choice = _choice_tested(row)
    return f'The best answer to "{row.text}" is: {side_name(state, choice)}' if choice else row.text


def _choice_tested(row: Row) -> str:
    return min((p.side for p in row.positions if p.side != UNSURE and row.id == DECISION), default="")


def _item(state: DiveState, row: Row) -> Item:
    remarks = [
        remark for remark in row.remarks if remark.takes_a_side or remark.new_evidence or remark.move == "partly"
    ]
    reasons = reasons_on(state, row, remarks)
    return replace(
        Item.of(state, row),
        statement=statement_of(state, row),
        conditions=conditions_on(state, _choice_tested(row)),
        arguments=sorted({each.shown_as(SIDE_WORDS.get(each.side) or side_name(state, each.side)) for each in reasons}),
    )
