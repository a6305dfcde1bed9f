"""Each seat is asked about the rows on which it was silent. An objection makes a Disagree; nothing else moves a row."""

from collections.abc import Sequence
from math import ceil
from typing import Literal

from macprobe.asking.interview import Interviewee, examine
from macprobe.asking.run import Run, all_of, reporting
from macprobe.method.stress.hearing import ROWS_PER_QUESTION, OnRow, ask_about_rows, callable_seats, in_scope, record
from macprobe.method.stress.items import Item
from macprobe.records.map.appendix import Reaction, Remark
from macprobe.records.map.row import Row
from macprobe.records.packet import UNSURE
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import counted
from macprobe.records.verdict import Parts

Truth = Literal["true", "false", "partly", "unsure"]
_TRUTHS: dict[str, Truth] = {"proved": "true", "killed": "false", "inconclusive": "unsure"}
_SIDES = {"true": "for", "false": "against"}


class Vote(Parts, OnRow):
    side: Truth


Votes = dict[str, tuple[Vote, tuple[CheckedCitation, ...]]]


class Ballot:
    def __init__(self, run: Run, rows: Sequence[str] = ()) -> None:
        self._run, self._state, self._named = run, run.dive.state, rows

    def calls(self) -> list[str]:
        return [seat for seat, rows in self._silences().items() for _ in range(ceil(len(rows) / ROWS_PER_QUESTION))]

    def most_rows(self) -> int:
        return min(max(map(len, self._silences().values()), default=0), ROWS_PER_QUESTION)

    def advice(self) -> tuple[bool, str]:
        silences = self._silences()
        if self._named and not self._statements():
            return False, "A ballot is for a statement that is true or false, and not in Out."
        if not silences:
            return False, f"No seat that can be asked is silent on {'this' if self._named else 'a row'}."
        rows = {row.id for rows in silences.values() for row in rows}
        who = (
            f"Ask {counted(len(silences), 'silent seat')}"
            if self._named
            else f"{counted(len(rows), 'row')} with a silent seat"
        )
        return False, f"{who}. An objection makes a Disagree."

    async def hold(self) -> None:
        with self._run.dive.claimed("the ballot"):
            await all_of(self._poll(seat, rows) for seat, rows in self._silences().items())

    def _statements(self) -> list[Row]:
        return [row for row in in_scope(self._state, self._named) if row.needs_side and row.bucket != "out"]

    def _silences(self) -> dict[str, list[Row]]:
        rows = self._statements()
        silent = {seat: [row for row in rows if not _has_spoken(seat, row)] for seat in callable_seats(self._state)}
        return {seat: rows for seat, rows in silent.items() if rows}

    async def _poll(self, seat: str, rows: Sequence[Row]) -> None:
        job = self._run.job(f"ballot {seat}")
        with reporting(job, f"Ballot of {seat}"):
            items = [Item.of(self._state, row) for row in rows]
            votes = await ask_about_rows(self._run, job, seat, "ballot", items, Vote, self._interview)
        remarks = {row.id: _remark(seat, row, votes) for row in rows}
        record(self._run, "ballot", seat, remarks)
        moves = [remark.move for remark in remarks.values()]
        partly = f", finds {moves.count('partly')} partly true" * ("partly" in moves)
        job.finish(f"objects to {moves.count('objects')} of {counted(len(rows), 'row')}{partly}")

    async def _interview(self, items: dict[str, Item], seat: Interviewee) -> list[Vote]:
        found = {key: await examine(item.statement, self._state.brief.question, seat) for key, item in items.items()}
        return [
            Vote(item=key, side=_TRUTHS[each.outcome], reasoning=each.reasoning, citations=each.citations)
            for key, each in found.items()
        ]


def _has_spoken(seat: str, row: Row) -> bool:
    return seat in row.stances() or any(r.stage == "ballot" and r.seat == seat for r in row.remarks)


def _remark(seat: str, row: Row, votes: Votes) -> Remark:
    if row.id not in votes:
        return Remark(stage="ballot", seat=seat, move="abstains", side=UNSURE, words="It gave no answer on this.")
    vote, citations = votes[row.id]
    move: Reaction = "partly" if vote.side == "partly" else "abstains"
    if (side := _SIDES.get(vote.side, UNSURE)) != UNSURE:
        move = "supports" if side == row.standing_side else "objects"
    words = vote.before(vote.reasoning)
    return Remark(stage="ballot", seat=seat, move=move, side=side, words=words, citations=citations)
