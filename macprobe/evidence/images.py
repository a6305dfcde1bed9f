"""Images as PNG: without their metadata for the freeze, and small enough for any provider."""

import io
import warnings

from PIL import Image, ImageOps

from macprobe.evidence.admission import Unreadable

MAX_PIXELS = 50_000_000
KEPT_PIXELS = 12_000_000
SENT_SIDE = 2_000
SENT_BYTES = 3_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def bare_png(content: bytes) -> tuple[bytes, tuple[int, int]]:
    """The first frame, upright, and its size."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = _decoded(content)
    except Image.DecompressionBombError:
        raise Unreadable(f"an image of more than {MAX_PIXELS // 1_000_000} megapixels") from None
    except (OSError, ValueError, SyntaxError):
        raise Unreadable("a broken image, or not PNG, JPEG, GIF or WebP") from None
    if (pixels := image.width * image.height) > KEPT_PIXELS:
        image = _scaled(image, (KEPT_PIXELS / pixels) ** 0.5)
    return _encoded(image), image.size


def sendable_png(png: bytes) -> bytes:
    image: Image.Image = Image.open(io.BytesIO(png), formats=["PNG"])
    if max(image.size) <= SENT_SIDE and len(png) <= SENT_BYTES:
        return png
    # Shrunk whole, a long page would be an unreadable strip.
    image = image.crop((0, 0, image.width, min(image.height, max(SENT_SIDE, 2 * image.width))))
    image.thumbnail((SENT_SIDE, SENT_SIDE))
    while len(png := _encoded(image)) > SENT_BYTES:
        image = _scaled(image, 0.9 * (SENT_BYTES / len(png)) ** 0.5)
    return png


def size_of(png: bytes) -> tuple[int, int]:
    return Image.open(io.BytesIO(png), formats=["PNG"]).size


def _decoded(content: bytes) -> Image.Image:
    opened = Image.open(io.BytesIO(content), formats=_FORMATS)
    if opened.width * opened.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    upright = ImageOps.exif_transpose(opened).convert("RGBA")
    # Pasting on white leaves behind the metadata and whatever transparent pixels hide.
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    return flat


def _scaled(image: Image.Image, factor: float) -> Image.Image:
    return image.resize((max(int(image.width * factor), 1), max(int(image.height * factor), 1)))


def _encoded(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()
