"""Screenshots that need no browser."""

import io

from PIL import Image, ImageDraw

LINE = 40


def page_of(lines, sidebar=(), height=None):
    """Line n lies at y = 24 + n * LINE."""
    image = Image.new("RGB", (640, height or 80 + LINE * len(lines)), "white")
    for x, column in ((24, lines), (460, sidebar)):
        for number, line in enumerate(column):
            ImageDraw.Draw(image).text(
                (x, 24 + number * (LINE if column is lines else 27)), line, "black", font_size=18
            )
    image.save(png := io.BytesIO(), "PNG")
    return png.getvalue()
