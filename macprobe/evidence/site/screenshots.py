"""A page at desktop and phone widths: its top, or in the middle of a walk what the window shows."""

from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from playwright.async_api import CDPSession, JSHandle, Page, ViewportSize

from macprobe.evidence.site import scripts, state_scripts
from macprobe.evidence.site.boxes import boxes_in, without_boxes
from macprobe.records.freeze import Box

VIEWPORTS: dict[str, ViewportSize] = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 844}}
# The strictest that vision APIs ask: 2,000 pixels a side in a request with many images, and 5 MB as base64.
MAX_HEIGHT = 2000
MAX_BYTES = 3_700_000


@dataclass(frozen=True)
class Shot:
    png: bytes
    boxes: tuple[Box, ...]
    outline: str


@dataclass(frozen=True)
class Camera:
    dark: bool = False
    mid_walk: bool = False
    """The page is shown where it is scrolled to, and is left fit for the next step."""
    secrets: tuple[str, ...] = ()
    """Those that the walk may have typed."""

    @asynccontextmanager
    async def aimed_at(self, page: Page) -> AsyncIterator["Sitting"]:
        held = await page.evaluate_handle(state_scripts.HOLD, list(self.secrets)) if self.mid_walk else None
        if not held:
            await page.evaluate(scripts.FORGET_PASSWORDS)
        session = await page.context.new_cdp_session(page)
        yield Sitting(page, session, held)
        await session.detach()
        if self.dark:
            await page.emulate_media(color_scheme="light")
        if held:
            await page.set_viewport_size(VIEWPORTS["desktop"])
            await held.evaluate("held => held.release()")

    def views(self) -> list[tuple[str, ViewportSize, bool]]:
        """Each screenshot's label, its size, and whether it is dark."""
        schemes = (False, True) if self.dark else (False,)
        return [(width + " dark" * dark, size, dark) for dark in schemes for width, size in VIEWPORTS.items()]


@dataclass(frozen=True)
class Sitting:
    page: Page
    session: CDPSession
    held: JSHandle | None

    async def shoot(self, viewport: ViewportSize, dark: bool) -> Shot:
        if self.page.viewport_size != viewport:
            await self.page.set_viewport_size(viewport)
        if dark:
            await self.page.emulate_media(color_scheme="dark")
            await self.page.evaluate(state_scripts.COME_TO_REST)
        png, height = await (self._window(self.held, viewport) if self.held else self._top(viewport))
        tree = await self.page.aria_snapshot(boxes=True)
        return Shot(png, boxes_in(tree, viewport["width"], height), without_boxes(tree))

    async def _window(self, held: JSHandle, viewport: ViewportSize) -> tuple[bytes, int]:
        await self.page.evaluate(state_scripts.COME_TO_REST)
        await held.evaluate("held => held.show()")
        return await self._capture({}), viewport["height"]

    async def _top(self, viewport: ViewportSize) -> tuple[bytes, int]:
        height = min(max(await self.page.evaluate(scripts.TO_TOP), viewport["height"]), MAX_HEIGHT)
        while True:
            clip = {"x": 0, "y": 0, "width": viewport["width"], "height": height, "scale": 1}
            if len(png := await self._capture({"clip": clip, "captureBeyondViewport": True})) <= MAX_BYTES:
                return png, height
            height = height * 2 // 3

    async def _capture(self, options: dict[str, object]) -> bytes:
        # Playwright's own screenshot waits for web fonts, for ever if their host does not answer.
        return b64decode((await self.session.send("Page.captureScreenshot", options))["data"])
