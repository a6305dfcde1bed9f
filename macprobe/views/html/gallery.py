"""The report's pictures: each embedded once, within a size that can be mailed."""

import base64
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from macprobe.errors import CheckFailed
from macprobe.records.text import counted

if TYPE_CHECKING:
    from PIL.Image import Image

BUDGET = 5_000_000
"""Bytes, for the whole file."""
_MARKUP = 300
"""What showing a picture adds at most, beside its data and its alt text."""
_LARGEST = (1600, 4000)

_BEHIND_LOGIN = "taken behind a login"
_MISSING = "not on the machine that wrote this report"
_NO_ROOM = f"past this report's limit of {BUDGET // 1_000_000} MB"


class LeftOut(Exception):
    """Says why, in words that follow "2 pictures"."""


@dataclass(frozen=True)
class Shot:
    """A picture that the report would like to show. Those with one key are the same picture."""

    key: Hashable
    alt: str = field(compare=False)
    image: Callable[[], "Image"] = field(compare=False)
    """Raises CheckFailed where the raw folder lacks it, or LeftOut."""
    behind_login: bool = False
    cited: bool = field(default=False, compare=False)
    tab: int = field(default=0, compare=False)
    """Which tab it is on. The first is open."""


class Embedded(NamedTuple):
    id: str
    uri: str
    width: int
    height: int


class Gallery:
    """A page is rendered twice: to learn which pictures it asks for, and again once they are embedded."""

    def __init__(self) -> None:
        self.wanted: list[Shot] = []
        self.shared: list[Embedded] = []
        """Those that stand in several places."""
        self._placed: dict[Shot, Embedded | str] = {}

    def place(self, shot: Shot) -> Embedded | str:
        """The picture, or why it is left out."""
        if shot not in self._placed:
            self.wanted.append(shot)
        return self._placed.get(shot, _MISSING)

    def embed(self, room: int, *, logged_in: bool) -> None:
        """Cited pictures come first, then every first tab, and so on, until one does not fit."""
        by_uri: dict[str, Embedded] = {}
        room -= sum(_MARKUP + len(shot.alt.encode()) for shot in self.wanted)
        for shot in dict.fromkeys(sorted(self.wanted, key=lambda shot: (not shot.cited, shot.tab))):
            withheld = _BEHIND_LOGIN * (shot.behind_login and not logged_in)
            placed = withheld or (_embedded(shot, f"picture-{len(by_uri)}") if room > 0 else _NO_ROOM)
            if isinstance(placed, Embedded):
                room -= 0 if placed.uri in by_uri else len(placed.uri)
                placed = by_uri.setdefault(placed.uri, placed) if room >= 0 else _NO_ROOM
            self._placed[shot] = placed
        uses = Counter(self._placed[shot] for shot in self.wanted)
        self.shared = [picture for picture in by_uri.values() if uses[picture] > 1]

    @property
    def left_out(self) -> Sequence[str]:
        reasons = Counter(placed for placed in self._placed.values() if isinstance(placed, str))
        return [f"{counted(number, 'picture')} {reason}" for reason, number in reasons.items()]


def _embedded(shot: Shot, name: str) -> Embedded | str:
    try:
        image = shot.image()
    except CheckFailed:
        return _MISSING
    except LeftOut as reason:
        return str(reason)
    image.thumbnail(_LARGEST)
    image.save(webp := BytesIO(), "WEBP", quality=80, method=3)
    return Embedded(name, "data:image/webp;base64," + base64.b64encode(webp.getvalue()).decode(), *image.size)
