"""The plan: the decision, the steps, and where every other problem went."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult

from macprobe.engine.steps import Step
from macprobe.errors import BadInput, MacprobeError
from macprobe.records.plan import WorkItem
from macprobe.records.text import clip
from macprobe.tui.asking import action, ask
from macprobe.tui.dialogs import Agree, Choose, Write
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.cost import price_and_run
from macprobe.tui.screens.exporting import export
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.patch import PatchScreen
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.views.model.plan import PlanView
from macprobe.views.terminal.layout import BLANK, heading
from macprobe.views.terminal.patch import build_status
from macprobe.views.terminal.plan import beyond_the_steps, decision_text, item_detail, item_status, provenance
from macprobe.views.terminal.rows import row_detail

_RECORD = "record"
_FIELDS = {
    "title": "Title",
    "detail": "What to do",
    "paths": "Paths, with commas between",
    "done_when": "Done when",
    "check": "Check command",
    "owner": "Owner",
}


class PlanScreen(DiveScreen):
    STAGE = "plan"
    BINDINGS = bindings("plan")
    _plan: PlanView

    def __init__(self, visit: Visit, start_at: str = "") -> None:
        super().__init__(visit)
        self._start_at = start_at
        self._decision, self._list, self._detail = FittedBlock(id="decision"), CursorList(id="items"), Page()
        self._offer: Step | None = None
        self._declined = False

    def body(self) -> ComposeResult:
        yield from (self._decision, self._list, self._detail)

    def on_mount(self) -> None:
        """Only a dive that has come this far gets its plan by arriving. Any other is just being looked through."""
        if self.state.stage == "plan" and not self._is_written:
            with suppress(MacprobeError, OSError):  # Enter tries again, and says why it cannot
                self.dive.plan.write()

    def draw(self) -> None:
        state = self.state
        plan = self._plan = PlanView.of(
            state, state.plan if state.plan and self._is_written else self.dive.plan.preview()
        )
        self._offer = self.dive.step.offered_planner() if self._is_written else None
        self._decision.show(_clipped(plan))
        self._draw_list()
        self.on_cursor_list_moved()

    def _draw_list(self) -> None:
        plan = self._plan
        lines = [
            ListLine(item.id, partial(_draw, item, plan, self._status(item))) for item in (*plan.work, *plan.dropped)
        ]
        waiting = next((key for key, build in plan.builds.items() if build.waits), "")
        first = (self._start_at or waiting or plan.work[0].id) if plan.work and not self._list.cursor else None
        self._list.show([ListLine(_RECORD, partial(_draw_record, plan)), *lines], first)

    def _status(self, item: WorkItem) -> Text:
        if job := self.visit.running(item.id):
            return Text(f"{clip(job.doing, 36)}  {time.monotonic() - job.started:.0f} s", "violet")
        build = self._plan.builds.get(item.id)
        return build_status(build) if build and not build.fate and item.status != "done" else item_status(item)

    def draw_jobs(self) -> None:
        self._draw_list()
        self.next.show(self._next_step())

    def on_cursor_list_moved(self) -> None:
        self._detail.show(self._page(), from_top=True)
        self.next.show(self._next_step())

    def _page(self) -> RenderableType:
        state, plan, item = self.state, self._plan, self._under_cursor()
        if not item:
            return Group(heading("Decision"), decision_text(plan), provenance(plan), beyond_the_steps(plan))
        rows = [Group(BLANK, row_detail(state, row)) for key in item.rows if (row := state.map.rows.get(key))]
        return Group(heading(""), item_detail(state, item, plan.notes_on(item) if item in plan.work else ()), *rows)

    def _next_step(self) -> Text:
        item = self._under_cursor()
        if item and (build := self._plan.builds.get(item.id)) and build.waits and not self.visit.running(item.id):
            return next_step("{plan.patch}", "Read the patch", "your files are untouched until you apply it")
        if self.visit.busy:
            drafting = self.visit.running("planner")
            return (
                next_step("", "Drafting the steps…", clip(drafting.doing, 60))
                if drafting
                else next_step("", "Working…")
            )
        if not self._is_written:
            return next_step("{plan.go_on}", "Write this plan", "it is read off the map, and keeps your edits")
        if self._plan.unapproved:
            return next_step(
                "{plan.go_on}",
                "Approve, and go on",
                keyed("or {plan.edit} edit, {plan.drop} drop, {plan.discard} discard all"),
            )
        if item and item.status == "started":
            return next_step("{plan.done}", "Report it done", keyed("commit first; or {plan.start} to release it"))
        if self._offer and not self._declined:
            aside = keyed("cost shown first; {dive.next_stage} skips")
            return next_step("{plan.go_on}", f"Draft the steps with seat {self._offer.calls[0]}", aside)
        return next_step(
            "{plan.go_on}", "Go on to the retro", keyed("or {plan.export} to export, {plan.build} to build the step")
        )

    @action
    async def action_go_on(self) -> None:
        if self.visit.busy:
            return
        if not self._is_written:
            self.dive.plan.write()
        elif self._offer and not (self._declined or self._plan.unapproved):
            await self._draft(self._offer)
        else:
            if self._plan.unapproved:  # as it is shown, never one that has only just arrived
                self.dive.plan.approve()
            self.open_stage("retro")

    @action
    async def action_draft(self) -> None:
        await self._draft(self.dive.step.planner())

    @action
    async def action_discard(self) -> None:
        await ask(self, Agree("Discard the drafted steps?", "Code's own come back. Steps that you edited stay."))
        self.dive.plan.discard()

    @action
    async def action_edit(self) -> None:
        if self._list.cursor == _RECORD:
            about = "The decision itself is a ruling on the map."
            words = await ask(self, Write("Consequences", about, self._plan.consequences, required=False))
            self.dive.plan.amend(consequences=words)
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
        if (item := self._under_cursor()) and item.status == "dropped":
            self.dive.plan.restore(item.id)
            return
        item = self._item()
        about = f"{item.title}\nAny problem that it deals with becomes a risk that you accept."
        self.dive.plan.drop(item.id, await ask(self, Write(f"Why drop {item.id}?", about, required=False)))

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
    async def action_build(self) -> None:
        await self._build([self._item()])

    @action
    async def action_build_wave(self) -> None:
        item, builds = self._item(), self._plan.builds
        wave = next((wave for wave in self._plan.waves if item in wave), [])
        waiting = {key for key, build in builds.items() if build.waits and build.built.accepted}
        due = [each for each in wave if each.status == "todo" and not each.first and each.id not in waiting]
        if not due:
            raise BadInput("Nothing in this wave is left to build.")
        await self._build(due)

    @action
    async def action_patch(self) -> None:
        item = self._item().id
        with self.console.typeahead.held():
            patch = await asyncio.to_thread(self.dive.patches.read, item)
            self.console.show(PatchScreen(self.visit, patch, partial(PlanScreen, self.visit, item)))

    async def _build(self, items: list[WorkItem]) -> None:
        step = self.dive.step.build([item.id for item in items])
        about = f"{step.advice} Your files are not touched.\n{step.label}:"
        await price_and_run(self, self.visit, step, f"Build {', '.join(item.id for item in items)}?", about)

    @action
    async def action_thin(self) -> None:
        self.dive.plan.amend(thin=not self.state.thin)

    @action
    async def action_export(self) -> None:
        await export(self, self.visit, next((item for item in self.state.work if item.id == self._list.cursor), None))

    async def _draft(self, step: Step) -> None:
        """Whatever the answer, Enter goes on next time."""
        self._declined = True
        self.next.show(self._next_step())
        await price_and_run(self, self.visit, step, "Draft the steps?", step.advice)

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

    def _under_cursor(self) -> WorkItem | None:
        return next((item for item in (*self._plan.work, *self._plan.dropped) if item.id == self._list.cursor), None)

    def _item(self) -> WorkItem:
        if self._list.cursor == _RECORD:
            raise BadInput("Move down to a step first.")
        self.dive.plan.write()
        return self.dive.plan.item(self._list.cursor or "")


def _clipped(plan: PlanView) -> Text:
    """However long the decision is, the steps stay on the screen. The first line of the list opens it whole."""
    several = len(plan.conditions) > 1
    terms = f"On {len(plan.conditions)} conditions" if several else f"On condition: {''.join(plan.conditions)}"
    conditions = [Text(clip(terms, 150))] if plan.conditions else []
    return Text("\n").join([Text(clip(plan.decision, 150), "bold"), *conditions, provenance(plan)])


def _draw_record(plan: PlanView, width: int) -> Text:
    dissent = (f"Dissent {len(plan.dissent)}", "disagree") if plan.dissent else ("No dissent", "muted")
    rest = "".join(f" · {title} {len(points)}" for title, points in plan.lists.items())
    return fitted(Text.assemble(dissent, (rest, "muted")), Text(), width)


def _draw(item: WorkItem, plan: PlanView, status: Text, width: int) -> Text:
    live = item in plan.work
    number = f"{plan.work.index(item) + 1:>2}  " if live else "    "
    words = Text.assemble((number, "muted"), (clip(item.title, 300), "" if live else "muted"))
    notes = [f"wave {plan.placing(item).wave}" if live and plan.shows_waves else "", item.owner]
    return fitted(words, Text.assemble("  ", ("  ".join(filter(None, notes)), "muted"), " ", status, " "), width)
