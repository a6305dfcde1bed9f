"""The edits that need the Integrator to be asked something first. Each returns what it did."""

from collections.abc import Sequence
from typing import Literal

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine import Dive
from macprobe.errors import BadInput
from macprobe.records.map.calls import Bucket
from macprobe.records.map.edits import Confirm, Correct, Fold, Move, Reword, Sort
from macprobe.records.map.row import DECISION, Row, in_reading_order
from macprobe.records.map.wording import side_name, sides_open_to, words_of
from macprobe.records.packet import ClaimKind
from macprobe.records.text import clip, counted, one_line, terms
from macprobe.tui.asking import ask
from macprobe.tui.dialogs import Choose, Tick, Write
from macprobe.tui.screens.map.ruling import rule
from macprobe.tui.screens.map.weighing import Alternative, Annotate
from macprobe.views.terminal.conflicts import side_text
from macprobe.views.terminal.marks import side_style

_ANY = "-"
_KINDS: dict[str, tuple[ClaimKind, Literal["for", "against"], str]] = {
    "problem": ("problem", "for", "it needs work, unless the decision avoids it"),
    "benefit": ("benefit", "for", "it speaks for an option"),
    "fact": ("fact", "for", "it calls for nothing"),
    "problem if false": ("problem", "against", "it needs work if it is not so"),
}


def subject(rows: Sequence[Row]) -> str:
    return rows[0].text if len(rows) == 1 else f"{counted(len(rows), 'row')}: {', '.join(row.id for row in rows)}"


