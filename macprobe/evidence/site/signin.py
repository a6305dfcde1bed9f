"""A visible browser in which the operator signs in, and the login that it leaves behind."""

import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from playwright.async_api import BrowserContext, Error, Page, StorageState

from macprobe.errors import BadInput, MacprobeError, Remedy
from macprobe.evidence.site import scripts
from macprobe.evidence.site.address import named_origin
from macprobe.evidence.site.browser import ensure_browser
from macprobe.evidence.site.launch import visible_browser
from macprobe.evidence.site.watch import cause_of

_SECONDS_BETWEEN_LOOKS = 0.25


async def sign_in(url: str, file: Path, browser: str | None) -> None:
    named_origin(url)
    _require_display()
    _require_place(file)
    async with visible_browser(await ensure_browser(browser, lambda *_: None)) as context:
        await _open(context, url)
        state = await _state_at_close(context)
    if not (state["cookies"] or state["origins"]):
        raise BadInput(f"{url} left no cookie and no storage, so nothing was saved. Sign in, then close the window.")
    _write_private(file, state)


def _require_display() -> None:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise BadInput("Signing in opens a browser window, and there is no display here.", Remedy("log_in_elsewhere"))


def _require_place(file: Path) -> None:
    """Found out now, and not after the operator has signed in."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        NamedTemporaryFile(dir=file.parent).close()
    except OSError as error:
        raise BadInput(f"Cannot save a login as {file}: {error.strerror}") from None
    if file.is_dir():
        raise BadInput(f"Cannot save a login as {file}: it is a folder. Name a file.")


async def _open(context: BrowserContext, url: str) -> None:
    try:
        await (await context.new_page()).goto(url, wait_until="commit")
    except Error as error:
        raise BadInput(f"Cannot open {url}: {cause_of(error)}") from None


async def _state_at_close(context: BrowserContext) -> StorageState:
    """Playwright's own snapshot opens a tab, so it waits for the end. One that quits leaves only what was seen."""
    seen: StorageState = {"cookies": [], "origins": []}
    while context.pages:
        with suppress(Error):  # The page is navigating or closing.
            seen["cookies"] = await context.cookies()  # type: ignore[typeddict-item]
            for page in context.pages:
                await _note_storage(page, seen)
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    with suppress(Error):
        return await context.storage_state()
    return seen


async def _note_storage(page: Page, seen: StorageState) -> None:
    storage = await page.evaluate(scripts.STORAGE)
    others = [known for known in seen["origins"] if known["origin"] != storage["origin"]]
    seen["origins"] = [*others, storage] if storage["localStorage"] else others


def _write_private(file: Path, state: StorageState) -> None:
    """A temporary file has mode 600 from its first byte, whatever the file that it replaces had."""
    try:
        with NamedTemporaryFile("w", dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
            json.dump(state, draft, indent=2)
        Path(draft.name).replace(file)
    except OSError as error:
        raise MacprobeError(f"Cannot save the login as {file}: {error.strerror}") from None
