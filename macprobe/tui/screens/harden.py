"""A hardening: its rounds, each change beside what it replaced, and the next step."""

from collections.abc import Callable
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult

from macprobe.engine import DiveOptions
from macprobe.engine.steps import Step
from macprobe.errors import BadInput
from macprobe.records.hardening import Task, Version
from macprobe.records.headline import waiting_calls
from macprobe.records.pending import contradictions, open_tasks, pending_findings, waiting_rulings
from macprobe.records.text import clip, counted, one_line
from macprobe.tui.asking import action, ask, say
from macprobe.tui.dialogs import Agree, Choose, Read, Write
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.base import DiveScreen
from macprobe.tui.screens.cost import price_and_run
from macprobe.tui.screens.frame import next_step
from macprobe.tui.screens.setup import ask_for_budget
from macprobe.tui.visit import Visit
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.tui.widgets.stream import working
from macprobe.views.terminal.hardening import (
    answers_table,
    cast_table,
    change_detail,
    rounds_table,
    search_line,
    task_detail,
    versions_side_by_side,
)
from macprobe.views.terminal.layout import BLANK, heading
from macprobe.views.terminal.rows import row_detail

Entry = tuple[str, Text, Callable[[], RenderableType]]
"""A key, a line for the list, and its page."""


class HardenScreen(DiveScreen):
    STAGE = "harden"
    BINDINGS = bindings("harden")

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._hardening = self.dive.document.hardening
        self._figures, self._list, self._detail = FittedBlock(id="figures"), CursorList(id="items"), Page()
        self._pages: dict[str, Callable[[], RenderableType]] = {}

    def body(self) -> ComposeResult:
        yield from (self._figures, self._list, self._detail)

    def draw(self) -> None:
        self._figures.show(rounds_table(self.state) if self.state.calls else cast_table(self.state))
        entries: list[Entry] = [
            (
                f"{each.round}:{each.statements[0]}:ruled",
                Text.assemble(
                    (f"{each.follows} answered " if each.follows else "ruled ", "caution"), clip(each.wordings[0], 200)
                ),
                partial(Group, Text("The author has not had this yet:", "bold"), Text(each.text)),
            )
            for each in waiting_rulings(self.state)
        ]
        entries += [
            (
                f"{task.finding.round}:task:{task.id}",
                Text.assemble((f"{task.id:4}", "muted"), ("task ", "accent"), clip(task.finding.needs, 200)),
                partial(task_detail, task),
            )
            for task in open_tasks(self.state)
        ]
        entries += [
            (
                f"{state.round}:{row.id}",
                Text.assemble(("open  ", "disagree"), clip(row.reading, 200)),
                partial(row_detail, state, row),
            )
            for state, row in contradictions(self.state)
        ]
        entries += [entry for version in reversed(self._hardening.versions) for entry in _entries(version)]
        self._pages = {key: page for key, _, page in entries}
        self._list.show([ListLine(key, partial(_as_it_is, label)) for key, label, _ in entries])
        self.on_cursor_list_moved()

    def draw_jobs(self) -> None:
        running = {name: job for name in self.visit.jobs if (job := self.visit.running(name))}
        self._detail.show(Group(*(Group(heading(name), working(job, 240)) for name, job in running.items())))

    def on_cursor_list_moved(self) -> None:
        start = partial(Group, self._search_line(), heading("The document"), Text(self._hardening.text))
        page = self._pages.get(self._list.cursor or "")
        if not page and self._step.name == "revision":
            pending = (Text(f"· {clip(each.wordings[0], 400)}") for each in pending_findings(self.state))
            page = partial(Group, Text("The author must answer:", "bold"), *pending)
        self._detail.show(Group(heading(""), page()) if page else start(), from_top=True)
        self.next.show(self._next_step())

    @action
    async def action_go_on(self) -> None:
        if self.visit.busy:
            return
        step = self._step
        if step.name == "round":
            number = len(self._hardening.closed) + 1
            about = "It had stopped." if self._hardening.finished else "Reviews, the revision and the judge."
            await price_and_run(self, self.visit, step, f"Run round {number}?", about)
            if any(state.round == number for state, _ in contradictions(self.state)):
                return
            step = self.dive.step.revision()
        # A round's revision was priced with the round, so only late rulings are asked about.
        await price_and_run(self, self.visit, step, f"Apply {self._rulings}?", "The author alone revises.")

    @action
    async def action_answer(self) -> None:
        if not (task := self._task_here) or self.visit.busy:
            raise BadInput("Wait for the step that is running." if task else "Move to a task first.")
        self.dive.document.answer(task.id, await ask(self, Write(f"Answer {task.id}", task.finding.needs)))

    @action
    async def action_decide(self, accepted: bool) -> None:
        if (task := self._task_here) and not (accepted or self.visit.busy):
            await ask(self, Agree(f"Drop {task.id}, and leave the document as it is?"))
            self.dive.document.drop(task.id)
            return
        number, _, change = (self._list.cursor or "").partition(".")
        if not number.isdecimal() or self.visit.busy:
            raise BadInput("Wait for the step that is running." if number.isdecimal() else "Move to a change first.")
        self.dive.document.decide(int(number), int(change), accepted=accepted)
        self._list.action_step(1)

    @action
    async def action_versions(self) -> None:
        if not (versions := self._hardening.versions):
            raise BadInput("There is no revision yet.")
        of_round = self._hardening.of_round(self._round) or versions
        chosen = (each for each in of_round if self._list.cursor in [key for key, _, _ in _entries(each)])
        version = next(chosen, of_round[-1])
        title = f"Version {version.revision.round}, beside the one before it"
        self.app.push_screen(Read(title, versions_side_by_side(version.before, version.text)))

    @action
    async def action_map(self) -> None:
        if not self.dive.rounds():
            raise BadInput("No round has run yet.")
        self.console.navigator.resume(self.dive.rounds()[self._round - 1], "map")

    def action_search(self) -> None:
        self.dive.allow(DiveOptions(search=not self.state.search))
        say(self, self._search_line().plain)

    @action
    async def action_budget(self) -> None:
        await ask_for_budget(self, self.dive)

    @action
    async def action_export(self) -> None:
        project, document = self.dive.project, self.dive.document
        choices = {"hardened": Text("The final document"), "log": Text("The full log")}
        what = await ask(self, Choose("Export what?", choices))
        source = document.source or project.root / "claim.md"
        proposed = source.with_name(f"{source.stem}.{what}{'.md' if what == 'log' else source.suffix}")
        path = project.path(await ask(self, Write("To which file?", value=str(proposed))))
        if path.exists():
            await ask(self, Agree(f"Replace {path.name}?"))
        if what == "log":
            document.save_log(path)
        notes = [] if what == "log" else document.save(path)
        say(self, " ".join([f"Wrote {path}.", *notes]))

    @property
    def _step(self) -> Step:
        """A hardening that has stopped can always be given another round."""
        return next(iter(self.dive.steps()), None) or self.dive.step.round()

    @property
    def _round(self) -> int:
        return int((self._list.cursor or str(len(self.dive.rounds()))).replace(":", ".").partition(".")[0])

    @property
    def _rulings(self) -> str:
        return waiting_calls(self.state)

    @property
    def _task_here(self) -> Task | None:
        return self._hardening.tasks.get((self._list.cursor or "").partition(":task:")[2])

    def _search_line(self) -> Text:
        how = keyed("press {harden.search}")
        return search_line(self.state, how, how)

    def _next_step(self) -> Text:
        due = self._step.name
        if self.visit.busy:
            step = "The revision" if due == "rulings" else f"Round {len(self._hardening.closed) + 1}"
            return next_step("", f"{step} is running…")
        if self._task_here:
            aside = "{harden.export} exports" if self._hardening.finished else "{harden.go_on} goes on"
            return next_step(
                "{harden.answer}", "Answer this task", keyed(f"{{harden.reject}} drops it; {aside} without it")
            )
        if due == "rulings":
            return next_step("{harden.go_on}", f"Have the author apply {self._rulings}")
        if self._hardening.finished:
            return next_step(
                "{harden.export}",
                "Export the document",
                keyed("or {harden.accept} and {harden.reject} to accept and reject its changes"),
            )
        if due == "revision":
            fights = len(contradictions(self.state))
            aside = f"rule on {counted(fights, 'contradiction')} first" if fights else "read the reviews"
            return next_step("{harden.go_on}", "Have the author revise", keyed("or {harden.map} to ") + aside)
        return next_step(
            "{harden.go_on}", f"Run round {len(self._hardening.closed) + 1}", "changes stand unless you reject them"
        )


def _entries(version: Version) -> list[Entry]:
    revision, entries = version.revision, list[Entry]()
    for number, change in enumerate(revision.changes):
        mark = {True: ("✓ ", "good"), False: ("✗ ", "bad"), None: ("· ", "muted")}[version.decisions.get(number)]
        key, words = version.name(number), one_line(change.new[:300]) or "(cut)"
        entries.append(
            (key, Text.assemble((f"{key:4}", "muted"), mark, words), partial(change_detail, version, number))
        )
    if declined := [answer for answer in revision.answers if answer.action == "declined"]:
        label = Text(f"{revision.round:<4}  {counted(len(declined), 'finding')} declined", "caution")
        key = f"{revision.round}:declined:{id(version)}"  # a round may have several versions
        entries.append((key, label, partial(Group, answers_table(declined), BLANK)))
    return entries


def _as_it_is(label: Text, width: int) -> Text:
    return label