class Questions:
    def __init__(self, node: DOMNode, dive: Dive, rows: Sequence[Row]) -> None:
        if not rows:
            raise BadInput("There is no row here.")
        self._node, self._dive, self._rows = node, dive, rows
        self._ids = tuple(row.id for row in rows)
        self._about = subject(rows)

    async def move(self, bucket: Bucket) -> str:
        if all(row.bucket == bucket for row in self._rows):
            raise BadInput(f"That is in {bucket.title()} already.")
        if bucket == "out" and all(row.excluded_by for row in self._rows):
            return self._dive.map.park(self._ids)
        dissent = bucket == "agree" and any(row.contested for row in self._rows)
        title = f"Why {bucket.title()}?" + (
            " Seats disagree on it, and their dissent stays visible." if dissent else ""
        )
        return self._dive.apply(Move(rows=self._ids, bucket=bucket, why=await self._write(title)))

    async def rule(self) -> str:
        return await rule(self._node, self._dive, self._rows, self._about)

    async def settle(self) -> str:
        row = self._rows[0]
        sides = self._dive.map.sides_to_settle(row.id)
        choices = {
            str(number): Alternative(Text(one_line(str(side))), Text(), side_text(side))
            for number, side in enumerate(sides, 1)
        }
        dialog = Annotate("Which do you keep?", row.label, choices, "1", hint="Your reason, if you like", note="")
        return self._dive.map.settle(row.id, *await ask(self._node, dialog))

    async def confirm(self) -> str:
        return self._dive.apply(Confirm(rows=self._ids))

    async def sort(self) -> str:
        if unsortable := [row.id for row in self._rows if not row.needs_side]:
            raise BadInput(f"Row {unsortable[0]} is a question, so it has no kind.")
        kinds = {
            name: Text.assemble((f"{name.capitalize():18}", "bold"), (meaning, "muted"))
            for name, (_, _, meaning) in _KINDS.items()
        }
        kind, side, _ = _KINDS[await ask(self._node, Choose("What is it?", kinds, self._about, self._rows[0].reports))]
        return self._dive.apply(Sort(rows=self._ids, reports=kind, options=await self._options(), side=side))

    async def fold(self) -> str:
        """Rows that are folded are unfolded."""
        if all(row.context.cause for row in self._rows):
            return self._dive.apply(Fold(rows=self._ids))
        return self._dive.apply(Fold(rows=self._ids, cause=await self._other_row("Which row causes it?")))

    async def staff(self) -> str:
        router = self._dive.router()
        proposal = self._rows[0].staffing or router.propose(self._rows[0])
        skills = {
            name: Text.assemble((f"{name:18}", "bold"), (f" {clip(skill.description, 200)}", "muted"))
            for name, skill in router.skills.items()
        }
        about = f"Proposed: {proposal.skill}, seat {proposal.seat} ({proposal.why})"
        skill = await ask(self._node, Choose("Which skill?", skills, about, proposal.skill))
        spoke = self._rows[0].stances()
        seats = {
            seat: Alternative(Text(seat), Text("has spoken on this row " * (seat in spoke), "muted"))
            for seat in router.seats
        }
        hint = "A note for the specialist, if you have one"
        dialog = Annotate("Which seat?", about, seats, proposal.seat, hint=hint, note=proposal.note)
        return router.staff(self._ids, skill, *await ask(self._node, dialog))

    async def reword(self) -> str:
        row = self._only("reworded")
        text = await ask(self._node, Write("Reword the row", "The seats' own words do not change.", row.text))
        return self._dive.apply(Reword(rows=(row.id,), text=text))

    async def merge(self) -> str:
        ids = self._ids if len(self._ids) > 1 else (await self._other_row("Merge with which row?"), *self._ids)
        first, *others = sorted(map(self._dive.state.map.row, ids), key=lambda row: row.kind != "crux")
        about = Text("\n".join(f"{row.id}  {clip(row.text, 140)}" for row in (first, *others[:3])), "muted")
        ways = {"same": Text("The same point"), "opposed": Text(f"The opposite of {first.id}")}
        way = await ask(self._node, Choose(f"Merge into {first.id} as what?", ways, about))
        return self._dive.map.merge(ids, opposed=way == "opposed")

    async def split(self) -> str:
        row = self._only("split")
        look_alikes = sum(position.link == "unconfirmed" for position in row.positions)
        if look_alikes:
            return self._dive.map.split(row.id)
        if not (separable := self._dive.map.separable(row)):
            raise BadInput("This row has no claim that could stand apart from it.")
        claims = {key: label for key, label in self._positions(row).items() if key in separable}
        return self._dive.map.split(row.id, await ask(self._node, Tick("Which go to a new row?", claims, row.text)))

    async def correct(self) -> str:
        row = self._only("corrected")
        if not row.positions:
            raise BadInput("No seat spoke on this row, and silence is no stance.")
        who = await ask(self._node, Choose("Which stance was misread?", self._positions(row), row.text))
        sides = {side: self._side(side) for side in sides_open_to(self._dive.state, row)}
        side = await ask(self._node, Choose("What is it really?", sides, row.text))
        return self._dive.apply(Correct(rows=(row.id,), who=who, side=side, why=await self._write("Why?")))

    async def _options(self) -> tuple[str, ...]:
        state = self._dive.state
        if not state.brief.options_by_id:
            return ()
        choices = {_ANY: Text("Whatever is chosen")} | {key: self._side(key) for key in state.brief.options_by_id}
        ticked = await ask(self._node, Tick("Of which options is it true?", choices, self._about))
        return () if _ANY in ticked else tuple(ticked)

    async def _other_row(self, title: str) -> str:
        """The most alike are offered first."""
        if DECISION in self._ids:
            raise BadInput("The decision row stands by itself.")
        words = set(terms(self._rows[0].text))
        others = [row for row in in_reading_order(self._dive.state.map.rows) if row.id not in (*self._ids, DECISION)]
        others.sort(key=lambda row: -len(words & set(terms(row.text))))
        choices = {row.id: Text.assemble((f"{row.id:5}", "muted"), clip(row.title or row.text, 300)) for row in others}
        return await ask(self._node, Choose(title, choices, self._about))

    async def _write(self, title: str) -> str:
        return await ask(self._node, Write(title, self._about))

    def _only(self, done: str) -> Row:
        if len(self._rows) > 1:
            raise BadInput(f"Rows are {done} one at a time. Escape clears the selection.")
        return self._rows[0]

    def _side(self, side: str) -> Text:
        return Text(clip(side_name(self._dive.state, side), 200), side_style(side))

    def _positions(self, row: Row) -> dict[str, Text]:
        state = self._dive.state
        return {
            p.statement: Text.assemble(
                (f"{p.seat} ", "bold"),
                (f"{clip(side_name(state, p.side), 24)}  ", side_style(p.side)),
                clip(words_of(state, p), 200),
            )
            for p in row.positions
        }
