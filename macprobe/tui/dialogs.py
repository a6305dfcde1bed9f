"""The small questions that the console asks. Escape answers None."""

from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from macprobe.records.text import clip, one_line
from macprobe.tui.keys import bindings, keyed
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import FittedBlock, Page

T = TypeVar("T")


def keys_line(*pairs: tuple[str, str]) -> Text:
    return Text("   ").join(Text.assemble((keyed(key), "accent.bold"), (f" {does}", "muted")) for key, does in pairs)


class Dialog(ModalScreen[T | None]):
    BINDINGS = bindings("dialog")
    KEYS: tuple[tuple[str, str], ...] = (("enter", "choose"), ("{dialog.cancel}", "cancel"))

    def __init__(self, title: str, about: RenderableType = "") -> None:
        super().__init__()
        self._heading = title
        self._about = Text(clip(about, 300), "muted") if isinstance(about, str) else about

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog"):
            yield FittedBlock(Text(self._heading, "accent.bold"))
            if self._about:
                yield FittedBlock(self._about, id="about")
            yield from self.body()
            yield FittedBlock(keys_line(*self.KEYS), id="keys")

    def body(self) -> ComposeResult:
        yield from ()

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Textual pops whichever screen is on top, so a second Enter would take the stage's screen away."""
        return super().dismiss(result) if self.is_active else AwaitComplete()


class Agree(Dialog[bool]):
    BINDINGS = bindings("agree")
    KEYS = (("{agree.yes}", "yes"), ("{agree.no}", "no"))


class Write(Dialog[str]):
    KEYS = (("enter", "save"), ("{dialog.cancel}", "cancel"))

    def __init__(self, title: str, about: str = "", value: str = "", *, required: bool = True) -> None:
        super().__init__(title, about)
        self._value, self._required = one_line(value), required

    def body(self) -> ComposeResult:
        yield Input(self._value, placeholder="Required" if self._required else "", select_on_focus=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip() or not self._required:
            self.dismiss(event.value.strip())


class Choose(Dialog[str]):
    """Typing narrows the choices."""

    BINDINGS = bindings("choose")
    KEYS = (("{choose.up}/{choose.down}", "move"), ("enter", "choose"), ("{dialog.cancel}", "cancel"))

    def __init__(
        self, title: str, choices: Mapping[str, Text], about: RenderableType = "", start: str | None = None
    ) -> None:
        super().__init__(title, about)
        self._choices, self._start = choices, start
        self._list = CursorList()
        self._list.can_focus = False

    def body(self) -> ComposeResult:
        yield Input(placeholder="Type to search")
        yield self._list

    def on_mount(self) -> None:
        self._narrow("", self._start)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list.cursor = None
        self._narrow(event.value, None if event.value else self._start)

    def on_input_submitted(self) -> None:
        if self._list.cursor:
            self.dismiss(self._list.cursor)

    on_cursor_list_chosen = on_input_submitted

    def action_step(self, steps: int) -> None:
        self._list.action_step(steps)

    def _narrow(self, search: str, cursor: str | None) -> None:
        words = search.casefold().split()
        fitting = [key for key, label in self._choices.items() if all(word in label.plain.casefold() for word in words)]
        self._list.show([ListLine(key, partial(self._draw, key)) for key in fitting], cursor)

    def _draw(self, key: str, width: int) -> Text:
        return self._choices[key]


class Tick(Dialog[list[str]]):
    BINDINGS = bindings("tick")
    KEYS = (("{tick.tick}", "tick"), ("{tick.done}", "done"), ("{dialog.cancel}", "cancel"))

    def __init__(self, title: str, choices: Mapping[str, Text], about: str = "") -> None:
        super().__init__(title, about)
        self._choices = choices
        self._ticked: set[str | None] = set()
        self._list = CursorList()

    def body(self) -> ComposeResult:
        yield self._list

    def on_mount(self) -> None:
        self._list.show([ListLine(key, partial(self._draw, key)) for key in self._choices])

    def action_tick(self) -> None:
        self._ticked ^= {self._list.cursor}
        self._list.refresh()

    on_cursor_list_chosen = action_tick

    def action_finish(self) -> None:
        self.dismiss([key for key in self._choices if key in (self._ticked or {self._list.cursor})])

    def _draw(self, key: str, width: int) -> Text:
        return Text.assemble(tick(key in self._ticked), self._choices[key])


def tick(ticked: bool) -> Text:
    return Text("◉ ", "accent") if ticked else Text("○ ", "muted")


class Read(Dialog[None]):
    BINDINGS = bindings("read")
    KEYS: tuple[tuple[str, str], ...] = (("{list.up}/{list.down}", "scroll"), ("{dialog.cancel}", "close"))
    DEFAULT_CLASSES = "full"

    def __init__(self, title: str, content: RenderableType, about: RenderableType = "") -> None:
        super().__init__(title, about)
        self._page = Page(content)

    def body(self) -> ComposeResult:
        yield self._page
