"""A picture with the parts that matter outlined."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from macprobe.records.rectangle import Rectangle

MARK = "#e5007d"
STROKE = 3
MARGIN = 60
LEAST_CROP = (480, 240)
"""A small element is shown with enough around it to tell where it is."""


def marked(png: bytes, rectangles: Sequence[Rectangle], *, crop: bool = True) -> Image.Image:
    """With `crop`, only the rectangles and their surroundings. With no rectangle, the whole picture."""
    image = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGB")
    edges = [inside.edges for each in rectangles if (inside := each.within(image.size))]
    for each in edges:
        _outline(image, each)
    return image.crop(window(edges, image.size)) if crop and edges else image


def window(edges: Sequence[tuple[int, int, int, int]], size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The edges of a crop that shows these parts and their surroundings."""
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    left, right = _around(min(lefts), max(rights), LEAST_CROP[0], size[0])
    top, bottom = _around(min(tops), max(bottoms), LEAST_CROP[1], size[1])
    return left, top, right, bottom


def _outline(image: Image.Image, edges: tuple[int, int, int, int]) -> None:
    """Outside the part, so that it hides none of it, and edged with white, so that it shows on any colour."""
    left, top, right, bottom = edges
    for colour, out, width in (("white", 2 * STROKE + 1, STROKE + 2), (MARK, 2 * STROKE, STROKE)):
        far = min(right + out, image.width) - 1, min(bottom + out, image.height) - 1
        ImageDraw.Draw(image).rectangle((max(left - out, 0), max(top - out, 0), *far), outline=colour, width=width)


def _around(start: int, end: int, least: int, limit: int) -> tuple[int, int]:
    length = min(max(end - start + 2 * MARGIN, least), limit)
    first = min(max((start + end - length) // 2, 0), limit - length)
    return first, first + length
