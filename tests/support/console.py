"""Driving the console, and reading it as its user would."""

import asyncio
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual._compositor import Compositor
from textual._context import visible_screen_stack
from textual._xterm_parser import XTermParser
from textual.widgets import TextArea

from macprobe.engine import Project
from macprobe.tui.app import ConsoleApp

PATIENCE_SECONDS = 40


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.pressed = []

    @property
    def strips(self):
        visible_screen_stack.set(self.app._background_screens)  # What shows through a dialog.
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def press(self, *keys):
        self.pressed += keys
        for key in keys:
            await self.pilot.press(key)
            await self.until(lambda: not self.app.typeahead.busy and self.strips, f"{key} led to nothing to draw")

    async def burst(self, *parts):
        """All at once, as a terminal would deliver it."""
        for event in XTermParser().feed("".join(parts)):
            self.app.post_message(event)
        await self.pilot.pause()
        await self.until(lambda: not self.app.typeahead.busy)

    async def type(self, text, *keys):
        field = self.app.focused
        insert = field.insert if isinstance(field, TextArea) else field.insert_text_at_cursor
        insert(text)
        await self.pilot.pause()
        await self.press(*keys)

    async def sees(self, *phrases):
        await self.until(lambda: all(map(self.text.__contains__, phrases)), f"{phrases} never showed")

    async def until(self, condition, complaint="it never happened"):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not condition():
                    assert not self.app._exception, self.app._exception
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise AssertionError(f"{complaint}:\n{self.text}") from None

    async def click(self, phrase):
        y, line = next((y, line) for y, line in enumerate(self.lines) if phrase in line)
        await self.pilot.click(offset=(line.index(phrase) + 1, y))


def _skip_frame(compositor, **_):
    """There is no terminal to send it to. The screen is drawn after each key and whenever a test reads it."""
    compositor._dirty_regions.clear()


@asynccontextmanager
async def console(shop, size=(160, 45), dive=None, **start):
    """`dive` is anything with a `folder`. The console opens it for itself."""
    with (
        Project.open(shop.root, backends=shop.backends) as project,
        patch.object(Compositor, "render_update", _skip_frame),
    ):
        app = ConsoleApp(project, dive=dive and project.dive(str(dive.folder)), **start)
        async with app.run_test(size=size, notifications=True) as pilot:
            yield Driver(pilot)
