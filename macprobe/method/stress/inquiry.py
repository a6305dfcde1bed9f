"""The operator's own question about a row, put to one seat or to all. No seat sees another's answer."""

import asyncio
from dataclasses import replace

from pydantic import Field

from macprobe.asking.clerks import clerks
from macprobe.asking.conversation import ask
from macprobe.asking.question import asking_for
from macprobe.asking.run import Run, all_of, reporting
from macprobe.asking.sizes import ONE_ROW_CHARS
from macprobe.errors import BadInput
from macprobe.evidence.secrets import redact
from macprobe.method.equipment import equipped
from macprobe.method.operator_words import for_a_seat
from macprobe.method.stress.hearing import callable_seats
from macprobe.method.stress.items import Item, reasons_on
from macprobe.method.tier1.filing import checked_in
from macprobe.records.exchange import Exchange
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.row import DECISION
from macprobe.records.packet import Citation, Words, Written


class Reply(Written):
    answer: Words
    citations: tuple[Citation, ...] = Field((), max_length=20)
    recalled: tuple[Words, ...] = Field((), max_length=20)


def askable_seats(run: Run) -> list[str]:
    return sorted(seat.name for seat in clerks(run.workspace.settings(run.dive)))


class Inquiry:
    def __init__(self, run: Run, row: str, question: str, seat: str | None = None) -> None:
        self._run, self._row, self._named = run, run.dive.state.map.row(row), seat
        self._question = for_a_seat(question, "question")
        if not self._question:
            raise BadInput("The question is empty.")

    def calls(self) -> list[str]:
        return [seat for seat in self._seats() if not self._has_answered(seat)]

    def most_rows(self) -> int:
        return 1

    def advice(self) -> tuple[bool, str]:
        if not (seats := self.calls()):
            return False, "This question has just been answered."
        return False, f"Ask {', '.join(seats)}. An answer is an appendix, and moves no row."

    async def hold(self) -> None:
        with self._run.dive.claimed(f"a question on {self._row.id}"):
            await all_of(self._put_to(seat) for seat in self.calls())

    def _seats(self) -> list[str]:
        """Those that sat. Where none of them can be called, those of the settings."""
        if self._named:
            if self._run.seat(self._named).trial:
                raise BadInput(f'Seat "{self._named}" is trial-size, and cannot answer an open question.')
            return [self._named]
        if not (able := askable_seats(self._run)):
            raise BadInput("A question needs a seat that has its key and is not trial-size. See `macprobe doctor`.")
        return [seat for seat in callable_seats(self._run.dive.state) if seat in able] or able

    def _earlier(self, seat: str) -> list[Exchange]:
        return [each for each in self._run.dive.state.exchanges_on(self._row.id) if each.seat == seat]

    def _has_answered(self, seat: str) -> bool:
        asked = self._question, self._row.text
        return any((last.question, last.statement) == asked for last in self._earlier(seat)[-1:])

    def _item(self) -> Item:
        """The reasons on the decision are whole packets, and would amount to a tally."""
        state, row = self._run.dive.state, self._row
        reasons = [] if row.id == DECISION else reasons_on(state, row, ())
        arguments = sorted({each.shown_as(SIDE_WORDS.get(each.side, each.side)) for each in reasons})
        return replace(Item.of(state, row), arguments=arguments)

    async def _put_to(self, seat: str) -> None:
        run, item, job = self._run, self._item(), self._run.job(f"ask {seat}")
        values = {"brief": run.dive.state.brief, "item": item, "earlier": self._earlier(seat), "asked": self._question}
        values["by_agent"] = run.workspace.for_agent
        question, subject = asking_for(Reply, "ask", "submit_answer", **values), f"{self._question}\n{item.statement}"
        with reporting(job, f"Question to {seat}"):
            evidence, caller = await run.evidence(), await run.caller(run.seat(seat), "ask", job, may_search=True)
            async with equipped(question, run, evidence, f"ask {seat} {self._row.id}") as question:
                reply, reading = await ask(question, caller, evidence, subject, item.cited, ONE_ROW_CHARS)
        run.dive.record(
            Exchange(
                row=self._row.id,
                statement=self._row.text,
                asker=run.dive.operator,
                question=self._question,
                seat=seat,
                answer=redact(reply.answer),
                citations=await asyncio.to_thread(checked_in, evidence, reply.citations, reading),
                recalled=tuple(map(redact, reply.recalled)),
            )
        )
        job.finish("answered")
