"""Rounds on the material Disagree rows, or on any disputed row that is named. Standing disagreement is a valid end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field

from macprobe.asking.run import Run, all_of, reporting
from macprobe.method.stress.hearing import ROWS_PER_QUESTION, OnRow, ask_about_rows, callable_seats, in_scope, record
from macprobe.method.stress.items import PARTLY, Item, Reason, any_quoted, conditions_on, reasons_on
from macprobe.records.base import Text
from macprobe.records.dive import DiveState
from macprobe.records.journal import Debated, Remarked
from macprobe.records.map.appendix import Reaction, Remark
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.debate import crossed_over, debate_closed_on, debating_sides, is_material
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import every_citation, side_text
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import counted

_MOVES: dict[str, Reaction] = {"hold": "holds", "revise": "revises", "concede": "concedes", "restate": "restates"}


class Rejoinder(OnRow):
    move: Literal["hold", "revise", "concede", "restate"]
    side: Text = Field("", description="The side that you are now on, as the item names it.")


class Debate:
    """Rounds are numbered through the dive, and each row has its own count of them. Naming a row starts that anew."""

    def __init__(self, run: Run, max_rounds: int | None = None, rows: Sequence[str] = ()) -> None:
        self._run, self._state, self._named = run, run.dive.state, rows
        self._max_rounds = max_rounds or run.workspace.settings(run.dive).max_rounds
        self._uncounted = len(self._state.debate) if rows else 0

    def calls(self) -> list[str]:
        speakers = self._speakers(self._live())
        return [
            seat
            for number in range(self._max_rounds)
            for seat, rows in speakers.items()
            if any(len(self._rounds_of(row)) + number < self._max_rounds for row in rows)
        ]

    def most_rows(self) -> int:
        return min(len(self._live()), ROWS_PER_QUESTION)

    def advice(self) -> tuple[bool, str]:
        limit = f"for at most {counted(self._max_rounds, 'round')}"
        if self._named:
            return False, f"Each side answers the other's evidence, {limit}." if self.calls() else self._obstacle()
        if self.calls():
            return False, f"{counted(len(self._live()), 'material Disagree row')}, {limit}."
        if self._state.debate and not self._live():
            return False, f"It stopped because {self._state.debate[-1].stopped or 'the round limit was reached'}."
        return False, "No material Disagree row has a capable seat to argue it."

    async def hold(self) -> None:
        with self._run.dive.claimed("the debate"):
            while self.calls():
                number, rows = self._next_round, self._live()
                turns = self._speakers(rows).items()
                await all_of(self._turn(seat, due, number) for seat, own in turns if (due := self._due(seat, own)))
                self._end_round(number, [row.id for row in rows])

    @property
    def _next_round(self) -> int:
        return len(self._state.debate) + 1

    def _obstacle(self) -> str:
        if not any(row.contested for row in in_scope(self._state, self._named)):
            return "No two seats have taken opposite sides."
        return "No capable seat can be asked to argue it." if self._open() else "The debate has closed. Rule on it."

    def _open(self, before_round: int | None = None) -> list[Row]:
        rows = in_scope(self._state, self._named)
        disputed = [row for row in rows if (row.contested if self._named else is_material(row))]
        return [row for row in disputed if not debate_closed_on(row, before_round or self._next_round)]

    def _live(self) -> list[Row]:
        """The open rows that have a round left, unless nothing moved in their last or the sides only swapped."""
        had = [(row, self._rounds_of(row)) for row in self._open()]
        return [
            row
            for row, rounds in had
            if len(rounds) < self._max_rounds and all(self._moved(n) and not crossed_over(row, n) for n in rounds[-1:])
        ]

    def _rounds_of(self, row: Row) -> list[int]:
        return [done.round for done in self._state.debate[self._uncounted :] if row.id in done.open]

    def _said_in(self, number: int) -> list[Remarked]:
        return [done for done in self._state.remarked if done.stage == "debate" and done.round == number]

    def _moved(self, number: int) -> bool:
        return any(remark.counts for done in self._said_in(number) for remark in done.remarks.values())

    def _speakers(self, rows: Sequence[Row]) -> dict[str, list[Row]]:
        seats = [seat for seat in callable_seats(self._state) if not self._state.panel[seat].trial]
        taken = {seat: [row for row in rows if seat in dict(row.sides_taken())] for seat in seats}
        return {seat: theirs for seat, theirs in taken.items() if theirs}

    def _due(self, seat: str, rows: Sequence[Row]) -> list[Row]:
        """A round that was interrupted goes on where it was."""
        turns = [done for done in self._said_in(self._next_round) if done.seat == seat]
        return [row for row in rows if not any(row.id in (*done.remarks, *done.passed_over) for done in turns)]

    def _end_round(self, number: int, argued: Sequence[str]) -> None:
        left, job = [row for row in self._open(number + 1) if row.id in argued], self._run.job(f"round {number}")
        reasons = {
            "no item is left open": not left,
            "the sides swapped, so the statement may have two readings": all(crossed_over(row, number) for row in left),
            "nothing moved": not self._moved(number),
            "the round limit was reached": all(len(self._rounds_of(row)) + 1 >= self._max_rounds for row in left),
        }
        stopped = next((reason for reason, applies in reasons.items() if applies), "")
        still_open = tuple(row.id for row in left)
        self._run.dive.record(Debated(round=number, open=still_open, stopped=stopped))
        job.start(f"Round {number}")
        job.finish(
            (f"still open: {', '.join(still_open)}" if still_open else "all closed")
            + (f"; stopped because {stopped}" if stopped else "")
        )

    async def _turn(self, seat: str, rows: Sequence[Row], number: int) -> None:
        job, turns = self._run.job(f"debate {seat}"), {row.id: _Turn(self._state, row, seat, number) for row in rows}
        with reporting(job, f"Round {number}, {seat}"):
            items = [turn.item() for turn in turns.values()]
            rejoinders = await ask_about_rows(self._run, job, seat, "debate", items, Rejoinder)
        remarks = {key: turn.remark(*rejoinders[key]) for key, turn in turns.items() if key in rejoinders}
        record(self._run, "debate", seat, remarks, number, asked=list(turns))
        job.finish(", ".join(f"{remark.move} on {row}" for row, remark in remarks.items()) or "no answer")


class _Turn:
    """One seat on one row. Only earlier rounds are shown, so whoever answers last in this one learns nothing by it."""

    def __init__(self, state: DiveState, row: Row, seat: str, number: int) -> None:
        self._state, self._row, self._seat, self._number = state, row, seat, number
        self._sides, self._labels = debating_sides(row, number), _labels(state, row)
        self._own = dict(self._sides)[seat]
        self._earlier = [remark for remark in row.remarks if remark.round < number]

    def item(self) -> Item:
        state, labels = self._state, self._labels
        arguments = {reason.shown_as(labels.get(reason.side, PARTLY)) for reason in self._shown()}
        choices = labels.items() if self._row.id == DECISION else ()
        return replace(
            Item.of(state, self._row),
            arguments=sorted(arguments),
            own_side=labels[self._own],
            in_own_words=self._own in state.statements,
            sides=[(label, side_text(state, side), conditions_on(state, side)) for side, label in choices],
        )

    def remark(self, said: Rejoinder, cited: tuple[CheckedCitation, ...]) -> Remark:
        move, side = self._move(said)
        known = [*every_citation(self._state, self._row), *(c for remark in self._earlier for c in remark.citations)]
        theirs = [reason for reason in self._shown() if reason.side == side and reason.seat != self._seat]
        return Remark(
            stage="debate",
            seat=self._seat,
            move=move,
            side=side,
            words=said.reasoning,
            citations=cited,
            round=self._number,
            new_evidence=any(_is_new(citation, known) for citation in cited),
            persuaded=move == "concedes" and any(any_quoted(reason.citations) for reason in theirs),
        )

    def _shown(self) -> list[Reason]:
        """Allies are left out, since they would be a tally."""
        reasons = [r for r in reasons_on(self._state, self._row, self._earlier) if r.side in (*self._labels, PARTLY)]
        return [reason for reason in reasons if reason.side != self._own or reason.seat == self._seat]

    def _move(self, said: Rejoinder) -> tuple[Reaction, str]:
        own, move = self._own, _MOVES[said.move]
        names = {name: side for side, label in self._labels.items() for name in (side, label)}
        side = own if move == "holds" else names.get(said.side.strip().lower(), own)
        if move == "restates" and (side == own or own not in self._state.statements):
            return "holds" if side == own else "revises", side  # only a choice in free words can be another's
        if move != "concedes" or side != own:
            return move, side
        if own != dict(self._row.sides_taken())[self._seat]:
            return "holds", own  # it has gone over already, and is saying so again
        others = {taken for _, taken in self._sides} - {own}
        return ("concedes", others.pop()) if len(others) == 1 else ("revises", own)


def _labels(state: DiveState, row: Row) -> dict[str, str]:
    """A choice in free words is known by its author's id, which must not be shown."""
    taken = {side for _, side in row.sides_taken()} | {r.side for r in row.remarks if r.stage == "debate"}
    sides = sorted({*taken, *(state.brief.options_by_id if row.id == DECISION else SIDE_WORDS)})
    return {
        side: f"other{n}" if side in state.statements else SIDE_WORDS.get(side, side) for n, side in enumerate(sides, 1)
    }


def _is_new(citation: CheckedCitation, known: list[CheckedCitation]) -> bool:
    if citation.pictures and citation.cited.quote:
        return not set(citation.pictures) <= {picture for old in known for picture in old.pictures}
    if not (citation.located and citation.cited.quote and citation.at):
        return False
    (first, last), source = citation.at, (citation.path, citation.removed)
    spans = [old.at for old in known if old.at and (old.path, old.removed) == source]
    return not any(start <= last and first <= end for start, end in spans)
