"""The retro, filled in from the record: how rows turned out, who was sharp and fast, and what to remember."""

from collections.abc import Callable
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult

from macprobe.errors import BadInput
from macprobe.records.map.row import Row
from macprobe.records.map.wording import side_name
from macprobe.records.outcomes import kind_of, markable, offered_outcomes, outcome, seat_record
from macprobe.records.retro import NOTE_KINDS, OPEN
from macprobe.records.text import clip, counted
from macprobe.tui.asking import action, ask, say
from macprobe.tui.dialogs import Choose, Write
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.frame import next_step
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import Page
from macprobe.views.terminal.layout import heading
from macprobe.views.terminal.marks import side_style
from macprobe.views.terminal.outcomes import seat_detail
from macprobe.views.terminal.rows import row_detail

_MEANINGS = {"for": "It was true", "against": "It was false", OPEN: "Too early to say"}
_ALSO = {
    "row": "or {retro.fill_in} to mark how it turned out, {retro.useful} for useful dissent",
    "seat": "or {retro.rate_1}-{retro.rate_5} to rate how sharp it was, {retro.fast} if it was fast",
    "note": "or {retro.fill_in} to add a note, {retro.take_back} to take one back",
    "kind": "or {retro.fill_in} to change the kind; weights are kept for each",
}


class RetroScreen(DiveScreen):
    STAGE = "retro"
    BINDINGS = bindings("retro")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._retro = self.dive.retro.draft()
        self._list, self._detail = CursorList(id="form"), Page()
        self._detail.can_focus = False

    def body(self) -> ComposeResult:
        yield from (self._list, self._detail)

    def draw(self) -> None:
        rows = {row.id: row for row in markable(self.state)}
        contested = [key for key, row in rows.items() if row.contested]
        sections: list[tuple[str, str, list[str], Callable[[str, int], Text]]] = [
            ("How did the contested rows turn out?", "row", contested, self._draw_row),
            ("Who was sharp, and who was fast?", "seat", list(self.state.panel), self._draw_seat),
            (
                "",
                "kind",
                ["kind"],
                lambda *_: Text.assemble(("Kind of work: ", "muted"), kind_of(self.state, self._retro)),
            ),
            ("For the next brief", "note", list(NOTE_KINDS), self._draw_note),
            ("Other findings, if you know", "row", [key for key in rows if key not in contested], self._draw_row),
        ]
        lines = []
        for title, part, keys, draw in sections:
            lines += [ListLine(None, partial(fitted, Text(title, "accent.bold"), Text()))] if title and keys else []
            lines += [ListLine(f"{part}:{key}", partial(draw, key)) for key in keys]
        self._list.show(lines)
        self.on_cursor_list_moved()

    def on_cursor_list_moved(self) -> None:
        self._detail.show(Group(heading(""), self._about(*self._here)), from_top=True)
        if offered := offered_outcomes(self.state, self._retro):
            does = f"Accept {counted(len(offered), 'outcome')} from the recheck"
            self.next.show(next_step("{retro.accept}", does, keyed("or {retro.save} to finish the retro")))
        else:
            self.next.show(next_step("{retro.save}", "Finish the retro", keyed(_ALSO[self._here[0]])))

    def on_cursor_list_chosen(self) -> None:
        self.action_fill_in()

    @action
    async def action_fill_in(self) -> None:
        part, key = self._here
        if part == "row":
            self._change(outcomes=self._retro.outcomes | {key: await self._ask_outcome(self.state.map.row(key))})
        elif part == "note":
            self._change(**{key: (*getattr(self._retro, key), await ask(self, Write(NOTE_KINDS[key])))})
        elif part == "kind":
            self._change(kind=await ask(self, Write("The kind of work", value=kind_of(self.state, self._retro))))
        self._list.action_step(1)

    @action
    async def action_accept(self) -> None:
        if not (offered := offered_outcomes(self.state, self._retro)):
            raise BadInput(keyed("No recheck offers an outcome. Press {dive.recheck} to run one."))
        self._change(outcomes=self._retro.outcomes | offered)

    @action
    async def action_rate(self, rating: int) -> None:
        ratings = self._retro.ratings | {self._key_of("seat"): rating}
        self._change(ratings={seat: given for seat, given in ratings.items() if given})
        self._list.action_step(1)

    @action
    async def action_fast(self) -> None:
        self._change(fast=sorted(set(self._retro.fast) ^ {self._key_of("seat")}))

    @action
    async def action_useful(self) -> None:
        self._change(useful=sorted(set(self._retro.useful) ^ {self._key_of("row")}))

    @action
    async def action_take_back(self) -> None:
        name = self._key_of("note")
        self._change(**{name: getattr(self._retro, name)[:-1]})

    @action
    async def action_save(self) -> None:
        self.dive.retro.record(self._retro)
        say(self, keyed("Retro recorded. Press {home.weights} to see what it changed."))
        self.action_home()

    async def _ask_outcome(self, row: Row) -> str:
        sides = self.dive.retro.outcomes_open_to(row)
        choices = {side: Text(_MEANINGS.get(side) or clip(side_name(self.state, side), 200)) for side in sides}
        about = f"By what happened, not by what you ruled. {row.text}"
        return await ask(self, Choose("How did it turn out?", choices, about, outcome(row, self._retro)))

    @property
    def _here(self) -> tuple[str, str]:
        part, _, key = (self._list.cursor or "kind:").partition(":")
        return part, key

    def _key_of(self, part: str) -> str:
        if self._here[0] != part:
            raise BadInput(f"Move to a {part} first.")
        return self._here[1]

    def _change(self, **fields: object) -> None:
        self._retro = self.dive.retro.revise(self._retro, **fields)
        self.draw()

    def _about(self, part: str, key: str) -> RenderableType:
        if part == "row":
            return row_detail(self.state, self.state.map.row(key))
        if part == "seat":
            return seat_detail(self.state, key)
        return Text("\n".join(getattr(self._retro, key)) if part == "note" else "")

    def _draw_row(self, key: str, width: int) -> Text:
        row = self.state.map.row(key)
        side = outcome(row, self._retro) or OPEN
        said = clip(side_name(self.state, side), 24)
        if offered := offered_outcomes(self.state, self._retro).get(key):
            said = f"gone, so {side_name(self.state, offered)}?"
        useful = ("useful dissent  " if key in self._retro.useful else "", "violet")
        return fitted(
            Text(row.title or clip(row.text, 300)),
            Text.assemble("  ", useful, (f"{said} ", "muted" if side == OPEN else side_style(side))),
            width,
        )

    def _draw_seat(self, seat: str, width: int) -> Text:
        rating, name = self._retro.ratings.get(seat, 0), seat.ljust(max(map(len, self.state.panel)))
        facts = seat_record(self.state, seat).facts if seat in self.state.packets else ["did not file"]
        fast = (" fast" if seat in self._retro.fast else "     ", "good")
        line = Text.assemble(("●" * rating, "accent"), ("○" * (5 - rating), "faint"), fast, f" {name}  ")
        while len(facts) > 1 and line.cell_len + len(" · ".join(facts)) > width:  # the page below has them all
            facts.pop()
        return line + Text(" · ".join(facts), "muted")

    def _draw_note(self, name: str, width: int) -> Text:
        return Text.assemble((f"{NOTE_KINDS[name]}: ", "muted"), "; ".join(getattr(self._retro, name)))
