"""A few tabs that pages take turns in. Opening one costs more than loading most pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import BrowserContext, Error, Page

from macprobe.evidence.site.screenshots import VIEWPORTS

_SECONDS_TO_LEAVE = 2


class TabPool:
    def __init__(self, context: BrowserContext, count: int) -> None:
        self._context = context
        self._turn = asyncio.Semaphore(max(1, count))
        self._idle: list[Page] = []

    @asynccontextmanager
    async def blank(self) -> AsyncIterator[Page]:
        async with self._turn:
            page = self._idle.pop() if self._idle else await self._open()
            yield page
            await self._take_back(page)

    async def _open(self) -> Page:
        page = await self._context.new_page()
        page.on("popup", close)
        return page

    async def _take_back(self, page: Page) -> None:
        """Leave the page, so that nothing of it is put down to the next one. A tab that cannot is stuck."""
        try:
            async with asyncio.timeout(_SECONDS_TO_LEAVE):
                await page.goto("about:blank")
                await page.set_viewport_size(VIEWPORTS["desktop"])
            self._idle.append(page)
        except (TimeoutError, Error):
            await close(page)


async def close(page: Page) -> None:
    """A close that crosses a navigation may never be answered. Such a tab goes when the browser does."""
    await asyncio.wait([asyncio.create_task(_close_quietly(page))], timeout=_SECONDS_TO_LEAVE)


async def _close_quietly(page: Page) -> None:
    with suppress(Error):
        await page.close()
