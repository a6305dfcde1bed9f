"""One origin's walks. They come after its crawl, so that no crawled page shows what a step has changed."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext

from macprobe.errors import BadInput
from macprobe.evidence.secrets import redact
from macprobe.evidence.site.capture import Capture, Limits
from macprobe.evidence.site.fence import Fence
from macprobe.evidence.site.launch import new_context
from macprobe.evidence.site.private import PrivateValues
from macprobe.evidence.site.tabs import close
from macprobe.evidence.site.walker import Walked, Walker
from macprobe.records.events import OnProgress
from macprobe.records.text import slug
from macprobe.records.walk import Walk


def typed_secrets(walks: Iterable[Walk]) -> dict[str, str]:
    """Read before anything is sent, so that a walk never stops halfway for want of one."""
    secrets = {step.variable: os.environ.get(step.variable, "") for walk in walks for step in walk.steps}
    secrets.pop("", None)
    if unset := [name for name, value in secrets.items() if not value]:
        raise BadInput(f"A step fills in ${unset[0]}, which is not set. Set that variable and freeze again.")
    return secrets


def by_name(walks: Iterable[Walk], private: PrivateValues) -> dict[str, Walk]:
    """Those with steps. A name leaves out the host, so that a replay on another one gives the same."""
    named: dict[str, Walk] = {}
    for walk in (walk for walk in walks if walk.steps):
        last_part = redact(private.hide(urlsplit(walk.url).path)).rstrip("/").rpartition("/")[2]
        stem = "state-" + slug(walk.option or Path(last_part).stem or "home")
        names = chain([stem], (f"{stem}-walk{number}" for number in count(2)))
        named[next(name for name in names if name not in named)] = walk
    return named


async def take_walks(
    crawled: BrowserContext,
    fence: Fence,
    walks: Mapping[str, Walk],
    limits: Limits,
    private: PrivateValues,
    progress: OnProgress,
) -> list[Capture]:
    """`walks` are by name. They go one at a time, since the fence opens for whatever tab there is."""
    browser, states = crawled.browser, list[Capture]()
    assert browser
    if walks:
        await _leave(crawled, fence)
    for done, (name, walk) in enumerate(walks.items()):
        progress(f"Steps on {walk.url}", done, len(walks))
        walked = await _take(browser, fence, walk, limits, private)
        states += [replace(state, source=f"{name}-{len(state.steps)}") for state in walked.states]
        if walked.failure and not limits.replay:
            raise BadInput(f"{walk.url}: {walked.failure}.{_already_sent(states)}")
    return states


async def _take(browser: Browser, fence: Fence, walk: Walk, limits: Limits, private: PrivateValues) -> Walked:
    context = await new_context(browser, fence)
    page = await context.new_page()
    page.on("popup", close)
    try:
        walked = await Walker(page, fence, limits, private, typed_secrets([walk])).take(walk)
    finally:
        fence.sending = False
    # Steps that type a password or another secret are taken to sign in.
    if signs_in := any(step.variable or private.hide(step.value) != step.value for step in walk.steps):
        walked = replace(walked, states=[replace(state, behind_login=True) for state in walked.states])
    if signs_in or fence.login:
        stored = await context.storage_state()
        for item in (*stored["cookies"], *(item for origin in stored["origins"] for item in origin["localStorage"])):
            private.add_stored(item["name"], item["value"])
    await _leave(context, fence)
    return walked


async def _leave(context: BrowserContext, fence: Fence) -> None:
    """The next walk starts afresh, but for the login's own cookies, which the site may have renewed."""
    if fence.login:
        renewed = {(cookie["name"], cookie["domain"]): cookie["value"] for cookie in await context.cookies()}
        for cookie in fence.login["cookies"]:
            cookie["value"] = renewed.get((cookie["name"], cookie["domain"]), cookie["value"])
    await context.close()


def _already_sent(states: Sequence[Capture]) -> str:
    sent = [request for state in states for request in state.sent]
    return f" Steps had already sent {', '.join(dict.fromkeys(sent))}." if sent else ""
