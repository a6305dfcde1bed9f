"""Asking one seat about several rows, in a fresh context, with no authors and no tallies."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeVar

from pydantic import create_model

from macprobe.asking.conversation import ask
from macprobe.asking.interview import Interviewee
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run
from macprobe.asking.sizes import chars_for_rows
from macprobe.errors import BadInput
from macprobe.formats.replies.fitting import Answer
from macprobe.method.equipment import equipped
from macprobe.method.stress.items import Item
from macprobe.method.tier1.filing import checked_in
from macprobe.records.base import Text
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.journal import Remarked
from macprobe.records.map.appendix import Remark, Stress
from macprobe.records.map.row import Row
from macprobe.records.packet import Citation, Words, Written
from macprobe.records.sealed import CheckedCitation
from macprobe.records.verdict import Parts

ROWS_PER_QUESTION = 25


class OnRow(Written):
    item: Text
    reasoning: Words
    citations: tuple[Citation, ...] = ()


Said = TypeVar("Said", bound=OnRow)


class Challenge(Protocol):
    """A ballot, an advocate, a debate or a specialist."""

    def calls(self) -> list[str]:
        """The seat of each question that it would put. With none, there is nothing to do."""

    def most_rows(self) -> int:
        """In one of those questions."""

    def advice(self) -> tuple[bool, str]:
        """Whether it is proposed, and why or why not."""

    async def hold(self) -> None: ...


async def ask_about_rows(
    run: Run,
    job: Job,
    seat: str,
    stage: Stress,
    items: Sequence[Item],
    kind: type[Said],
    interview: Callable[[dict[str, Item], Interviewee], Awaitable[list[Said]]] | None = None,
) -> dict[str, tuple[Said, tuple[CheckedCitation, ...]]]:
    """The seat's first answer on each row that it was asked about."""
    answer = create_model("Answer", __base__=Written, answers=(tuple[kind, ...], ...))  # type: ignore[valid-type]
    evidence, answered = await run.evidence(), {}

    async def one_by_one(labelled: dict[str, Item], seat: Interviewee) -> Any:
        return answer.model_validate({"answers": await interview(labelled, seat) if interview else ()})

    for start in range(0, len(items), ROWS_PER_QUESTION):
        labelled = {f"i{n}": item for n, item in enumerate(items[start : start + ROWS_PER_QUESTION], 1)}
        question = asking_for(answer, stage, f"submit_{stage}", brief=run.dive.state.brief, items=labelled)
        question = replace(
            question, check=_one_stance_each, interview=partial(one_by_one, labelled) if interview else None
        )
        caller = await run.caller(run.seat(seat), stage, job, may_search=True)
        subject = "\n".join(item.statement for item in labelled.values())
        cited = [citation for item in labelled.values() for citation in item.cited]
        async with equipped(question, run, evidence, f"{stage} {seat}") as question:
            reply, reading = await ask(question, caller, evidence, subject, cited, chars_for_rows(len(labelled)))
        for said in reversed(dict(reply)["answers"]):
            if item := labelled.get(said.item.strip().lower()):
                answered[item.row.id] = said, await asyncio.to_thread(checked_in, evidence, said.citations, reading)
    return answered


def _one_stance_each(reply: Answer, _notes: list[str]) -> Answer:
    stances: dict[str, object] = {}
    for said in dict(reply)["answers"]:
        stance = said.model_dump(exclude={*OnRow.model_fields, *Parts.model_fields})
        if stances.setdefault(said.item.strip().lower(), stance) != stance:
            raise BadInput(f"it answers {said.item} in two ways; give only the one that you mean")
    return reply


def record(
    run: Run, stage: Stress, seat: str, remarks: dict[str, Remark], number: int = 0, asked: Sequence[str] = ()
) -> None:
    run.dive.record(
        Remarked(
            stage=stage,
            seat=seat,
            round=number,
            remarks=remarks,
            passed_over=tuple(row for row in asked if row not in remarks),
        )
    )


def in_scope(state: DiveState, named: Sequence[str]) -> list[Row]:
    """The rows that are named. With none: all but effects, which go with their cause, and avoided problems."""
    if named:
        rows = [state.map.row(key) for key in dict.fromkeys(named)]
    else:
        rows = [row for row in state.map.rows.values() if not (row.context.cause or row.context.avoided)]
    return sorted(rows, key=lambda row: row.text)


def callable_seats(state: DiveState) -> list[str]:
    """A packet from elsewhere has nobody behind it to ask."""
    return [name for name, sealed in sorted(state.packets.items()) if sealed.author.called]
