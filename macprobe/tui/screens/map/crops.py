"""Beside the positions, the part of a picture that the row cites."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from macprobe.errors import BadInput
from macprobe.tui.dialogs import keys_line
from macprobe.tui.widgets.page import FittedBlock
from macprobe.views.model.crops import Crop

if TYPE_CHECKING:
    from PIL.Image import Image
    from textual.widget import Widget


class CropPane(Vertical):
    """Hidden while the row cites no picture."""

    def __init__(self, raw: Path) -> None:
        super().__init__(id="crop")
        self._raw, self.display = raw, False
        self._crops: list[Crop] = []
        self._at = 0
        self._caption, self._keys, self._frame = FittedBlock(), FittedBlock(), Container(id="frame")

    def compose(self) -> ComposeResult:
        yield from (self._caption, self._frame, self._keys)

    def show(self, crops: list[Crop]) -> None:
        if crops != self._crops:
            self._crops, self._at, self.display = crops, 0, bool(crops)
            self.call_after_refresh(self._draw)

    def turn(self) -> None:
        self._at = (self._crops.index(self._crop) + 1) % len(self._crops)
        self.call_after_refresh(self._draw)

    def open_outside(self) -> None:
        from macprobe.tui.graphics import open_outside

        open_outside(self.app, self._crop.file(self._raw))

    @property
    def _crop(self) -> Crop:
        if not self._crops:
            raise BadInput("This row cites no picture.")
        return self._crops[self._at]

    async def _draw(self) -> None:
        await self._frame.remove_children()
        if not self._crops:
            return
        self._caption.show(Text(self._crop.place, "violet"))
        keys = [("{map.next_picture}", f"next ({self._at + 1}/{len(self._crops)})")] * (len(self._crops) > 1)
        try:
            picture = self._widget_for(self._crop.image(self._raw))
            keys.insert(0, ("{map.open_picture}", "open outside"))
        except BadInput as missing:
            picture = FittedBlock(Text(str(missing), "muted"))
        self._keys.show(keys_line(*keys))
        await self._frame.mount(picture)

    def _widget_for(self, image: "Image") -> "Widget":
        from macprobe.tui.graphics import image_widget
        from macprobe.tui.widgets.sketch import FittedSketch

        real = image_widget(self.app)
        return real(image, classes="real") if real else FittedSketch(image)
