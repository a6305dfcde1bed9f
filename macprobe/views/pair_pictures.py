"""The two pictures of a pair, with what changed outlined."""

from pathlib import Path
from typing import Literal

from PIL import Image

from macprobe.errors import CheckFailed
from macprobe.evidence.marking import marked, window
from macprobe.evidence.pixels import drop_at
from macprobe.evidence.raw import RawFolder
from macprobe.records.base import digest
from macprobe.records.pairs import ScreenshotPair
from macprobe.records.rectangle import Rectangle

When = Literal["Before", "After"]
SIDES: tuple[When, ...] = ("Before", "After")
_GAP = 24


def pair_image(raw: Path | None, shot: ScreenshotPair, place: Rectangle | None, side: When) -> Image.Image:
    """Cropped to `place`, or in the earlier picture to where that was. CheckFailed if `raw` lacks a picture."""
    if not raw:
        raise CheckFailed("The raw folder is not at hand.")
    folder, earlier = RawFolder(raw), side == "Before"
    png = folder.read(shot.before if earlier else shot.after, ".png")
    image = marked(png, shot.marks_before if earlier else shot.marks_after, crop=False)
    if not place:
        return image
    drop = drop_at(png, folder.read(shot.after, ".png"), place) if earlier else 0
    left, top, right, bottom = place.edges
    return image.crop(window([(left, top - drop, right, bottom - drop)], image.size))


def pair_file(raw: Path, shot: ScreenshotPair) -> Path:
    """Both whole, the earlier on the left, for a viewer. It stays under raw/, out of git."""
    before, after = (pair_image(raw, shot, None, side) for side in SIDES)
    both = Image.new("RGB", (before.width + _GAP + after.width, max(before.height, after.height)), "grey")
    both.paste(before)
    both.paste(after, (before.width + _GAP, 0))
    path = raw / "marked" / f"{digest([shot.before, shot.after])}.png"
    path.parent.mkdir(exist_ok=True)
    both.save(path)
    return path
