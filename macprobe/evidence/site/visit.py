"""One page, in a tab of its own, under one deadline."""

import asyncio
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from time import monotonic

from playwright.async_api import Error, Page

from macprobe.evidence.site import scripts
from macprobe.evidence.site.address import identity, origin_of, without_anchor
from macprobe.evidence.site.capture import Capture
from macprobe.evidence.site.fence import Fence
from macprobe.evidence.site.links import DOWNLOAD, Link
from macprobe.evidence.site.screenshots import VIEWPORTS, screenshot
from macprobe.evidence.site.settle import settle
from macprobe.evidence.site.watch import Watch, cause_of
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
class _Reading:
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


async def visit(page: Page, fence: Fence, url: str, seconds: float) -> PageVisit:
    began, started, watch = datetime.now(UTC), monotonic(), Watch(page, fence)
    with watch.listening():
        reading = await _read_in_time(page, watch, url, seconds)
    fatal = watch.refusal or (f"HTTP {watch.status}" if watch.status and watch.status >= 400 else None)
    capture = Capture(
        url=url,
        title=reading.title,
        status=watch.status,
        text=reading.text or "",
        outline=reading.outline,
        console_errors=tuple(watch.errors),
        captured_at=began,
        seconds=monotonic() - started,
        screenshots=reading.screenshots,
        failure=fatal or reading.failure,
        behind_login=fence.login is not None,
        landed_on=reading.landed_on,
    )
    dead = bool(fatal) or reading.text is None
    return PageVisit(capture, reading.links, reading.passwords, dead, reading.asks_to_sign_in)


async def _read_in_time(page: Page, watch: Watch, url: str, seconds: float) -> _Reading:
    reading = _Reading()
    try:
        # Playwright's timeouts do not end a call into a page that is stuck in a loop.
        async with asyncio.timeout(seconds) as deadline:
            with watch.arriving(deadline):
                await page.goto(url, wait_until="commit")
                if not await settle(page, watch, seconds / 2):
                    reading.failure = "still loading when it was captured"
            await _read(page, url, reading)
    except TimeoutError:
        reading.failure = f"timed out after {seconds:g} s" + (", partly captured" if reading.text is not None else "")
    except Error as error:
        reading.failure = DOWNLOAD if "Download is starting" in error.message else cause_of(error)
    return reading


async def _read(page: Page, url: str, reading: _Reading) -> None:
    if origin_of(page.url) != origin_of(url):
        reading.failure = "redirects to a page that did not load"
    elif await _read_words(page, url, reading):
        await _read_looks(page, reading)
    else:
        reading.failure = DOWNLOAD


async def _read_words(page: Page, url: str, reading: _Reading) -> bool:
    """False for a PDF, image or film, which the browser shows in a viewer of its own."""
    found = json.loads(await page.evaluate(scripts.READ))
    if not (found["type"].startswith("text/") or found["type"].endswith(("xml", "json"))):
        return False
    reading.title, reading.text = clip(plain(found["title"]), 200), _bounded(found["text"], MAX_TEXT)
    reading.links = [Link(**link) for link in found["links"]]
    reading.passwords, reading.asks_to_sign_in = found["passwords"], found["signIn"]
    reading.landed_on = without_anchor(page.url) if identity(page.url) != identity(url) else None
    return True


async def _read_looks(page: Page, reading: _Reading) -> None:
    await page.evaluate(scripts.FORGET_PASSWORDS)
    session = await page.context.new_cdp_session(page)
    reading.screenshots["desktop"] = await screenshot(page, session, VIEWPORTS["desktop"])
    reading.outline = _bounded(await page.aria_snapshot(), MAX_OUTLINE)
    reading.screenshots["phone"] = await screenshot(page, session, VIEWPORTS["phone"])
    await session.detach()


def _bounded(text: str, limit: int) -> str:
    cut = len(text) - limit
    return plain(text[:limit]) + (f"…\n[{cut:,} more characters were cut]" if cut > 0 else "")
