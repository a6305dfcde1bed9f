"""The crawl: one origin after another, each in its own browser, several tabs at once."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path

from playwright.async_api import BrowserContext, Error

from macprobe.errors import BadInput, MacprobeError, Remedy
from macprobe.evidence.secrets import redact
from macprobe.evidence.site.address import identity, named_origin
from macprobe.evidence.site.browser import ensure_browser
from macprobe.evidence.site.capture import Capture, Crawl, Limits
from macprobe.evidence.site.fence import Fence
from macprobe.evidence.site.frontier import Frontier
from macprobe.evidence.site.launch import fenced_browser
from macprobe.evidence.site.links import DOWNLOAD, LinkPolicy
from macprobe.evidence.site.login import share_login, stored_values
from macprobe.evidence.site.private import PrivateValues
from macprobe.evidence.site.tabs import TabPool
from macprobe.evidence.site.visit import PageVisit, visit
from macprobe.evidence.site.walks import by_name, take_walks, typed_secrets
from macprobe.evidence.site.watch import cause_of
from macprobe.records.events import OnProgress
from macprobe.records.walk import Walk


async def crawl_sites(
    urls: Sequence[str],
    walks: Sequence[Walk],
    limits: Limits,
    browser: str | None,
    login: Path | None,
    progress: OnProgress,
) -> Crawl:
    """Pages, progress and errors all leave through here, and lose the private values on the way."""
    private = PrivateValues()
    for name, value in stored_values(login) if login else ():
        private.add_stored(name, value)
    for secret in typed_secrets(walks).values():
        private.add_password(secret)
    try:
        fences = _fences(urls, login)
        program = await ensure_browser(browser, progress)
        found = await _crawl_origins(
            program, fences, by_name(walks, private), limits, private, _discreet(progress, private)
        )
    except MacprobeError as error:
        raise type(error)(redact(private.hide(error.cause)), error.remedy) from None
    in_order = sorted((_tagged(page, walks) for page in found.pages), key=lambda page: _place(page, urls))
    return await asyncio.to_thread(private.hide_in, Crawl(tuple(in_order), found.unvisited))


def _tagged(page: Capture, walks: Sequence[Walk]) -> Capture:
    """A page that several options start from shows none of them."""
    options = {walk.option for walk in walks if walk.option and identity(walk.url) == identity(page.url)}
    return replace(page, option=options.pop()) if len(options) == 1 and not page.steps else page


def _place(page: Capture, urls: Sequence[str]) -> tuple[bool, int]:
    """What the brief asks for comes first: its URLs, then their states."""
    named = page.url in urls and not page.steps
    return not (named or page.steps), urls.index(page.url) if named else len(urls)


def _discreet(progress: OnProgress, private: PrivateValues) -> OnProgress:
    return lambda url, done, total: progress(redact(private.hide(url)), done, total)


async def _crawl_origins(
    program: str,
    fences: Sequence[Fence],
    walks: Mapping[str, Walk],
    limits: Limits,
    private: PrivateValues,
    progress: OnProgress,
) -> Crawl:
    pages: list[Capture] = []
    states: list[Capture] = []
    unvisited: dict[str, str] = {}
    for index, fence in enumerate(fences):
        share = replace(limits, pages=_share_of(limits.pages - len(pages), fences[index:]))
        report = _offset(progress, len(pages), fences[index + 1 :])
        own = {name: walk for name, walk in walks.items() if named_origin(walk.url) == fence.origin}
        frontier, reached = await _crawl_origin(program, fence, own, share, private, report)
        states += reached
        pages += frontier.pages
        unvisited |= frontier.unvisited | dict(sorted(fence.blocked.items()))
    return Crawl((*pages, *states), unvisited)


def _fences(urls: Sequence[str], login: Path | None) -> list[Fence]:
    origins = list(dict.fromkeys(map(named_origin, urls)))
    logins = share_login(login, origins) if login else {}
    if login and not logins:
        raise BadInput(f"The saved login {login} holds nothing for {urls[0]}.", Remedy("log_in", file=str(login)))
    distinct = [url for index, url in enumerate(urls) if identity(url) not in map(identity, urls[:index])]
    return [
        Fence(origin, tuple(url for url in distinct if named_origin(url) == origin), logins.get(origin))
        for origin in origins
    ]


def _share_of(pages: int, fences: Sequence[Fence]) -> int:
    """The first origin's named pages, and an even share of what all the named pages leave over."""
    spare = max(0, pages - sum(len(fence.named) for fence in fences))
    return len(fences[0].named) + ceil(spare / len(fences))


def _offset(progress: OnProgress, earlier: int, later: Sequence[Fence]) -> OnProgress:
    to_come = sum(len(fence.named) for fence in later)
    return lambda url, done, total: progress(url, earlier + done, earlier + total + to_come)


async def _crawl_origin(
    program: str, fence: Fence, walks: Mapping[str, Walk], limits: Limits, private: PrivateValues, progress: OnProgress
) -> tuple[Frontier, list[Capture]]:
    policy = LinkPolicy(limits.follow, signed_in=fence.login is not None)
    frontier = Frontier(
        fence.origin, fence.named, limits.pages, limits.depth, policy, [walk.url for walk in walks.values()]
    )
    progress(fence.named[0], 0, len(frontier.queue))
    try:
        async with fenced_browser(program, fence) as context:
            await _work_through(frontier, _visitor(context, fence, limits, private), progress)
            return frontier, await take_walks(context, fence, walks, limits, private, progress)
    except Error as error:
        raise MacprobeError(f"The browser stopped while crawling {fence.named[0]}: {cause_of(error)}") from None


def _visitor(
    context: BrowserContext, fence: Fence, limits: Limits, private: PrivateValues
) -> Callable[[str], asyncio.Task[PageVisit]]:
    tabs = TabPool(context, limits.tabs)

    async def in_turn(url: str) -> PageVisit:
        async with tabs.blank() as page:
            visited = await visit(page, fence, url, limits)
        for password in visited.passwords:
            private.add_password(password)
        for cookie in await context.cookies() if fence.login else ():  # A site may renew the session as it goes.
            private.add_stored(cookie["name"], cookie["value"])
        return visited

    return lambda url: asyncio.create_task(in_turn(url))


async def _work_through(
    frontier: Frontier, start: Callable[[str], asyncio.Task[PageVisit]], progress: OnProgress
) -> None:
    """Tabs finish in any order, but are read in the queue's, so the same site always gives the same pages."""
    visits: list[asyncio.Task[PageVisit]] = []
    try:
        for index, (url, depth) in enumerate(frontier.queue):  # The queue grows as it is walked.
            visits += [start(waiting) for waiting, _ in frontier.queue[len(visits) :]]
            _record(frontier, await visits[index], depth)
            progress(url, index + 1, len(frontier.queue))
    finally:
        for unfinished in visits:
            unfinished.cancel()
        await asyncio.gather(*visits, return_exceptions=True)


def _record(frontier: Frontier, visited: PageVisit, depth: int) -> None:
    url, failure = visited.capture.url, visited.capture.failure
    if visited.dead and depth == 0:
        cause = "it is a download, not a page. Save it and name it as a file." if failure == DOWNLOAD else failure
        raise BadInput(f"Cannot crawl {url}: {cause}")
    if depth == 0 and visited.capture.behind_login and visited.capture.landed_on and visited.asks_to_sign_in:
        raise BadInput(
            f"Cannot crawl {url}: it redirects to a sign-in form at {visited.capture.landed_on}, so the saved login"
            " has expired.",
            Remedy("renew_login"),
        )
    frontier.record(visited.capture, visited.links, depth)
