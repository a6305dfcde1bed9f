"""Files that each hold one secret, which is made at run time so that the repository holds none.

A line of fixtures/secret-places is a file's name, a kind of value, and its text: § is the value, ⏎ a line end, → a tab.
"""

import random
import string
from pathlib import Path
from typing import NamedTuple

PLACES = Path(__file__).parents[1] / "fixtures" / "secret-places"
ALNUM, HEX = string.ascii_letters + string.digits, "0123456789abcdef"
WORDS = ("maple", "otter", "quartz", "lantern", "violet", "harbor", "pickle", "tundra", "falcon", "walnut", "ember")
VENDORS = [("ghp_", 36, ALNUM), ("dop_v1_", 64, HEX), ("shpat_", 32, HEX), ("dapi", 32, HEX), ("sbp_", 40, HEX)]
VENDORS += [("lin_api_", 40, ALNUM), ("gsk_", 52, ALNUM), ("pul-", 40, HEX), ("rubygems_", 48, HEX), ("SK", 32, HEX)]


class Planted(NamedTuple):
    path: str
    text: str
    value: str


def planted(name, seed=0):
    dice = random.Random(seed)
    for line in (PLACES / f"{name}.txt").read_text().splitlines():
        path, kind, text = line.split(" ", 2)
        value = dice.choice(_values(dice)[kind])
        yield Planted(path, text.replace("⏎", "\n").replace("→", "\t").replace("§", value) + "\n", value)


def _values(dice):
    def noise(length, letters=ALNUM):
        return "".join(dice.choices(letters, k=length))

    word, other = dice.sample(WORDS, 2)
    typed = [f"{word.title()}{noise(4, string.digits)}!", f"{word}{other}{noise(2, string.digits)}"]
    return {
        "P": [*typed, noise(14), f"{noise(6)}#{noise(3)}!{noise(5)}", f"{word}-{other}-{noise(3, string.digits)}"],
        "K": [noise(32), noise(32, HEX), noise(40, ALNUM + "+/"), noise(24), noise(20, ALNUM[:26] + string.digits)],
        "W": [" ".join(dice.sample(WORDS, 4))],
        "V": [prefix + noise(length, letters) for prefix, length, letters in VENDORS],
    }
