"""A devil's advocate, for when agreement is too clean. An attack lands if it cites something that is found."""

from collections.abc import Sequence
from dataclasses import replace

from macprobe.asking.clerks import clerks
from macprobe.asking.run import Run, reporting
from macprobe.errors import BadInput
from macprobe.method.stress.hearing import ROWS_PER_QUESTION, OnRow, ask_about_rows, in_scope, record
from macprobe.method.stress.items import Item, any_quoted, conditions_on
from macprobe.records.map.appendix import Remark
from macprobe.records.map.row import DECISION, Row, opposite
from macprobe.records.map.wording import citations_of, side_name
from macprobe.records.seat import families
from macprobe.records.text import counted

FULL_OF_FIGHTS = 3


class Advocate:
    def __init__(self, run: Run, seat: str | None = None, rows: Sequence[str] = ()) -> None:
        self._run, self._state, self._named, self._rows = run, run.dive.state, seat, rows

    def calls(self) -> list[str]:
        return [seat] if self._targets() and (seat := self._seat()) else []

    def most_rows(self) -> int:
        return min(len(self._targets()), ROWS_PER_QUESTION)

    def advice(self) -> tuple[bool, str]:
        state, targets = self._state, self._targets()
        fights = sum(row.bucket == "disagree" for row in state.map.rows.values())
        if self._rows and not targets:
            agreed = any(row.bucket == "agree" and row.held for row in in_scope(state, self._rows))
            return False, "The advocate has attacked this already." if agreed else "Only an Agree can be attacked."
        if not targets:
            return False, "There is no Agree row left to attack."
        if not self._seat():
            return False, "It needs a seat that is not trial-size."
        if self._rows or state.review:  # agreement is the usual end of a review, and no sign of trouble
            return False, f"The seats agree, so have {self._seat()} try to show it false."
        if fights >= FULL_OF_FIGHTS and fights >= len(targets):
            return False, f"The map has {fights} fights already."
        unfounded = [
            row
            for row in targets
            if row.id != DECISION
            and row.reports != "condition"
            and not any(c.located for c in citations_of(state, row))
        ]
        signs = {
            "nothing is in Disagree": not fights,
            "one family filed": len(families(sealed.author for sealed in state.packets.values())) < 2,
            f"{counted(len(unfounded), 'Agree row')} with no found citation": bool(unfounded),
        }
        if seen := [sign for sign, applies in signs.items() if applies]:
            return True, f"Agreement looks too clean: {'; '.join(seen)}."
        return False, "The Agree rows are cited, and the seats did differ."

    async def hold(self) -> None:
        with self._run.dive.claimed("the advocate"):
            if not self.calls():
                raise BadInput(self.advice()[1])
            (seat,), targets, job = self.calls(), self._targets(), self._run.job("advocate")
            items = [self._agreed(row) for row in targets]
            with reporting(job, f"Advocate {seat}"):
                attacks = await ask_about_rows(self._run, job, seat, "advocate", items, OnRow)
            # With no evidence there is nothing to cite, and an argument is all that anyone has.
            bare, remarks = not (await self._run.evidence()).sizes, {}
            for row in (row for row in targets if row.id in attacks):
                attack, citations = attacks[row.id]
                lands = bare or any_quoted(citations)
                remarks[row.id] = Remark(
                    stage="advocate",
                    seat=seat,
                    move="lands" if lands else "misses",
                    side="against" if row.id == DECISION else opposite(row.held or "for"),
                    words=attack.reasoning,
                    citations=citations,
                )
            record(self._run, "advocate", seat, remarks, asked=[row.id for row in targets])
            job.finish(f"lands on {sum(r.move == 'lands' for r in remarks.values())} of {counted(len(targets), 'row')}")

    def _targets(self) -> list[Row]:
        earlier = [done for done in self._state.remarked if done.stage == "advocate" and done.seat == self._seat()]
        attacked = {row for done in earlier for row in (*done.remarks, *done.passed_over)}
        rows = in_scope(self._state, self._rows)
        return [row for row in rows if row.bucket == "agree" and row.held and row.id not in attacked]

    def _seat(self) -> str | None:
        """From a family that did not sit, where there is one."""
        sat = {panelist.family for panelist in self._state.panel.values()}
        capable = clerks(self._run.workspace.settings(self._run.dive))
        if self._named and self._named not in [seat.name for seat in capable]:
            raise BadInput(f'"{self._named}" is not a seat with a key, or it is trial-size.')
        ranked = sorted(capable, key=lambda seat: (seat.name in self._state.failures, seat.lab in sat))
        return self._named or next((seat.name for seat in ranked), None)

    def _agreed(self, row: Row) -> Item:
        item, held = Item.of(self._state, row), row.held or ""
        if row.id == DECISION:
            statement = f'The best answer to "{row.text}" is {side_name(self._state, held)}'
            return replace(item, statement=statement, conditions=conditions_on(self._state, held))
        return item if held == "for" else replace(item, statement=f"This is false: {row.text}", effects=())
