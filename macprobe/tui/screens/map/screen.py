"""Working on the map: asking its seats, editing its rows and passing its gate."""

from macprobe.errors import BadInput
from macprobe.records.map.calls import Bucket
from macprobe.records.map.row import DECISION, Row
from macprobe.records.text import counted
from macprobe.tui.asking import action, ask, say
from macprobe.tui.dialogs import Write
from macprobe.tui.keys import bindings, rebound
from macprobe.tui.screens.map.challenge import challenge
from macprobe.tui.screens.map.guidance import (
    awaits_another,
    awaits_decision,
    others_holding,
    staffed,
)
from macprobe.tui.screens.map.inquiry import inquire
from macprobe.tui.screens.map.questions import Questions
from macprobe.tui.screens.map.reading import MapReading
from macprobe.tui.screens.map.redraft import redraft
from macprobe.tui.screens.map.ruling import rule
from macprobe.tui.screens.map.team import Together
from macprobe.views.model.sections import first_to_read
from macprobe.views.terminal.exchanges import answers_on


class MapScreen(MapReading):
    BINDINGS = [*bindings("map"), rebound("dive.home", "back")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A round of a hardening leads to its author, and not to a gate or a plan."""
        of_a_dive = action in ("decide", "challenge", "ask", "options", "doctrine") or parameters in (
            ("staff",),
            ("sort",),
            ("sign",),
        )
        return not (self.state.round and of_a_dive) and super().check_action(action, parameters)

    # Asking seats

    @action
    async def action_challenge(self, whole_map: bool = False) -> None:
        console = self.console  # the screen may be gone by the time that it ends
        say(console, await challenge(console, self.visit, () if whole_map else self._targets()))

    @action
    async def action_ask(self) -> None:
        row, *others = self._targets()
        if others:
            raise BadInput("A question is about one row. Escape clears the selection.")
        await inquire(self.console, self.visit, row)
        if self.is_active:
            self._read("Answers", answers_on(self.state, row))

    @action
    async def action_redraft(self) -> None:
        app = self.app
        say(app, await redraft(self.visit))

    # Editing

    @action
    async def action_edit(self, how: str, *bucket: Bucket) -> None:
        """`how` names a method of Questions."""
        rows = self._targets()
        done = await getattr(Questions(self, self.dive, rows), how)(*bucket)
        self._did(done, move_on=any(row.holds_gate for row in rows))

    @action
    async def action_team(self, how: str) -> None:
        """`how` names a method of Together."""
        rows = self._targets() if self._matrix.row else []
        self._did(await getattr(Together(self, self.dive, rows), how)(), self._matrix.cursor)

    @action
    async def action_add(self) -> None:
        self._did(self.dive.map.add(await ask(self, Write("Add a problem", "A statement that no seat made."))))

    @action
    async def action_undo(self) -> None:
        made = self.state.map.edits.last_done(self.dive.operator)
        self._did(self.dive.map.undo(), made.edit.rows[0] if made else None)

    @action
    async def action_redo(self) -> None:
        self._did(self.dive.map.redo())

    @action
    async def action_decide(self) -> None:
        if awaits_another(self.state, self.dive.operator):
            self.action_team("sign")
            return
        if self.state.stage != "done" and awaits_decision(self.state):
            held = others_holding(self.state)
            does = "rule" if held else f"rule and sign the gate as {self.dive.operator}"
            decision = self.state.map.row(DECISION)
            about = decision.text + f" ({counted(len(held), 'blocking row')} still open.)" * bool(held)
            self._did(await rule(self, self.dive, [decision], about, does), move_on=True)
            if held:
                return
        if self.state.gate != "signed" and self.state.stage != "done":
            self.dive.map.sign()
        if not staffed(self.state) and (self.state.plan_stale or not self.state.plan):
            self.dive.plan.write()
        self.open_stage("tier2" if staffed(self.state) and self.state.stage != "done" else "plan")

    def _did(self, what: str, cursor: str | None = None, *, move_on: bool = False) -> None:
        """With `move_on`, a row that no longer holds the gate hands the cursor to one that does."""
        rows, made = self.state.map.rows, self.state.map.edits.last_done(self.dive.operator)
        edited = self.state.map.home_of(made.edit.rows[0]) if made else None
        self._going_to = cursor or edited
        if move_on and edited and not rows[edited].holds_gate and self.state.map.holding_gate:
            self._going_to = first_to_read(rows).id
        self._matrix.selected.clear()
        self._last_done = what
        self.redraw()

    def _targets(self) -> list[Row]:
        chosen = self._matrix.selected or {self._matrix.cursor or ""}
        if not (rows := [row for row in self._matrix.rows if row.id in chosen]):
            raise BadInput("There is no row here.")
        return rows
