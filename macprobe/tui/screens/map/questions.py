"""The edits that need the Integrator to be asked something first. Each returns what it did."""

from collections.abc import Sequence

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine import Dive
from macprobe.errors import BadInput
from macprobe.records.map.calls import Bucket
from macprobe.records.map.debate import debate_closed_on
from macprobe.records.map.edits import Correct, Move, Reword, Rule
from macprobe.records.map.row import DECISION, Row, in_reading_order
from macprobe.records.map.wording import side_name, sides_open_to, words_of
from macprobe.records.packet import UNSURE
from macprobe.records.text import clip, counted, terms
from macprobe.tui.asking import ask
from macprobe.tui.dialogs import Choose, Tick, Write
from macprobe.views.terminal.marks import side_style

_NO_SIDE = "-"
_SIDE_MEANINGS = {"for": "it is true", "against": "it is not true"}


class Questions:
    def __init__(self, node: DOMNode, dive: Dive, rows: Sequence[Row]) -> None:
        if not rows:
            raise BadInput("There is no row here.")
        self._node, self._dive, self._rows = node, dive, rows
        self._ids = tuple(row.id for row in rows)
        self._about = rows[0].text if len(rows) == 1 else f"{counted(len(rows), 'row')}: {', '.join(self._ids)}"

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
        open_to_all = [sides_open_to(self._dive.state, row) for row in self._rows]
        sides = {
            side: self._side(side) for side in open_to_all[0] if side != UNSURE and all(side in s for s in open_to_all)
        }
        likely = self._rows[0].held or debate_closed_on(self._rows[0])
        if not any(row.needs_side for row in self._rows):
            sides[_NO_SIDE] = Text("No side: rule in your own words")
        if not sides:
            raise BadInput("The decision has other sides than these rows. Rule on it by itself.")
        side = await ask(self._node, Choose("Which side stands?", sides, self._about, likely))
        why = await self._write("Your ruling, and why")
        return self._dive.apply(Rule(rows=self._ids, side=None if side == _NO_SIDE else side, why=why))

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
            seat: Text.assemble(seat, ("  has spoken on this row" * (seat in spoke), "muted")) for seat in router.seats
        }
        return router.staff(self._ids, skill, await ask(self._node, Choose("Which seat?", seats, about, proposal.seat)))

    async def reword(self) -> str:
        row = self._only("reworded")
        text = await ask(self._node, Write("Reword the row", "The seats' own words do not change.", row.text))
        return self._dive.apply(Reword(rows=(row.id,), text=text))

    async def merge(self) -> str:
        ids = self._ids if len(self._ids) > 1 else (await self._merge_target(), *self._ids)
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

    async def _merge_target(self) -> str:
        row = self._rows[0]
        if row.id == DECISION:
            raise BadInput("The decision row merges with nothing.")
        words = set(terms(row.text))
        others = [other for other in in_reading_order(self._dive.state.map.rows) if other.id not in (row.id, DECISION)]
        others.sort(key=lambda other: -len(words & set(terms(other.text))))
        choices = {other.id: Text.assemble((f"{other.id:5}", "muted"), clip(other.text, 300)) for other in others}
        return await ask(self._node, Choose("Merge with which row?", choices, row.text))

    async def _write(self, title: str) -> str:
        return await ask(self._node, Write(title, self._about))

    def _only(self, done: str) -> Row:
        if len(self._rows) > 1:
            raise BadInput(f"Rows are {done} one at a time. Escape clears the selection.")
        return self._rows[0]

    def _side(self, side: str) -> Text:
        meaning = f"  {_SIDE_MEANINGS[side]}" if side in _SIDE_MEANINGS else ""
        return Text.assemble((clip(side_name(self._dive.state, side), 200), side_style(side)), (meaning, "muted"))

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
