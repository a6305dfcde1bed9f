"""Where two screenshots differ. Their rows are aligned as a diff aligns lines, so content that only moved is alike."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from macprobe.records.rectangle import Rectangle

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Marks = tuple[Rectangle, ...]

NOISE = 16
"""Of 255, in any channel."""
SPECK = 3
"""A cell with no more changed pixels than this is noise."""
CELL = 8
MAX_RECTANGLES = 24
_GUTTER_WIDTH, _GUTTER_CROSSINGS, _MAX_GUTTERS = 12, 10, 4
_BESIDE, _LONG_GAP = 40, 60


def differences(before_png: bytes, after_png: bytes, cut_at: int) -> tuple[Marks, Marks]:
    """What to mark in each. A picture at least `cut_at` high may show only a part of its page."""
    before, after = _pixels(before_png), _pixels(after_png)
    if before.shape[1] != after.shape[1]:
        return _rectangles(np.ones(before.shape[:2], bool)), _rectangles(np.ones(after.shape[:2], bool))
    readings = []
    if before.shape == after.shape:
        if not (in_place := _unlike(before, after)).any():
            return (), ()
        readings.append((in_place, in_place))
    readings += [_aligned(before, after, cut_at), _by_column(before, after, cut_at)]
    # Each reading accounts for every difference, so the one that marks least is the plainest.
    old, new = min(readings, key=lambda masks: sum(_cells(mask, CELL).sum() for mask in masks))
    return _rectangles(old), _rectangles(new)


def drop_at(before_png: bytes, after_png: bytes, place: Rectangle) -> int:
    """How far down the content at this place in the later picture has moved."""
    columns = slice(max(place.x - _BESIDE, 0), place.x + place.width + _BESIDE)
    old, new = (_Bands(_pixels(png)[:, columns]) for png in (before_png, after_png))
    drop = 0
    for tag, i, i_end, j, j_end in old.against(new):
        for was, now in zip(old.tops[i:i_end], new.tops[j:j_end], strict=True) if tag == "equal" else ():
            if now > place.y + place.height // 2:
                return drop
            drop = now - was
    return drop


def _pixels(png: bytes) -> Pixels:
    return np.asarray(Image.open(BytesIO(png), formats=["PNG"]).convert("RGB"))


def _unlike(one: Pixels, other: Pixels) -> Mask:
    far = np.maximum(one, other) - np.minimum(one, other) > NOISE
    return far[..., 0] | far[..., 1] | far[..., 2]


def _ink(picture: Pixels) -> Mask:
    """The pixels that differ from the one above."""
    return _unlike(picture, np.concatenate([picture[:1], picture[:-1]]))


def _by_column(before: Pixels, after: Pixels, cut_at: int) -> tuple[Mask, Mask]:
    """A sidebar stays where it is while the text beside it moves."""
    quiet = np.maximum(_ink(before).sum(axis=0), _ink(after).sum(axis=0)) <= _GUTTER_CROSSINGS
    ends, width = np.flatnonzero(np.diff(quiet, prepend=False, append=False)).reshape(-1, 2), len(quiet)
    gutters = [(left, right) for left, right in ends if left and right < width and right - left >= _GUTTER_WIDTH]
    widest = sorted(gutters, key=lambda gutter: gutter[0] - gutter[1])[:_MAX_GUTTERS]
    cuts = [0, *sorted((left + right) // 2 for left, right in widest), width]
    columns = [_aligned(before[:, left:right], after[:, left:right], cut_at) for left, right in pairwise(cuts)]
    return np.hstack([old for old, _ in columns]), np.hstack([new for _, new in columns])


class _Bands:
    """A picture as runs of like rows, so that a gap of any height is one band."""

    def __init__(self, picture: Pixels) -> None:
        self.picture, self.ink = picture, _ink(picture)
        self.tops = [0, *np.flatnonzero(self.ink.any(axis=1)).tolist(), len(picture)]
        self.looks = [(picture[top] // (2 * NOISE)).tobytes() for top in self.tops[:-1]]
        self.changed: Mask = np.zeros(picture.shape[:2], bool)

    def against(self, later: "_Bands") -> Sequence[tuple[str, int, int, int, int]]:
        return SequenceMatcher(None, self.looks, later.looks, autojunk=False).get_opcodes()

    def is_cut(self, cut_at: int) -> bool:
        """One that ends in a long gap has shown all that it has."""
        return len(self.picture) >= cut_at and self.tops[-1] - self.tops[-2] < _LONG_GAP

    def rows(self, first: int, end: int) -> slice:
        return slice(self.tops[first], self.tops[end])

    def mark_ink(self, first: int, end: int) -> None:
        # A gap's top edge belongs to what is above it, so take the gap below instead.
        slide = first < end < len(self.looks) and self.looks[first] == self.looks[end]
        rows = self.rows(first + slide, end + slide)
        if (inked := np.flatnonzero((ink := self.ink[rows]).any(axis=1))).size:
            self.changed[rows][inked[0] : inked[-1] + 1] = ink.any(axis=0)


def _aligned(before: Pixels, after: Pixels, cut_at: int) -> tuple[Mask, Mask]:
    old, new, shift = _Bands(before), _Bands(after), 0
    for tag, i, i_end, j, j_end in old.against(new):
        was, now = old.rows(i, i_end), new.rows(j, j_end)
        if tag == "equal":
            shift = new.tops[j_end - 1] - old.tops[i_end - 1]
        if was.stop - was.start == now.stop - now.start and tag != "equal":
            old.changed[was] = new.changed[now] = _unlike(before[was], after[now])
        elif i_end - i == j_end - j:
            unlike = _unlike(before[old.tops[i:i_end]], after[new.tops[j:j_end]])
            old.changed[was] = unlike.repeat(np.diff(old.tops[i : i_end + 1]), axis=0)
            new.changed[now] = unlike.repeat(np.diff(new.tops[j : j_end + 1]), axis=0)
        else:
            old.mark_ink(i, i_end)
            new.mark_ink(j, j_end)
    # What was pushed past the cut is not gone, and what was pulled above it is not new.
    if new.is_cut(cut_at):
        old.changed[len(after) - shift :] = False
    if old.is_cut(cut_at):
        new.changed[len(before) + shift :] = False
    return old.changed, new.changed


def _cells(mask: Mask, side: int) -> Mask:
    padded = np.pad(mask, [(0, -length % side) for length in mask.shape])
    counts = padded.reshape(len(padded) // side, side, -1, side).sum(axis=(1, 3), dtype=np.int32)
    return np.asarray(counts > SPECK)


def _rectangles(mask: Mask) -> Marks:
    cells, gap = _cells(mask, CELL), 3
    while len(blocks := list(_blocks(cells, 0, 0, gap))) > MAX_RECTANGLES:
        gap *= 2
    return tuple(Rectangle(x=x, y=y, width=width, height=height).scaled(CELL) for x, y, width, height in blocks)


def _blocks(cells: Mask, x: int, y: int, gap: int) -> Iterator[tuple[int, int, int, int]]:
    """Cuts at each empty stretch of more than `gap` cells, across and down, until none is left."""
    for top, bottom in _stretches(cells.any(axis=1), gap):
        for left, right in _stretches(cells[top:bottom].any(axis=0), gap):
            if (part := cells[top:bottom, left:right]).shape == cells.shape:
                yield x, y, right, bottom
            else:
                yield from _blocks(part, x + left, y + top, gap)


def _stretches(filled: Mask | np.bool_, gap: int) -> list[tuple[int, int]]:
    places = np.flatnonzero(filled)
    runs = np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if run.size]
