"""The plan: the decision with its dissent, and the work in waves."""

from functools import partial

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult

from macprobe.errors import BadInput
from macprobe.records.plan import WorkItem, waves
from macprobe.records.text import clip
from macprobe.tui.asking import action, ask
from macprobe.tui.dialogs import Agree, Choose, Write
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.cost import price_and_run
from macprobe.tui.screens.exporting import export
from macprobe.tui.screens.frame import next_step
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import Page
from macprobe.views.model.plan import PlanView
from macprobe.views.terminal.layout import BLANK, heading
from macprobe.views.terminal.plan import decision_page, item_detail, item_status
from macprobe.views.terminal.rows import row_detail

_RECORD = "record"
_FIELDS = {
    "title": "Title",
    "paths": "Paths, with commas between",
    "done_when": "Done when",
    "check": "Check command",
    "owner": "Owner",
}


class PlanScreen(DiveScreen):
    STAGE = "plan"
    BINDINGS = bindings("plan")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._list, self._detail = CursorList(id="items"), Page()

    def body(self) -> ComposeResult:
        yield from (self._list, self._detail)

    def draw(self) -> None:
        lines = [ListLine(_RECORD, lambda _: Text("The decision, with its dissent", "accent"))]
        for number, wave in enumerate(waves(self.state.work), 1):
            lines += [ListLine(item.id, partial(_draw, item, number)) for item in wave]
        self._list.show(lines)
        self.on_cursor_list_moved()

    def draw_jobs(self) -> None:
        pass

    def on_cursor_list_moved(self) -> None:
        state = self.state
        if item := next((item for item in state.work if item.id == self._list.cursor), None):
            rows = [row for key in item.rows if (row := state.map.rows.get(key))]
            page = Group(heading(""), item_detail(item), *(Group(BLANK, row_detail(state, row)) for row in rows))
        else:
            plan = state.plan if state.plan and self._is_written else self.dive.plan.preview()
            page = decision_page(PlanView.of(state, plan))
        self._detail.show(page, from_top=True)
        self.next.show(self._next_step(item))

    def _next_step(self, item: WorkItem | None) -> Text:
        if self.visit.busy:
            return next_step("", "The auditor is checking it…")
        if not self._is_written:
            return next_step("{plan.go_on}", "Write this plan", "it is read off the map, and keeps your edits")
        if item and item.status == "started":
            return next_step("{plan.done}", "Report it done", keyed("commit first; or {plan.start} to release it"))
        if item and item.status == "todo" and not item.first:
            return next_step(
                "{plan.start}", "Start it", keyed("that locks its paths; {plan.export} exports its work order")
            )
        return next_step(
            "{plan.go_on}", "Go on to the retro", keyed("or {plan.export} to export; {list.down} for the work items")
        )

    @action
    async def action_go_on(self) -> None:
        if self._is_written:
            self.open_stage("retro")
        else:
            self.dive.plan.write()

    @action
    async def action_edit(self) -> None:
        if self._list.cursor == _RECORD:
            earlier = self.state.amendment.consequences if self.state.amendment else ""
            about = "The decision itself is a ruling on the map."
            self.dive.plan.amend(consequences=await ask(self, Write("Consequences", about, earlier, required=False)))
        else:
            await self._edit(self._item())

    @action
    async def action_add(self) -> None:
        title = await ask(self, Write("What is to be done?"))
        rows = {row.id: Text(clip(row.reading, 200)) for row in self.state.map.rows.values()}
        row = await ask(self, Choose("Which row calls for it?", rows, title))
        paths = await ask(self, Write(_FIELDS["paths"], title, required=False))
        self.dive.plan.add(title, [row], paths.split(","), "", "")

    @action
    async def action_drop(self) -> None:
        item = self._item()
        await ask(self, Agree(f"Drop {item.id}?", item.title))
        self.dive.plan.drop(item.id)

    @action
    async def action_start(self) -> None:
        if (item := self._item()).status == "started":
            self.dive.plan.release(item.id)
        else:
            self.dive.plan.start(item.id)

    @action
    async def action_done(self) -> None:
        item = self._item()
        step = self.dive.step.acceptance(item.id)
        await price_and_run(self, self.visit, step, f"Audit {item.id} at HEAD?", "Only what is committed counts.")

    @action
    async def action_thin(self) -> None:
        self.dive.plan.amend(thin=not self.state.thin)

    @action
    async def action_export(self) -> None:
        item = next((item for item in self.state.work if item.id == self._list.cursor), None)
        await export(self, self.visit, item)

    async def _edit(self, item: WorkItem) -> None:
        values = item.model_dump(include=set(_FIELDS)) | {"paths": ", ".join(item.paths)}
        choices = {
            name: Text.assemble(f"{label.partition(',')[0]:15}", (clip(values[name], 200), "muted"))
            for name, label in _FIELDS.items()
        }
        name = await ask(self, Choose("Edit what?", choices, item.title))
        typed = await ask(self, Write(_FIELDS[name], item.title, values[name], required=False))
        if name == "paths":
            self.dive.plan.edit(item.id, typed.split(","))
        elif typed != " ".join(values[name].split()):  # the field is one line, and a check may have several
            self.dive.plan.edit(item.id, None, **{name: typed})

    @property
    def _is_written(self) -> bool:
        return self.state.plan is not None and not self.state.plan_stale

    def _item(self) -> WorkItem:
        if self._list.cursor == _RECORD:
            raise BadInput("Move down to a work item first.")
        return self.dive.plan.item(self._list.cursor or "")


def _draw(item: WorkItem, wave: int, width: int) -> Text:
    owner = (f"{item.owner}  " if item.owner else "", "muted")
    words = Text.assemble((f"Wave {wave}  ", "muted"), clip(item.title, 300))
    return fitted(words, Text.assemble("  ", owner, item_status(item), " "), width)
