"""Finding a Chromium, and having Playwright install one where there is none."""

import asyncio
import os
import re
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from macprobe.environment import BASICS, NETWORK, PYTHON, XDG_FOLDERS, variables
from macprobe.errors import BadInput
from macprobe.records.events import OnProgress
from macprobe.records.text import clip, plain

USUAL_PLACES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
)
HOW_TO_GET_ONE = (
    "Install Chromium or Chrome (`apt install chromium`, `brew install --cask google-chrome`), "
    "or give its path in the `browser` setting."
)
_INSTALL = ("-m", "playwright", "install", "chromium", "--no-shell")
_INSTALLING = "Installing a browser"


def find_browser(setting: str | None) -> str | None:
    """The browser's path. A setting that names no program gives None, never some other browser."""
    if setting:
        return _program(setting)
    return next(filter(None, map(_program, USUAL_PLACES)), None) or _program(_playwrights_own())


async def ensure_browser(setting: str | None, progress: OnProgress) -> str:
    if found := await asyncio.to_thread(find_browser, setting):
        return found
    if setting:
        raise BadInput(f"The browser {setting} is not a program on this machine. {HOW_TO_GET_ONE}")
    output = await _install(progress)
    if found := await asyncio.to_thread(find_browser, None):
        return found
    raise BadInput(f"No browser was found, and Playwright could not install one ({_cause(output)}). {HOW_TO_GET_ONE}")


def _program(name: str) -> str | None:
    return shutil.which(os.path.expanduser(name))  # noqa: PTH111 - Path would turn ./chrome into a search of PATH


def _playwright_environment() -> dict[str, str]:
    return variables(BASICS, NETWORK, PYTHON, XDG_FOLDERS, r"PLAYWRIGHT_\w+_(PATH|HOST|TIMEOUT|OVERRIDE)")


def shorten_driver_environment() -> None:
    """Playwright gives the process that drives the browser all our variables, and has no option for it."""
    for name in ("playwright._impl.transport", "playwright._impl._transport"):  # By Playwright's version.
        if transport := sys.modules.get(name):
            vars(transport)["get_driver_env"] = _playwright_environment


def _playwrights_own() -> str:
    from playwright.sync_api import sync_playwright

    shorten_driver_environment()

    def look_up() -> str:
        with sync_playwright() as playwright:
            return playwright.chromium.executable_path

    # The synchronous API refuses to run on a thread that has an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(look_up).result()


async def _install(progress: OnProgress) -> list[str]:
    progress(_INSTALLING, 0, 100)
    pipes = asyncio.subprocess
    installer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", *_INSTALL),
        stdin=pipes.DEVNULL,
        stdout=pipes.PIPE,
        stderr=pipes.STDOUT,
        env=_playwright_environment(),
        process_group=0,
    )
    try:
        assert installer.stdout
        return [_report(line, progress) async for line in installer.stdout]
    except BaseException:
        with suppress(ProcessLookupError):
            os.killpg(installer.pid, signal.SIGTERM)  # The download runs in a grandchild.
        raise
    finally:
        await installer.wait()


def _report(output: bytes, progress: OnProgress) -> str:
    line = plain(output.decode(errors="replace")).strip()
    if percent := re.search(r"(\d+)% of", line):
        progress(_INSTALLING, int(percent[1]), 100)
    return line


def _cause(output: list[str]) -> str:
    errors = [line for line in output if "error" in line.lower()]
    return clip((errors or output[-1:] or ["it gave no reason"])[0], 200)
