"""A picture in coloured cells, as large as its place."""

from PIL.Image import Image
from textual.widget import Widget

from macprobe.views.terminal.picture import Sketch


class FittedSketch(Widget):
    def __init__(self, image: Image) -> None:
        super().__init__()
        self._image = image

    def render(self) -> Sketch:
        return Sketch(self._image, max(2 * self.size.height, 2))
