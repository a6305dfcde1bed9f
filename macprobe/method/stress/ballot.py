"""Each seat is asked about the rows on which it was silent. An objection makes a Disagree; support makes nothing."""

from collections.abc import Sequence
from math import ceil

from macprobe.asking.interview import Interviewee, examine
from macprobe.asking.run import Run, all_of, reporting
from macprobe.method.stress.hearing import ROWS_PER_QUESTION, Item, OnRow, ask_about_rows, callable_seats, record
from macprobe.records.map.appendix import Reaction, Remark
from macprobe.records.map.row import Row
from macprobe.records.map.wording import every_citation
from macprobe.records.packet import UNSURE, Side
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import counted

_SIDES: dict[str, Side] = {"proved": "for", "killed": "against", "inconclusive": "unsure"}


class Vote(OnRow):
    side: Side


Votes = dict[str, tuple[Vote, tuple[CheckedCitation, ...]]]


class Ballot:
    def __init__(self, run: Run) -> None:
        self._run, self._state = run, run.dive.state

    def calls(self) -> list[str]:
        return [seat for seat, rows in self._silences().items() for _ in range(ceil(len(rows) / ROWS_PER_QUESTION))]

    def advice(self) -> tuple[bool, str]:
        rows = {row.id for rows in self._silences().values() for row in rows}
        if not rows:
            return False, "No seat that can be asked is silent on a row."
        return False, f"{counted(len(rows), 'row')} with a silent seat. An objection makes a Disagree."

    async def hold(self) -> None:
        with self._run.dive.claimed("the ballot"):
            await all_of(self._poll(seat, rows) for seat, rows in self._silences().items())

    def _silences(self) -> dict[str, list[Row]]:
        rows = [row for row in self._state.map.rows.values() if row.kind in ("claim", "crux") and row.bucket != "out"]
        silent = {
            seat: [row for row in sorted(rows, key=lambda row: row.text) if not _has_spoken(seat, row)]
            for seat in callable_seats(self._state)
        }
        return {seat: rows for seat, rows in silent.items() if rows}

    async def _poll(self, seat: str, rows: Sequence[Row]) -> None:
        job = self._run.job(f"ballot {seat}")
        with reporting(job, f"Ballot of {seat}"):
            items = [Item(row.id, row.text, every_citation(self._state, row)) for row in rows]
            votes = await ask_about_rows(self._run, job, seat, "ballot", items, Vote, self._interview)
        remarks = {row.id: _remark(seat, row, votes) for row in rows}
        record(self._run, "ballot", seat, remarks)
        job.finish(f"objects to {sum(r.move == 'objects' for r in remarks.values())} of {counted(len(rows), 'row')}")

    async def _interview(self, items: dict[str, Item], seat: Interviewee) -> list[Vote]:
        found = {key: await examine(item.statement, self._state.brief.question, seat) for key, item in items.items()}
        return [
            Vote(item=key, side=_SIDES[each.outcome], reasoning=each.reasoning, citations=each.citations)
            for key, each in found.items()
        ]


def _has_spoken(seat: str, row: Row) -> bool:
    return seat in row.stances() or any(r.stage == "ballot" and r.seat == seat for r in row.remarks)


def _remark(seat: str, row: Row, votes: Votes) -> Remark:
    if row.id not in votes:
        return Remark(stage="ballot", seat=seat, move="abstains", side=UNSURE, words="It gave no answer on this.")
    vote, citations = votes[row.id]
    move: Reaction = "abstains" if vote.side == UNSURE else "supports" if vote.side == row.standing_side else "objects"
    return Remark(stage="ballot", seat=seat, move=move, side=vote.side, words=vote.reasoning, citations=citations)
