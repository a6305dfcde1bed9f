"""Writing the brief and the anti-brief, a step at a time. Every key press is kept as a draft."""

import os
import shlex
import subprocess
from functools import partial

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import TextArea

from macprobe.engine import Project
from macprobe.engine.briefs import Lesson
from macprobe.errors import BadInput, MacprobeError
from macprobe.records.text import clip
from macprobe.tui.asking import action, ask
from macprobe.tui.dialogs import Agree
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.screens.brief_fields import FIELDS, Field
from macprobe.tui.screens.frame import Framed, next_step, stage_tabs
from macprobe.tui.screens.lessons import LessonsDialog
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import FittedBlock, Page
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack


class BriefScreen(Framed):
    AUTO_FOCUS = "TextArea"
    BINDINGS = bindings("brief")

    def __init__(self, project: Project, field: str) -> None:
        super().__init__()
        self._briefs, self._draft = project.briefs, project.briefs.draft()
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
        if self._field.text != self._draft.typed.get(self._step.key, ""):
            self._draft.write(self._step.key, self._field.text)
            self._draw()

    def on_cursor_list_moved(self) -> None:
        self._open(next(step for step in FIELDS if step.key == self._steps.cursor))

    def action_enter(self) -> None:
        """In a list, Enter ends a line, and on an empty line ends the list."""
        if self._step.is_list and self._field.document.get_line(self._field.cursor_location[0]).strip():
            self._field.insert("\n")
        elif self._step == FIELDS[-1]:
            self.action_finish()
        else:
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

    def action_home(self) -> None:
        self.console.go_home()

    @action
    async def action_finish(self) -> None:
        self.on_text_area_changed()
        if missing := [step for step in FIELDS if step.required and not self._draft.typed.get(step.key, "").strip()]:
            self._open(missing[0])
            raise BadInput(f"The {missing[0].name.lower()} is required.")
        brief = self._draft.finished()
        if doubts := brief.doubts():
            await ask(self, Agree("Keep the anti-brief as it is?", Text("\n\n".join(doubts))))
        path = self._briefs.save(brief)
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
            self._notes.show(stack([*doubts, example, self._learned()]))
        except BadInput as problem:
            self._notes.show(Group(Text(str(problem), "caution"), example))
        if step == FIELDS[-1]:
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
