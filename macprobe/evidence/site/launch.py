"""A quiet Chromium that is closed whatever happens: fenced in for a crawl, or visible for signing in."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from macprobe.environment import BASICS, NETWORK, XDG_FOLDERS, variables
from macprobe.errors import BadInput
from macprobe.evidence.site import scripts
from macprobe.evidence.site.browser import HOW_TO_GET_ONE, shorten_driver_environment
from macprobe.evidence.site.fence import NO_SOCKETS, Fence, enforce
from macprobe.evidence.site.screenshots import VIEWPORTS
from macprobe.evidence.site.watch import cause_of

T = TypeVar("T")

_SWITCHES = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
)
_NEEDED = (BASICS, NETWORK, XDG_FOLDERS, "FONTCONFIG_(FILE|PATH)")
_FOR_A_WINDOW = "DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_SESSION_TYPE"


@asynccontextmanager
async def fenced_browser(program: str, fence: Fence) -> AsyncIterator[BrowserContext]:
    async with _running(program, fence.switches(), visible=False) as browser:
        await enforce(fence, browser)
        yield await new_context(browser, fence)


@asynccontextmanager
async def visible_browser(program: str) -> AsyncIterator[BrowserContext]:
    """It has no fence, since signing in often leads through another origin."""
    async with _running(program, [], visible=True) as browser:
        yield await browser.new_context(no_viewport=True)


@asynccontextmanager
async def _running(program: str, switches: list[str], *, visible: bool) -> AsyncIterator[Browser]:
    shorten_driver_environment()
    async with (
        _held(async_playwright().start(), lambda playwright: playwright.stop()) as playwright,
        _held(_launch(playwright, program, switches, visible), lambda browser: browser.close()) as browser,
    ):
        yield browser


@asynccontextmanager
async def _held(start: Awaitable[T], stop: Callable[[T], Awaitable[None]]) -> AsyncIterator[T]:
    """A start that is cancelled halfway would leave a process behind, so it is finished and then undone."""
    starting = asyncio.ensure_future(start)
    try:
        yield await asyncio.shield(starting)
    finally:
        with suppress(Error, BadInput):
            await stop(await starting)


async def _launch(playwright: Playwright, program: str, switches: list[str], visible: bool) -> Browser:
    try:
        return await playwright.chromium.launch(
            executable_path=program,
            args=[*_SWITCHES, *switches],
            ignore_default_args=[] if visible else ["--disable-popup-blocking"],
            headless=not visible,
            env={**variables(*_NEEDED, _FOR_A_WINDOW if visible else "")},
            timeout=60_000,
        )
    except Error as error:
        if "XServer" in error.message:
            raise BadInput("The browser could not open a window on this display. Check DISPLAY.") from None
        raise BadInput(f"The browser {program} did not start: {cause_of(error)}. {HOW_TO_GET_ONE}") from None


async def new_context(browser: Browser, fence: Fence) -> BrowserContext:
    try:
        context = await browser.new_context(
            viewport=VIEWPORTS["desktop"], storage_state=fence.login, accept_downloads=False, service_workers="block"
        )
    except Error as error:
        subject = "the saved login" if fence.login else "a new window"
        raise BadInput(f"The browser refused {subject}: {cause_of(error)}") from None
    context.set_default_timeout(0)  # Each page has one deadline for all its steps.
    await context.add_init_script(scripts.COUNT_TIMERS)
    await context.add_init_script(scripts.OPEN_SHADOWS)
    await context.add_init_script(f"({scripts.RESTRAIN})({NO_SOCKETS!r})")
    return context
