import io

import numpy as np
import pytest
from PIL import Image

from macprobe.evidence.pixels import differences, drop_at
from macprobe.records.rectangle import Rectangle
from tests.support.drawn import LINE, page_of

LINES = [f"Plan {number} has {number * 7} seats" for number in range(10)]
MENU = ["Home", "Billing", "People", "Keys", "Usage", "Help", "Sign out"]


def lines_marked(before, after, cut_at=2000):
    marks = differences(before, after, cut_at)
    return [[(mark.y - 16) // LINE for mark in side if mark.height <= LINE] if side else None for side in marks]


@pytest.mark.parametrize("sidebar", [(), MENU])
def test_a_line_that_pushes_the_rest_down_is_all_that_is_marked(sidebar):
    short, long = page_of(LINES, sidebar), page_of([*LINES[:2], "SALE, today only", *LINES[2:]], sidebar)
    assert lines_marked(short, long) == [None, [2]]
    assert lines_marked(long, short) == [[2], None]
    assert drop_at(short, long, Rectangle(x=24, y=24 + 6 * LINE, width=150, height=20)) == LINE


def test_one_digit_is_found_among_lines_that_moved():
    after = ["SALE, today only", *LINES[:7], LINES[7].replace("49", "48"), *LINES[8:]]
    assert lines_marked(page_of(LINES), page_of(after)) == [[7], [0, 8]]


def test_what_was_pushed_past_the_cut_is_not_gone():
    before, after = page_of(LINES, height=410), page_of(["SALE, today only", *LINES], height=410)
    assert lines_marked(before, after, cut_at=410) == [None, [0]]


def test_noise_is_no_change():
    pixels = np.asarray(Image.open(io.BytesIO(page_of(LINES)))).astype(int)
    pixels += np.random.default_rng(1).integers(-6, 7, pixels.shape)
    pixels[5::50, 5::50] = 128
    Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(noisy := io.BytesIO(), "PNG")
    assert differences(page_of(LINES), noisy.getvalue(), 2000) == ((), ())
