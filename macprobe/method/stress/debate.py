"""Rounds on the material Disagree rows. Standing disagreement is a valid end."""

from typing import Literal

from pydantic import Field

from macprobe.asking.run import Run, all_of, reporting
from macprobe.method.stress.hearing import Argument, Item, OnRow, ask_about_rows, callable_seats, record
from macprobe.records.base import Text
from macprobe.records.journal import Debated
from macprobe.records.map.appendix import Reaction, Remark
from macprobe.records.map.debate import debate_closed_on, debating_sides, is_material
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import every_citation, side_text, words_of
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import counted

_MOVES: dict[str, Reaction] = {"hold": "holds", "revise": "revises", "concede": "concedes"}


class Rejoinder(OnRow):
    move: Literal["hold", "revise", "concede"]
    side: Text = Field("", description="The side that you are now on, as the item names it.")


class Debate:
    def __init__(self, run: Run, max_rounds: int | None = None) -> None:
        self._run, self._state = run, run.dive.state
        self._max_rounds = max_rounds or run.workspace.settings(run.dive).max_rounds

    def calls(self) -> list[str]:
        rounds_left = 0 if self._is_over() else self._max_rounds - len(self._state.debate)
        return list(self._speakers(self._next_round)) * rounds_left

    def advice(self) -> tuple[bool, str]:
        if self._state.debate and self._is_over():
            return False, f"It stopped because {self._state.debate[-1].stopped or 'the round limit was reached'}."
        if not self.calls():
            return False, "No material Disagree row has a capable seat to argue it."
        rows = counted(len(self._open(self._next_round)), "material Disagree row")
        return False, f"{rows}, for at most {counted(self._max_rounds, 'round')}."

    async def hold(self) -> None:
        with self._run.dive.claimed("the debate"):
            while self.calls():
                number = self._next_round
                spoke = {done.seat for done in self._state.remarked if done.stage == "debate" and done.round == number}
                await all_of(self._turn(seat, number) for seat in self._speakers(number) if seat not in spoke)
                self._end_round(number)

    @property
    def _next_round(self) -> int:
        return len(self._state.debate) + 1

    def _is_over(self) -> bool:
        """It can be taken up again with a higher limit, or for rows that were not in it."""
        if not self._state.debate:
            return False
        last = self._state.debate[-1]
        fresh = {row.id for row in self._open(self._next_round)} - set(last.open)
        return last.round >= self._max_rounds or (not fresh and not self._moved(last.round))

    def _moved(self, number: int) -> bool:
        said = [done for done in self._state.remarked if done.stage == "debate" and done.round == number]
        return any(remark.new_evidence for done in said for remark in done.remarks.values())

    def _open(self, number: int) -> list[Row]:
        rows = [row for row in self._state.map.rows.values() if is_material(row) and not debate_closed_on(row, number)]
        return sorted(rows, key=lambda row: row.text)

    def _speakers(self, number: int) -> dict[str, list[Row]]:
        seats = [seat for seat in callable_seats(self._state) if not self._state.panel[seat].trial]
        rows = {seat: [row for row in self._open(number) if seat in dict(row.sides_taken())] for seat in seats}
        return {seat: theirs for seat, theirs in rows.items() if theirs}

    def _end_round(self, number: int) -> None:
        still_open, job = tuple(row.id for row in self._open(number + 1)), self._run.job(f"round {number}")
        reasons = {
            "no item is left open": not still_open,
            "nothing moved": not self._moved(number),
            "the round limit was reached": number >= self._max_rounds,
        }
        stopped = next((reason for reason, applies in reasons.items() if applies), "")
        self._run.dive.record(Debated(round=number, open=still_open, stopped=stopped))
        job.start(f"Round {number}")
        job.finish(
            (f"still open: {', '.join(still_open)}" if still_open else "all closed")
            + (f"; stopped because {stopped}" if stopped else "")
        )

    async def _turn(self, seat: str, number: int) -> None:
        rows, job = self._speakers(number)[seat], self._run.job(f"debate {seat}")
        items = [self._item(row, seat, number) for row in rows]
        with reporting(job, f"Round {number}, {seat}"):
            rejoinders = await ask_about_rows(self._run, job, seat, "debate", items, Rejoinder)
        remarks = {row.id: self._remark(row, seat, number, *rejoinders[row.id]) for row in rows if row.id in rejoinders}
        record(self._run, "debate", seat, remarks, number)
        job.finish(", ".join(f"{remark.move} on {row}" for row, remark in remarks.items()) or "no answer")

    def _item(self, row: Row, seat: str, number: int) -> Item:
        """Only earlier rounds are shown, so whoever answers last in this one learns nothing by it."""
        state, labels = self._state, _labels(row)
        own = dict(debating_sides(row, number))[seat]
        said = [(p.seat, p.side, words_of(state, p), state.statements[p.statement].citations) for p in row.positions]
        if row.id == DECISION:
            claims = [
                (p, each) for p in row.positions for each in state.packets[p.seat].statements if each.kind == "claim"
            ]
            said += [(p.seat, p.side, each.text, each.citations) for p, each in claims if each.severity != "minor"]
        said += [(r.seat, r.side, r.words, r.citations) for r in row.remarks if r.round < number]
        arguments = {
            Argument(labels[side], words, tuple(f"{c.place} {c.verdict}" for c in citations))
            for speaker, side, words, citations in said
            if words and side in labels and (side != own or speaker == seat)
        }
        sides = [(label, side_text(state, side)) for side, label in labels.items() if row.id == DECISION]
        return Item(row.id, row.text, every_citation(state, row), sorted(arguments), labels[own], sides)

    def _remark(self, row: Row, seat: str, number: int, said: Rejoinder, cited: tuple[CheckedCitation, ...]) -> Remark:
        own = dict(debating_sides(row, number))[seat]
        others = {side for _, side in debating_sides(row, number)} - {own}
        named = {label: side for side, label in _labels(row).items()}.get(said.side.strip().lower())
        move = _MOVES[said.move]
        if move == "concedes" and named in (None, own):
            if own != dict(row.sides_taken())[seat]:
                move = "holds"  # it has gone over already, and is saying so again
            elif len(others) == 1:
                named = others.pop()
        side = own if move == "holds" else named or own
        known = [*every_citation(self._state, row), *(c for r in row.remarks if r.round < number for c in r.citations)]
        return Remark(
            stage="debate",
            seat=seat,
            move="revises" if move == "concedes" and side == own else move,
            side=side,
            words=said.reasoning,
            citations=cited,
            round=number,
            new_evidence=any(_is_new(citation, known) for citation in cited),
        )


def _labels(row: Row) -> dict[str, str]:
    """A choice in free words is known by its author's id, which must not be shown."""
    taken = {side for _, side in row.sides_taken()} | {r.side for r in row.remarks if r.stage == "debate"}
    sides = sorted(taken | ({"for", "against"} if row.id != DECISION else set()))
    return {side: f"other{number}" if "." in side else side for number, side in enumerate(sides, 1)}


def _is_new(citation: CheckedCitation, known: list[CheckedCitation]) -> bool:
    if citation.pictures and citation.cited.quote:
        return not set(citation.pictures) <= {picture for old in known for picture in old.pictures}
    if not (citation.located and citation.cited.quote and citation.at):
        return False
    (first, last), source = citation.at, (citation.path, citation.removed)
    spans = [old.at for old in known if old.at and (old.path, old.removed) == source]
    return not any(start <= last and first <= end for start, end in spans)
