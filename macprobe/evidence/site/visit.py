"""One page, in a tab of its own, under one deadline."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from time import monotonic

from playwright.async_api import Error, Page

from macprobe.evidence.site import scripts
from macprobe.evidence.site.address import identity, origin_of, without_anchor
from macprobe.evidence.site.capture import Capture, Limits
from macprobe.evidence.site.fence import Fence
from macprobe.evidence.site.links import DOWNLOAD, Link
from macprobe.evidence.site.meter import Meter
from macprobe.evidence.site.screenshots import Camera
from macprobe.evidence.site.settle import settle
from macprobe.evidence.site.watch import Watch, cause_of
from macprobe.records.freeze import Box
from macprobe.records.page_facts import PageFacts
from macprobe.records.text import clip, plain

MAX_TEXT = 500_000
MAX_OUTLINE = 30_000  # The tree repeats the text at several times its length.


@dataclass(frozen=True)
class PageVisit:
    capture: Capture
    links: list[Link]
    passwords: list[str]
    dead: bool  # The failure left nothing of the page that was asked for.
    asks_to_sign_in: bool


@dataclass
class Reading:
    """Filled step by step, so that a page which hangs halfway keeps what was read."""

    title: str = ""
    text: str | None = None
    outline: str = ""
    landed_on: str | None = None
    failure: str | None = None
    asks_to_sign_in: bool = False
    links: list[Link] = field(default_factory=list)
    passwords: list[str] = field(default_factory=list)
    screenshots: dict[str, bytes] = field(default_factory=dict)
    boxes: dict[str, tuple[Box, ...]] = field(default_factory=dict)
    facts: PageFacts | None = None
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    started: float = field(default_factory=monotonic)

    @asynccontextmanager
    async def within(self, seconds: float) -> AsyncIterator[asyncio.Timeout]:
        """Whatever goes wrong inside becomes the reading's failure."""
        try:
            # Playwright's timeouts do not end a call into a page that is stuck in a loop.
            async with asyncio.timeout(seconds) as deadline:
                yield deadline
        except TimeoutError:
            self.failure = f"timed out after {seconds:g} s" + (", partly captured" if self.text is not None else "")
        except Error as error:
            self.failure = DOWNLOAD if "Download is starting" in error.message else cause_of(error)


async def visit(page: Page, fence: Fence, url: str, limits: Limits) -> PageVisit:
    reading, watch, meter, camera = Reading(), Watch(page, fence), Meter(page), Camera(dark=limits.dark)
    with watch.listening(), meter.listening():
        async with reading.within(limits.seconds_per_page) as deadline:
            with watch.arriving(deadline):
                await page.goto(url, wait_until="commit")
                if not await settle(page, watch, limits.seconds_per_page / 2):
                    reading.failure = "still loading when it was captured"
            await read(page, url, reading, camera)
        reading.facts = await meter.measure(camera, reading.screenshots)
    return visited(reading, watch, fence, url)


def visited(reading: Reading, watch: Watch, fence: Fence, url: str) -> PageVisit:
    fatal = watch.refusal or (f"HTTP {watch.status}" if watch.status and watch.status >= 400 else None)
    capture = Capture(
        url=url,
        title=reading.title,
        status=watch.status,
        text=reading.text or "",
        outline=reading.outline,
        console_errors=tuple(watch.errors),
        captured_at=reading.began,
        seconds=monotonic() - reading.started,
        screenshots=reading.screenshots,
        failure=fatal or reading.failure,
        behind_login=fence.login is not None,
        landed_on=reading.landed_on,
        boxes=reading.boxes,
        facts=reading.facts,
    )
    dead = bool(fatal) or reading.text is None
    return PageVisit(capture, reading.links, reading.passwords, dead, reading.asks_to_sign_in)


async def read(page: Page, url: str, reading: Reading, camera: Camera) -> None:
    if origin_of(page.url) != origin_of(url):
        reading.failure = "redirects to a page that did not load"
    elif await _read_words(page, url, reading):
        await _read_looks(page, reading, camera)
    else:
        reading.failure = DOWNLOAD


async def _read_words(page: Page, url: str, reading: Reading) -> bool:
    """False for a PDF, image or film, which the browser shows in a viewer of its own."""
    found = json.loads(await page.evaluate(scripts.READ))
    if not (found["type"].startswith("text/") or found["type"].endswith(("xml", "json"))):
        return False
    reading.title, reading.text = clip(plain(found["title"]), 200), _bounded(found["text"], MAX_TEXT)
    reading.links = [Link(**link) for link in found["links"]]
    reading.passwords, reading.asks_to_sign_in = found["passwords"], found["signIn"]
    reading.landed_on = without_anchor(page.url) if identity(page.url) != identity(url) else None
    return True


async def _read_looks(page: Page, reading: Reading, camera: Camera) -> None:
    async with camera.aimed_at(page) as sitting:
        for label, viewport, dark in camera.views():
            shot = await sitting.shoot(viewport, dark)
            reading.screenshots[label], reading.boxes[label] = shot.png, shot.boxes
            reading.outline = reading.outline or _bounded(shot.outline, MAX_OUTLINE)


def _bounded(text: str, limit: int) -> str:
    cut = len(text) - limit
    return plain(text[:limit]) + (f"…\n[{cut:,} more characters were cut]" if cut > 0 else "")
