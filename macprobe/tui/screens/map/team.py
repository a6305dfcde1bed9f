"""Commenting, objecting, signing and passing the role on. Each returns what it did."""

from collections.abc import Sequence

from rich.text import Text
from textual.dom import DOMNode

from macprobe.engine import Dive
from macprobe.errors import BadInput
from macprobe.records.map.row import Row
from macprobe.records.team.team import ROLE
from macprobe.tui.asking import Dismissed, ask
from macprobe.tui.dialogs import Agree, Write
from macprobe.tui.screens.map.questions import subject


class Together:
    def __init__(self, node: DOMNode, dive: Dive, rows: Sequence[Row]) -> None:
        self._node, self._dive, self._rows = node, dive, rows

    async def comment(self) -> str:
        row = self._row
        return self._dive.team.comment(row.id, await ask(self._node, Write("Comment; no seat sees it", subject([row]))))

    async def object(self) -> str:
        row, team = self._row, self._dive.team
        if own := self._dive.state.team.objections_by(self._dive.operator, row.id):
            await self._agree("Withdraw your objection?", own[-1].said.text)
            return team.withdraw(row.id)
        ruling = team.ruling_to_oppose(row.id)
        about = f"{ruling.by} ruled: {ruling.why}"
        return team.object_to(row.id, await ask(self._node, Write("Object; your words are kept as dissent", about)))

    async def sign(self) -> str:
        dive = self._dive
        dive.map.require_signable()
        if dive.state.team.answers(dive.operator):
            await self._agree(f"Sign the gate as {dive.operator}?", "You answer for the map as it stands.")
        else:
            about = (
                f"You stand behind the map as it is now. Only the Integrator, {dive.state.integrator}, passes the gate."
            )
            await self._agree(f"Co-sign as {dive.operator}?", about)
        return dive.map.sign()

    async def role(self) -> str:
        dive, state = self._dive, self._dive.whole.state
        if not state.team.is_integrator(dive.operator):
            about = f"{state.integrator} has it. Take it only if they cannot hand it over. Why? It stays on record."
            return dive.team.take_over(await ask(self._node, Write(f"Take the {ROLE}", about)))
        others = ", ".join(name for name in state.team.names if name != dive.operator)
        about = "To whom? Give their git user.name." + f" On this dive: {others}." * bool(others)
        return dive.team.hand_over(await ask(self._node, Write(f"Hand over the {ROLE}", about)))

    @property
    def _row(self) -> Row:
        if len(self._rows) != 1:
            raise BadInput("This is about one row. Escape clears a selection.")
        return self._rows[0]

    async def _agree(self, title: str, about: str) -> None:
        if not await ask(self._node, Agree(title, Text(about, "muted"))):
            raise Dismissed
