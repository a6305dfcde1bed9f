"""What the author makes of the first text alone: in one pass, and with as many tokens as the whole hardening used."""

from dataclasses import dataclass, replace
from itertools import pairwise

from macprobe.asking.caller import SeatCaller
from macprobe.asking.conversation import ask_plainly
from macprobe.asking.run import Run, reporting
from macprobe.modes.harden.author import Draft, author_question, placed_changes
from macprobe.records.brief import Brief
from macprobe.records.call import Call, tokens
from macprobe.records.comparison import ONE_PASS, SELF_REFINED, Entrant, Refinement, Stop
from macprobe.records.hardening import with_changes
from macprobe.records.seat import Seat
from macprobe.records.text import counted

MOST_IDLE_IN_A_ROW = 3
MAX_PASSES = 100
"""A provider that reports no usage would never reach the hardening's tokens."""


@dataclass(frozen=True)
class Baselines:
    one_pass: Entrant
    self_refined: Entrant
    refinement: Refinement
    caveats: list[str]


async def baselines(run: Run, author: Seat, first_text: str, allowance: int) -> Baselines:
    """The one pass is also the first of the self-refinement, so it is paid for once and counted in both."""
    texts, job, could_search = [first_text], run.job("baselines"), False
    with reporting(job, f"{author.name} revises alone, for {allowance:,} tokens"):
        while not (stopped := _stop(texts, tokens(_calls(run, len(texts) - 1)), allowance)):
            job.note(f"pass {len(texts)}")
            caller = await run.caller(author, _stage(len(texts)), job, may_search=True)
            texts.append(await _revised(caller, run.dive.state.brief, texts[-1]))
            could_search |= any(turn.reply.could_search for turn in caller.turns)
    calls = _calls(run, len(texts) - 1)
    refinement = _refinement(texts, stopped, tokens(calls), allowance)
    job.finish(f"{counted(refinement.passes, 'pass', 'passes')}, {tokens(calls):,} of {allowance:,} tokens")
    unsearched = ["The author could not search for the baselines."] * bool(run.dive.state.search and not could_search)
    entrants = Entrant.of(ONE_PASS, texts[1], _calls(run, 1)), Entrant.of(SELF_REFINED, texts[-1], calls)
    return Baselines(*entrants, refinement, _shortfall(refinement, tokens(calls), allowance) + unsearched)


async def _revised(caller: SeatCaller, brief: Brief, text: str) -> str:
    def check(draft: Draft, _notes: list[str]) -> Draft:
        placed_changes(draft, text)
        return draft

    draft = await ask_plainly(replace(author_question(brief, text, {}), check=check), caller)
    return with_changes(text, placed_changes(draft, text))


def _stage(number: int) -> str:
    """A line replays a request that its stage has made before. With a stage each, every pass is really asked."""
    return f"pass-{number}"


def _calls(run: Run, passes: int) -> list[Call]:
    """Retries and unusable replies count, as they do for the hardening."""
    stages = {_stage(number) for number in range(1, passes + 1)}
    return [call for call in run.dive.state.calls if call.stage in stages]


def _stop(texts: list[str], used: int, allowance: int) -> Stop | None:
    passes = len(texts) - 1
    if passes and used >= allowance:
        return "matched"
    if passes >= MOST_IDLE_IN_A_ROW and len(set(texts[-MOST_IDLE_IN_A_ROW - 1 :])) == 1:
        return "stalled"
    return "limit" if passes >= MAX_PASSES else None


def _refinement(texts: list[str], stopped: Stop, used: int, allowance: int) -> Refinement:
    idle = sum(before == after for before, after in pairwise(texts))
    share = round(used / allowance, 3) if allowance else None
    return Refinement(passes=len(texts) - 1, idle=idle, stopped=stopped, token_share=share)


def _shortfall(refinement: Refinement, used: int, allowance: int) -> list[str]:
    if not allowance:
        return ["The hardening's seats reported no tokens, so self-refinement had one pass."]
    causes = {
        "stalled": f"the author changed nothing {MOST_IDLE_IN_A_ROW} times in a row",
        "limit": f"it reached the limit of {MAX_PASSES} passes",
    }
    cause = causes.get(refinement.stopped)
    return [f"Self-refinement used only {used:,} of the hardening's {allowance:,} tokens: {cause}."] if cause else []
