"""What earlier dives offer a new brief, each accepted or dismissed with one key."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.console import Group
from rich.text import Text
from textual import events
from textual.app import ComposeResult

from macprobe.engine.briefs import Lesson
from macprobe.records.text import clip
from macprobe.tui.dialogs import Dialog
from macprobe.tui.keys import bindings
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import FittedBlock
from macprobe.views.terminal.layout import BLANK


class LessonsDialog(Dialog[str]):
    """Someone who types or pastes their question closes it, and its result is that text."""

    BINDINGS = bindings("lessons")
    KEYS = (
        ("{lessons.accept}", "accept"),
        ("{lessons.dismiss}", "dismiss for good"),
        ("{list.up}/{list.down}", "move"),
        ("{lessons.close}", "leave the rest"),
    )

    def __init__(
        self, lessons: Sequence[Lesson], accept: Callable[[Lesson], None], refuse: Callable[[Lesson], None]
    ) -> None:
        super().__init__("From earlier dives", "Only what you accept reaches a seat.")
        self._accept, self._refuse = accept, refuse
        self._lessons = {lesson.id: lesson for lesson in lessons}
        self._list, self._whole = CursorList(), FittedBlock()

    def body(self) -> ComposeResult:
        yield from (self._list, self._whole)

    def on_mount(self) -> None:
        self._show()

    def on_key(self, event: events.Key) -> None:
        bound = self.active_bindings.get(event.key)
        if event.is_printable and not (bound and bound.node is self):
            event.stop()
            self.dismiss(event.character)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.dismiss(event.text)

    def on_cursor_list_moved(self) -> None:
        lesson = self._lessons[self._list.cursor or ""]
        fate = Text(f'From "{clip(lesson.origin, 60)}". Accepted, it joins the {lesson.becomes}.', "muted")
        self._whole.show(Group(BLANK, Text(clip(lesson.text, 300)), fate))

    def action_answer(self, accepted: bool) -> None:
        lesson = self._lessons.pop(self._list.cursor or "")
        (self._accept if accepted else self._refuse)(lesson)
        if self._lessons:
            self._show()
        else:
            self.dismiss("")

    def _show(self) -> None:
        self._list.show([ListLine(key, partial(_draw, lesson)) for key, lesson in self._lessons.items()])
        self.on_cursor_list_moved()


def _draw(lesson: Lesson, width: int) -> Text:
    return Text.assemble((f"{lesson.what:22}", "muted"), clip(lesson.text, 200))
