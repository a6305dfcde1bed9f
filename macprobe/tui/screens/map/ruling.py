"""Ruling on rows: the likely side is proposed, and a reason too where one is evident."""

from collections.abc import Mapping, Sequence

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.dom import DOMNode
from textual.widgets import Input

from macprobe.engine import Dive
from macprobe.errors import BadInput
from macprobe.records.answer import distinct_conditions
from macprobe.records.dive import DiveState
from macprobe.records.map.calls import Ground
from macprobe.records.map.edits import Rule
from macprobe.records.map.proposal import evident_reason, likely_side
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import side_name, sides_open_to
from macprobe.records.packet import UNSURE
from macprobe.records.text import clip
from macprobe.tui.asking import ask, say
from macprobe.tui.screens.map.weighing import Alternative, Weigh
from macprobe.views.terminal import marks

CONDITIONS_SHOWN = 3
CONDITION_CHARS = 420
FITS = 56
"""A side with more words than fit the narrowest list is given again under it."""
_NO_SIDE = "-"


async def rule(node: DOMNode, dive: Dive, rows: Sequence[Row], about: str, does: str = "rule") -> str:
    open_to_each = [sides_open_to(dive.state, row) for row in rows]
    shared = [side for side in open_to_each[0] if side != UNSURE and all(side in sides for sides in open_to_each)]
    choices = {side: _alternative(dive.state, rows, side) for side in shared}
    if not any(row.needs_side for row in rows):
        choices[_NO_SIDE] = Alternative(Text("No side: rule in your own words"), Text())
    if not choices:
        raise BadInput("The decision has other sides than these rows. Rule on it by itself.")
    title = "What do you decide?" if rows[0].id == DECISION else "Which side stands?"
    start = likely_side(rows[0]) or _NO_SIDE
    dialog = _RulingDialog(title, about, choices, start, does, dive, rows)
    side, why = await ask(node, dialog)
    ids = tuple(row.id for row in rows)
    return dive.apply(Rule(rows=ids, side=None if side == _NO_SIDE else side, why=why, ground=dialog.ground))


class _RulingDialog(Weigh):
    """The fields for the ground stay out of the way until they are asked for, or an earlier ruling has filled them."""

    def __init__(
        self,
        title: str,
        about: str,
        choices: Mapping[str, Alternative],
        start: str,
        does: str,
        dive: Dive,
        rows: Sequence[Row],
    ) -> None:
        super().__init__(title, about, choices, start, does=does, why=True)
        self.KEYS = (*self.KEYS[:-1], ("{weigh.ground}", "rests on"), self.KEYS[-1])
        earlier = rows[0].ruling if len(rows) == 1 else None
        self._dive, self.ground = dive, (earlier and earlier.ground) or Ground()
        names, day = ", ".join((*self.ground.rows, *self.ground.paths)), str(self.ground.revisit or "")
        self._rests_on = Input(names, placeholder="Rests on: rows or paths, with commas between")
        self._revisit = Input(day, placeholder="Revisit on: YYYY-MM-DD")
        self._rests_on.display = self._revisit.display = bool(names or day)

    def body(self) -> ComposeResult:
        *fields, detail = super().body()
        yield from (*fields, self._rests_on, self._revisit, detail)

    def action_ground(self) -> None:
        self._rests_on.display = self._revisit.display = True
        fields = list(self.query(Input))
        here = next((place for place, field in enumerate(fields) if field is self.focused), 0)
        self.set_focus(fields[(here + 1) % len(fields)])

    def action_accept(self) -> None:
        try:
            self.ground = self._dive.ground(self._rests_on.value.split(","), self._revisit.value)
        except BadInput as error:
            say(self, str(error), problem=True)
        else:
            super().action_accept()


def _alternative(state: DiveState, rows: Sequence[Row], side: str) -> Alternative:
    label = Text(clip(side_name(state, side), CONDITION_CHARS), marks.side_style(side))
    reasons = {evident_reason(row, side) for row in rows}
    reason = reasons.pop() if len(reasons) == 1 else ""
    if len(rows) > 1:
        return Alternative(label, Text(), reason=reason)
    backers = [seat for seat, stance in rows[0].stances().items() if stance == side]
    conditions = distinct_conditions(state, backers) if rows[0].id == DECISION else ()
    lines = [Text(label.plain)] * (label.cell_len > FITS) + [marks.condition(each) for each in conditions]
    for line in lines:
        line.truncate(CONDITION_CHARS // min(len(lines), CONDITIONS_SHOWN), overflow="ellipsis")
    if (more := len(lines) - CONDITIONS_SHOWN) > 0:
        lines[CONDITIONS_SHOWN:] = [Text(f"And {more} more, on the map.", "caution")]
    aside = Text(f"  {clip(', '.join(backers), 30) or 'no seat'} ", "muted")
    return Alternative(label, aside, Group(*lines) if lines else "", reason)
