"""The freeze exactly as seats see it: every source, redacted, and every picture."""

import re
from functools import partial
from io import BytesIO

from PIL import Image
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, TextArea

from macprobe.engine.sources import Sources
from macprobe.errors import BadInput, MacprobeError
from macprobe.tui.asking import action
from macprobe.tui.dialogs import Dialog
from macprobe.tui.graphics import open_outside
from macprobe.tui.keys import bindings
from macprobe.tui.widgets.cursor_list import CursorList, ListLine
from macprobe.tui.widgets.page import Page
from macprobe.views.terminal.picture import Sketch


class BrowseDialog(Dialog[None]):
    DEFAULT_CLASSES = "full"
    BINDINGS = bindings("evidence")
    KEYS = (
        ("{evidence.up}/{evidence.down}", "source"),
        ("tab", "read it"),
        ("{evidence.open}", "open picture outside"),
        ("{dialog.cancel}", "close"),
    )

    def __init__(self, sources: Sources, headline: Text) -> None:
        super().__init__("What the seats can see", headline)
        self._sources = sources
        self._list, self._picture = CursorList(id="sources"), Page()
        self._text = TextArea(read_only=True, show_line_numbers=True, show_cursor=False, soft_wrap=False)
        self._list.can_focus = False

    def body(self) -> ComposeResult:
        yield Input(placeholder="Type to search the names")
        yield Horizontal(self._list, self._text, self._picture, id="browse")

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value.casefold())

    def action_step(self, steps: int) -> None:
        self._list.action_step(steps)

    def on_cursor_list_moved(self) -> None:
        name = self._list.cursor or ""
        picture = name in self._sources.pictures
        self._picture.display, self._text.display = picture, not picture
        try:
            if picture:
                self._picture.show(Sketch(Image.open(BytesIO(self._sources.png(name)))), from_top=True)
            else:
                self._show_text(name)
        except MacprobeError as error:
            self._picture.display, self._text.display, self._text.text = False, True, str(error)

    def _show_text(self, name: str) -> None:
        if not name:
            return self._text.load_text("")
        whole = self._sources.whole(name)
        self._text.show_line_numbers = not whole.numbers  # a diff brings the file's own
        return self._text.load_text(whole.numbered if whole.numbers else whole.text)

    @action
    async def action_open_outside(self) -> None:
        if (name := self._list.cursor or "") not in self._sources.pictures:
            raise BadInput("Only a picture opens outside.")
        open_outside(self.app, self._sources.path(name))

    def _narrow(self, search: str) -> None:
        found = [name for name in self._sources.names if search in name.casefold()]
        self._list.show([ListLine(name, partial(self._draw, name)) for name in found])
        self.on_cursor_list_moved()

    def _draw(self, name: str, width: int) -> Text:
        short = re.sub(r"^https?://[^/]+", "", name)
        shown = short if len(short) < width else "…" + short[1 - width :]
        style = "violet" if name in self._sources.pictures else "accent" if name in self._sources.named else ""
        return Text(shown, style)
