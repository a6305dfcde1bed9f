"""Rich renderables on screen."""

import asyncio
from collections.abc import Iterator
from itertools import islice

from rich.console import Group, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Static

from macprobe.tui.keys import keyed, rebound
from macprobe.views.terminal.layout import BLANK

LINES_AT_A_TIME = 30


class FittedBlock(Static):
    """As tall as what it shows."""

    def __init__(self, content: RenderableType = BLANK, id: str | None = None) -> None:
        # In a group, Text stays with Rich, which knows the palette's style names.
        super().__init__(Group(content), id=id, markup=False)
        self._shown = content

    def show(self, content: RenderableType) -> None:
        if content != self._shown:
            self._shown = content
            self.update(Group(content), layout=not (self.styles.height and self.styles.height.is_cells))


class Page(ScrollView, can_focus=True):
    """Scrolls. It is laid out once for each width, so a long page costs nothing to move through."""

    BINDINGS = [rebound("list.down", "scroll_down"), rebound("list.up", "scroll_up")]

    def __init__(self, content: RenderableType = BLANK, id: str | None = None) -> None:
        super().__init__(id=id)
        self._content, self._end_only = content, False
        self._lines: list[list[Segment]] = []
        self._strips: dict[int, Strip] = {}
        self._style, self._blank = Style(), Strip([])
        self._laid_out_for = 0

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._repaint))

    def _repaint(self) -> None:
        self._lay_out()
        self.refresh()

    def on_resize(self) -> None:
        if self._laid_out_for != self.scrollable_content_region.width:
            self._repaint()
        self.virtual_size = Size(self._laid_out_for, max(len(self._lines), self.size.height))

    def show(self, content: RenderableType, *, from_top: bool = False, end_only: bool = False) -> None:
        self._content, self._end_only = content, end_only
        self._lay_out()
        if from_top:
            self.scroll_to(y=0, animate=False, immediate=True)

    async def show_long(self, content: RenderableType) -> None:
        """From its top. It is laid out a little at a time, so that keys are heard meanwhile."""
        width, theme = self.scrollable_content_region.width, self.app.theme
        coming, lines = self._rendered(content, width), []
        while width and (more := list(islice(coming, LINES_AT_A_TIME))):
            lines += more
            await asyncio.sleep(0)
        if not width or (width, theme) != (self.scrollable_content_region.width, self.app.theme):
            return self.show(content, from_top=True)
        self._content, self._end_only = content, False
        self._put(lines, width)
        return self.scroll_to(y=0, animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        if (line := self.scroll_offset.y + y) >= len(self._lines):
            return self._blank
        if line not in self._strips:
            self._strips[line] = Strip(Segment.apply_style(self._lines[line], self._style), self._laid_out_for)
        return self._strips[line]

    def _lay_out(self) -> None:
        self._laid_out_for = width = self.scrollable_content_region.width
        if width:
            lines = list(self._rendered(self._content, width))
            self._put(lines[-self.size.height :] if self._end_only else lines, width)

    def _rendered(self, content: RenderableType, width: int) -> Iterator[list[Segment]]:
        options = self.app.console.options.update(width=width, height=None, markup=False, highlight=False)
        yield from Segment.split_and_crop_lines(
            self.app.console.render(content, options), width, include_new_lines=False
        )

    def _put(self, lines: list[list[Segment]], width: int) -> None:
        drawn = max(len(lines), len(self._lines))
        self._lines, self._strips, self._laid_out_for, self._style = lines, {}, width, self.rich_style
        self._blank = Strip.blank(width, self._style)
        # A new size lays out the whole screen, so pages that fit all have the same.
        self.virtual_size = Size(width, max(len(lines), self.size.height))
        self.refresh_lines(0, drawn)


class PagedPage(Page, can_focus=False):
    """For what must not be missed. Its last line says how much is below, and which key shows that."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key = key

    def turn(self) -> None:
        """After the end comes the top."""
        line = self.scroll_offset.y + self.size.height - 1 if self._below else 0
        self.scroll_to(y=line, animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        if y < self.size.height - 1 or not self._below:
            return super().render_line(y)
        hint = Text(keyed(f"↓ {self._below + 1} more lines. Press {self._key} to read on."), "caution")
        (line, *_) = self.app.console.render_lines(hint, self.app.console.options.update_width(self._laid_out_for))
        return Strip(line).apply_style(self.rich_style)

    @property
    def _below(self) -> int:
        return max(len(self._lines) - self.scroll_offset.y - self.size.height, 0)
