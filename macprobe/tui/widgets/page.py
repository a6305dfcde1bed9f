"""Rich renderables on screen."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Static

from macprobe.tui.keys import keyed, rebound
from macprobe.views.terminal.layout import BLANK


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
        self._strips: list[Strip] = []
        self._blank = Strip([])
        self._laid_out_for = 0

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._repaint))

    def _repaint(self) -> None:
        self._lay_out()
        self.refresh()

    def on_resize(self) -> None:
        if self._laid_out_for != self.scrollable_content_region.width:
            self._repaint()
        self.virtual_size = Size(self._laid_out_for, max(len(self._strips), self.size.height))

    def show(self, content: RenderableType, *, from_top: bool = False, end_only: bool = False) -> None:
        self._content, self._end_only = content, end_only
        self._lay_out()
        if from_top:
            self.scroll_to(y=0, animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        line = self.scroll_offset.y + y
        return self._strips[line] if line < len(self._strips) else self._blank

    def _lay_out(self) -> None:
        self._laid_out_for = width = self.scrollable_content_region.width
        if not width:
            return
        options = self.app.console.options.update(width=width, height=None, markup=False, highlight=False)
        lines, style = self.app.console.render_lines(self._content, options), self.rich_style
        lines = lines[-self.size.height :] if self._end_only else lines
        drawn = max(len(lines), len(self._strips))
        self._strips, self._blank = [Strip(line).apply_style(style) for line in lines], Strip.blank(width, style)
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
        return max(len(self._strips) - self.scroll_offset.y - self.size.height, 0)
