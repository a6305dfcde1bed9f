"""Writing the brief and the anti-brief, a step at a time. Every key press is kept as a draft."""

import os
import shlex
import subprocess
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import TextArea

from macprobe.engine import DiveOptions, Project
from macprobe.engine.assistant import Assistant, Offer
from macprobe.engine.briefs import Lesson, Source
from macprobe.errors import BadInput, MacprobeError
from macprobe.records.brief import Brief
from macprobe.records.text import clip
from macprobe.tui.asking import Dismissed, action, ask, say
from macprobe.tui.dialogs import Agree
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.brief_fields import FIELDS, Field
from macprobe.tui.screens.brief_help import SourceDialog, SuggestionsDialog
from macprobe.tui.screens.frame import Framed, next_step, stage_tabs
from macprobe.tui.screens.lessons import LessonsDialog
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.views.terminal.assistant import facts_table
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack

_PROSE = ("question", "context")
"""The fields into which a document may be pasted."""


class BriefScreen(Framed):
    AUTO_FOCUS = "TextArea"
    BINDINGS = bindings("brief")

    def __init__(self, project: Project, field: str) -> None:
        super().__init__()
        self._briefs, self._draft = project.briefs, project.briefs.draft()
        self._assistant = Assistant(project, project.root, DiveOptions())
        self._waiting = ""
        self._step = next(step for step in FIELDS if step.key == field)
        self._steps, self._guidance, self._notes = CursorList(id="steps"), FittedBlock(id="guidance"), Page(id="notes")
        self._field = TextArea(id="field", highlight_cursor_line=False)
        self._steps.can_focus = self._notes.can_focus = False

    def body(self) -> ComposeResult:
        with Horizontal():
            yield self._steps
            with Vertical():
                yield from (self._guidance, self._field, self._notes)

    def on_mount(self) -> None:
        self.bar.show(stage_tabs("brief", "brief"), Text("New dive", "bold"))
        self.headline.show(
            Text("Your draft, as you left it." if self._draft.typed else "What you type is kept as a draft.", "muted")
        )
        self._open(self._step)
        if not self._draft.typed and self._draft.lessons():
            self.action_lessons()

    def on_text_area_changed(self) -> None:
        before, now = self._draft.typed.get(self._step.key, ""), self._field.text
        if now != before:
            self._draft.write(self._step.key, now)
            self._draw()
            if self._step.key in _PROSE and (pasted := _inserted(before, now)).count("\n") > 2:
                self._offer_source(pasted)

    def on_cursor_list_moved(self) -> None:
        self._open(next(step for step in FIELDS if step.key == self._steps.cursor))

    def action_enter(self) -> None:
        """In a list, Enter ends a line, and on an empty line ends the list."""
        if self._step.is_list and self._field.document.get_line(self._field.cursor_location[0]).strip():
            self._field.insert("\n")
        elif self._step == FIELDS[-1]:
            self.action_finish()
        elif not self._opens_named_source():
            self.action_step(1)

    def action_step(self, steps: int) -> None:
        self.on_text_area_changed()
        self._open(FIELDS[(FIELDS.index(self._step) + steps) % len(FIELDS)])

    @action
    async def action_lessons(self) -> None:
        if not (offered := self._draft.lessons()):
            raise BadInput("Earlier dives offer this brief nothing more.")
        self.app.push_screen(LessonsDialog(offered, self._take, self._briefs.dismiss), self._go_on_typing)

    def _go_on_typing(self, text: str | None) -> None:
        self._field.insert(text or "")
        self._draw()

    def _take(self, lesson: Lesson) -> None:
        self._draft.take(lesson)
        self._open(self._step)

    def _opens_named_source(self) -> bool:
        """Whether the question is the path of a document, which is then offered."""
        typed = self._field.text
        is_path = self._step.key == "question" and "\n" not in typed and self._source_in(typed)
        if is_path:
            self._offer_source(typed)
        return bool(is_path)

    def _source_in(self, text: str) -> Source | None:
        try:
            return self._draft.source_in(text)
        except BadInput as problem:
            say(self, str(problem), problem=True)
            return None

    @action
    async def _offer_source(self, text: str) -> None:
        field = self._step.key
        if source := self._source_in(text):
            withhold = await ask(self, SourceDialog(source))
            self._draft.write(field, self._field.text.replace(text, "", 1))
            self._draft.start_from(source, withhold=withhold)
            self._open(self._step)

    @action
    async def action_draft(self) -> None:
        await self._help(
            "Have a seat draft the rest?", lambda brief: self._assistant.to_draft(brief, self._draft.source())
        )

    @action
    async def action_check(self) -> None:
        await self._help("Have a seat check the wording?", self._assistant.to_check)

    async def _help(self, question: str, prepare: Callable[[Brief], Awaitable[Offer]]) -> None:
        if self._waiting or self._opens_named_source():
            raise Dismissed
        self.on_text_area_changed()
        try:
            self._wait("Estimating the cost…")
            with self.console.typeahead.held():
                offer = await prepare(self._draft.so_far())
            self._wait("")
            await ask(self, Agree(question, facts_table(offer.terms)))
            self._wait(f"{offer.request.label} with {offer.seat.name}…")
            suggestions = await self._assistant.take(offer)
        finally:
            self._wait("")
        if not self.is_attached:  # asking again replays the answer for nothing
            raise Dismissed
        if not suggestions:
            return say(self, f"{offer.seat.name} has nothing to suggest.")
        taken = await ask(self, SuggestionsDialog(offer.seat.name, suggestions))
        self._draft.accept(taken.suggestions)
        self._open(next(step for step in FIELDS if step.key == suggestions[0].section))
        return self.action_finish() if taken.then_save else None

    def _wait(self, doing: str) -> None:
        self._waiting = doing
        if self.is_attached:
            self._draw()

    def action_home(self) -> None:
        self.console.go_home()

    @action
    async def action_finish(self) -> None:
        self.on_text_area_changed()
        if self._waiting:  # or its cost would miss the dive
            raise BadInput("A seat is still answering.")
        if missing := [step for step in FIELDS if step.required and not self._draft.typed.get(step.key, "").strip()]:
            self._open(missing[0])
            raise BadInput(f"The {missing[0].name.lower()} is required.")
        brief = self._draft.finished()
        if doubts := brief.doubts():
            await ask(self, Agree("Keep the anti-brief as it is?", Text("\n\n".join(doubts))))
        path = self._draft.save()
        try:
            await self.console.navigator.start_dive(path, drafted=self._draft.discard)
        except BaseException:
            path.unlink()  # the draft still has every word
            raise

    @action
    async def action_editor(self) -> None:
        file = self._draft.editor_file()
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        with self.app.suspend():
            status = subprocess.run(f"{editor} {shlex.quote(str(file))}", shell=True, check=False).returncode
        self._draft.read_back(keyed("The brief ({brief.editor} opens it again)"))
        self._open(self._step)
        if status:
            raise BadInput(f'Your editor, "{editor}", ended with status {status}. It is taken from $VISUAL or $EDITOR.')

    def _open(self, step: Field) -> None:
        self._step = step
        self._field.load_text(self._draft.typed.get(step.key, ""))
        self._field.move_cursor(self._field.document.end)
        title = Text.assemble((step.name, "accent.bold"), ("  required" if step.required else "  optional", "muted"))
        self._guidance.show(Group(title, Text(step.guidance)))
        self._draw()

    def _draw(self) -> None:
        step = self._step
        self._steps.show([ListLine(each.key, partial(self._draw_step, each)) for each in FIELDS], step.key)
        example = hanging([(Text("Example", "muted.bold"), Text(step.example, "muted"))])
        try:
            doubts = (Text(doubt, "caution") for doubt in self._draft.so_far().doubts())
            self._notes.show(stack([*doubts, example, self._learned(), self._offers()]))
        except BadInput as problem:
            self._notes.show(Group(Text(str(problem), "caution"), example))
        if self._waiting:
            self.next.show(next_step("", self._waiting))
        elif step == FIELDS[-1]:
            self.next.show(next_step("{brief.enter}", "Save the brief and freeze its evidence"))
        else:
            following = FIELDS[FIELDS.index(step) + 1].name
            self.next.show(
                next_step("{brief.enter}", f"Go on to {following}", "on an empty line" if step.is_list else "")
            )

    def _draw_step(self, step: Field, width: int) -> Text:
        filled = self._draft.typed.get(step.key, "").strip()
        mark = ("✓ ", "good") if filled else ("• ", "caution") if step.required else ("  ", "")
        return Text.assemble(mark, (step.name, "" if filled or step.required else "muted"))

    def _offers(self) -> Group | None:
        with suppress(MacprobeError):  # said in full, and trust asked for, when the key is pressed
            if not self._assistant.seat():
                return None
        offers = {
            "{brief.draft}": "Draft options, cruxes, anti-brief and evidence",
            "{brief.check}": "Check for lines that read two ways",
        }
        table = hanging((Text(keyed(key), "accent.bold"), Text(does)) for key, does in offers.items())
        return Group(BLANK, heading("A seat can help; you see the cost first"), table)

    def _learned(self) -> Group:
        notes = hanging(
            (Text(lesson.what, "muted"), Text(clip(lesson.text, 120))) for lesson in self._draft.lessons()[:4]
        )
        try:
            sitting = self._draft.panel()
        except MacprobeError:  # said in full, and trust asked for, when the dive starts
            sitting = []
        panel = hanging((Text(each.seat.name), Text(f"{each.seat.lab}, {each.reason}", "muted")) for each in sitting)
        sections = {keyed("From earlier dives ({brief.lessons} to accept)"): notes, "Proposed panel": panel}
        return stack(Group(BLANK, heading(title), table) for title, table in sections.items() if table.row_count)


def _inserted(before: str, now: str) -> str:
    start = _shared(before, now)
    return now[start : len(now) - _shared(before[start:][::-1], now[start:][::-1])]


def _shared(one: str, other: str) -> int:
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 - these are not paths
