"""A picture in a terminal's cells, two pixels to each."""

from dataclasses import dataclass

from PIL import Image
from rich.color import Color
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

MAX_PIXELS_HIGH = 240


@dataclass(frozen=True)
class Sketch:
    image: Image.Image
    pixels_high: int = MAX_PIXELS_HIGH

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if console.no_color or not console.color_system:
            return
        image = self.image.convert("RGB")
        image.thumbnail((options.max_width, self.pixels_high))
        pixels, row = image.tobytes(), 3 * image.width

        def colour(at: int) -> Color:
            return Color.from_rgb(*pixels[at : at + 3])

        for top in range(0, len(pixels) - row, 2 * row):
            yield from (
                Segment("▀", Style(color=colour(at), bgcolor=colour(at + row))) for at in range(top, top + row, 3)
            )
            yield Segment.line()
