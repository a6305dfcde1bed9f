"""A list with a cursor that draws only the lines in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from macprobe.tui.keys import bindings


@dataclass(frozen=True)
class ListLine:
    key: str | None
    """None for a heading, on which the cursor cannot rest. Lines that follow each other may share one."""
    draw: Callable[[int], Text]
    """Given the width."""


def fitted(left: Text, right: Text, width: int) -> Text:
    """`left`, cut or padded so that `right` ends at the edge."""
    left = left.copy()
    left.truncate(max(width - right.cell_len, 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, right)


class CursorList(ScrollView, can_focus=True):
    BINDINGS = bindings("list")

    class Moved(Message):
        pass

    class Chosen(Message):
        """A click on the line that the cursor was already on."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[ListLine] = ()
        self._places: dict[str, list[int]] = {}
        self._strips: LRUCache[object, Strip] = LRUCache(400)
        self.keys: list[str] = []
        self.cursor: str | None = None

    def show(self, lines: Sequence[ListLine], cursor: str | None = None) -> None:
        """The cursor stays on its line or, if that is gone, in its place."""
        place = self.keys.index(self.cursor) if self.cursor else 0
        resized = len(lines) != len(self._lines)
        stays_full = min(len(lines), len(self._lines)) > self.size.height > 0
        self._lines = lines
        self._places = {}
        for number, line in enumerate(lines):
            if line.key is not None:
                self._places.setdefault(line.key, []).append(number)
        self.keys = list(self._places)
        self.virtual_size = Size(0, len(lines))
        wanted = cursor or self.cursor
        self.cursor = wanted if wanted in self._places else self._key_at(place)
        self.refresh(layout=resized)
        if cursor and (stays_full or not resized):
            self._reveal()
        if cursor and resized:
            self.call_after_refresh(self._reveal)  # once it has its new height

    def action_step(self, steps: int) -> None:
        if self.cursor:
            self._move_to(self._key_at(self.keys.index(self.cursor) + steps))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        number = self.scroll_offset.y + offset.y if offset else len(self._lines)
        if number < len(self._lines) and (key := self._lines[number].key):
            if key == self.cursor:
                self.post_message(self.Chosen())
            self._move_to(key)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines)

    def render_line(self, y: int) -> Strip:
        number, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        if number >= len(self._lines):
            return Strip.blank(width, self.rich_style)
        line = self._lines[number]
        here = line.key is not None and line.key == self.cursor
        text = Text.assemble(("▌" if here else " ", "accent"), line.draw(width - 1), style="cursor" if here else "")
        look = (text.plain, tuple(text.spans), width, self.app.theme)
        if look not in self._strips:
            options = self.app.console.options.update(width=width, no_wrap=True, overflow="ellipsis", justify="left")
            self._strips[look] = Strip(self.app.console.render_lines(text, options)[0]).apply_style(self.rich_style)
        return self._strips[look]

    def _key_at(self, place: int) -> str | None:
        return self.keys[max(0, min(place, len(self.keys) - 1))] if self.keys else None

    def _move_to(self, key: str | None) -> None:
        if key != self.cursor:
            for moved in filter(None, (self.cursor, key)):
                self.refresh_lines(self._places[moved][0], len(self._places[moved]))
            self.cursor = key
            self._reveal()
            self.post_message(self.Moved())

    def _reveal(self) -> None:
        if self.cursor:
            numbers = self._places[self.cursor]
            around = Region(0, max(numbers[0] - 1, 0), 1, len(numbers) + 2)
            self.scroll_to_region(around, animate=False, immediate=True, force=True)
