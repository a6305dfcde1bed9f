"""A screen as a text file: what it says, then where each colour lies, as line:first-last column."""

import asyncio
import difflib
import re
import time
from collections import defaultdict
from itertools import groupby
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "snapshots"
STILL_SECONDS = 2
"""A screen that differs from its snapshot may still be drawing, until it has stood still for this long."""
EMPHASES = ("bold", "dim", "italic", "underline", "strike", "reverse")


class Camera:
    def __init__(self, user, update, masks):
        """`masks` maps a pattern for text that varies onto a stand-in of the same length."""
        self.user, self.update, self.masks = user, update, masks
        self.differences = []

    async def take(self, name, *phrases):
        await self.user.sees(*phrases)
        assert not _dead_keys(self.user.app), "these keys name an action that is not there"
        width, height = self.user.app.size
        path = FOLDER / f"{width}x{height}" / f"{name}.txt"
        kept = path.read_text(encoding="utf-8") if path.exists() else ""
        if (seen := await self._settled(kept)) == kept:
            return
        if self.update:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(seen, encoding="utf-8")
        else:
            self.differences += difflib.unified_diff(
                kept.splitlines(), seen.splitlines(), str(path), "now", lineterm=""
            )

    async def _settled(self, kept):
        last, since = None, 0
        while True:
            for field in self.user.app.screen.query("Input, TextArea"):
                field.cursor_blink = False
            await self.user.pilot.pause(0)
            if (seen := self._picture()) != last:
                last, since = seen, time.monotonic()
            if seen == kept or time.monotonic() - since > STILL_SECONDS:
                return seen
            await asyncio.sleep(0.03)

    def _picture(self):
        text, strips = "\n".join(line.rstrip() for line in self.user.lines), self.user.strips
        for varying, stand_in in self.masks.items():
            text = re.sub(varying, stand_in, text)
        return "\n".join([text, "", *_places(strips, _ink), *_places(strips, _paper), ""])


def _dead_keys(app):
    """Textual ignores them in silence."""
    ours = (active for active in app.active_bindings.values() if active.binding.id)
    actions = {active.binding.id: app._parse_action(active.binding.action, active.node) for active in ours}
    return [key_id for key_id, (node, name, _) in actions.items() if not hasattr(node, f"action_{name}")]


def _ink(character, style):
    if not character.isspace():
        return " ".join([_hex(style.color), *(name for name in EMPHASES if getattr(style, name))])
    return None


def _paper(character, style):
    return f"on {_hex(style.color if style.reverse else style.bgcolor)}"


def _hex(colour):
    return colour.get_truecolor().hex if colour else "default"


def _places(strips, look_of):
    """A line for each look. The commonest background is everywhere else."""
    places, area = defaultdict(list), defaultdict(int)
    for line, strip in enumerate(strips, 1):
        looks = (look_of(character, segment.style) for segment in strip for character in segment.text)
        for look, run in groupby((cell for cell in enumerate(looks, 1) if cell[1]), key=lambda cell: cell[1]):
            columns = [column for column, _ in run]
            places[look].append(f"{line}:{columns[0]}-{columns[-1]}")
            area[look] += len(columns)
    if look_of is _paper:
        places[max(area, key=area.get)] = ["elsewhere"]
    return [f"{look}  {' '.join(spans)}" for look, spans in sorted(places.items())]
