"""Measuring a page: accessibility by axe-core, overflow at phone width, failed requests and weight."""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Error, Page

from macprobe.evidence.site import meter_scripts
from macprobe.evidence.site.screenshots import VIEWPORTS, Camera
from macprobe.evidence.site.state_scripts import COME_TO_REST
from macprobe.evidence.site.traffic import Traffic
from macprobe.evidence.site.watch import cause_of
from macprobe.records.base import digest
from macprobe.records.page_facts import Fact, Measure, PageFacts, Weight

SECONDS = 15  # For each measure.
KEPT = 20  # Elements for each rule.
_SECONDS_TO_TIDY = 2
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]


class Meter:
    def __init__(self, page: Page) -> None:
        self._page, self._traffic = page, Traffic(page)

    @contextmanager
    def listening(self) -> Iterator[None]:
        with ExitStack() as stack:
            for event, listener in self._traffic.listeners.items():
                self._page.on(event, listener)
                stack.callback(self._page.remove_listener, event, listener)
            yield

    async def measure(self, camera: Camera, taken: Collection[str]) -> PageFacts:
        """It follows the screenshots, `taken`, with deadlines of its own, so that a slow scan costs none of them."""
        facts = PageFacts(
            failed=dict.fromkeys(("accessibility", "overflow", "requests"), "the page was not read whole")
        )
        if len(taken) == len(camera.views()):
            with suppress(TimeoutError, Error):
                # The camera puts a walk's page back where it was scrolled to.
                async with (
                    asyncio.timeout(3 * SECONDS),
                    camera.aimed_at(self._page) if camera.mid_walk else nullcontext(),
                ):
                    facts = await _Measuring(self._page, self._traffic).run(camera.dark)
        return facts


class _Measuring:
    def __init__(self, page: Page, traffic: Traffic) -> None:
        self._page, self._traffic = page, traffic
        self._session: CDPSession | None = None
        self._world: int | None = None
        self._found: list[Fact] = []
        self._undecided: list[Fact] = []
        self._unlisted: dict[str, int] = {}
        self._unsure: list[str] = []
        self._weight: Weight | None = None
        self._scanner = ""

    async def run(self, dark: bool) -> PageFacts:
        measures: dict[Measure, Callable[[], Awaitable[None]]] = {
            "requests": self._requests,
            "overflow": self._overflow,
            "accessibility": partial(self._scan, "accessibility", None),
        }
        if dark:
            measures["dark"] = self._scan_in_the_dark
        failed: dict[Measure, str] = {}
        stuck = False
        for name, measure in measures.items():
            try:
                async with asyncio.timeout(0 if stuck else SECONDS):
                    await measure()
            except TimeoutError:
                failed[name] = "the page was too slow" if stuck else f"timed out after {SECONDS:g} s"
                stuck = True
            except Error as error:
                failed[name] = cause_of(error)
        await self._tidy(dark)
        return PageFacts(
            found=tuple(self._found),
            measured=tuple(name for name in measures if name not in failed),
            failed=failed,
            undecided=tuple(self._undecided),
            unlisted=self._unlisted,
            unsure=tuple(self._unsure),
            weight=self._weight,
            scanner=self._scanner,
            place=digest(urlsplit(self._page.url).path)[:4],
        )

    async def _requests(self) -> None:
        self._weight = self._traffic.weight(await self._call(meter_scripts.SIZES))
        failed, unanswered = self._traffic.failed(), self._traffic.unanswered()
        self._found += failed[:KEPT]
        self._unlisted |= Counter(fact.group for fact in failed[KEPT:])
        self._undecided += unanswered[:KEPT]
        self._unsure += sorted({fact.group for fact in unanswered[KEPT:]})

    async def _overflow(self) -> None:
        await self._resize("phone")
        await self._call(COME_TO_REST)
        self._keep("overflow", await self._call(meter_scripts.OVERFLOW, KEPT))

    async def _scan_in_the_dark(self) -> None:
        await self._page.emulate_media(color_scheme="dark")
        await self._scan("dark", _COLOUR_RULES)

    async def _scan(self, measure: Measure, rules: list[str] | None) -> None:
        await self._resize("desktop")
        await self._call(COME_TO_REST)
        if not self._scanner:
            await self._evaluate(_axe())
        result = await self._call(meter_scripts.SCAN, rules, KEPT)
        self._scanner = result["version"]
        self._keep(measure, result)

    def _keep(self, measure: Measure, result: dict[str, Any]) -> None:
        for facts, more in _groups(measure, result["found"]):
            self._found += facts
            self._unlisted |= {facts[0].group: more} if more else {}
        for facts, more in _groups(measure, result.get("undecided", [])):
            self._undecided += facts
            self._unsure += [facts[0].group] * bool(more)

    async def _resize(self, width: str) -> None:
        if self._page.viewport_size != VIEWPORTS[width]:
            await self._page.set_viewport_size(VIEWPORTS[width])

    async def _call(self, function: str, *arguments: object) -> Any:
        return await self._evaluate(f"({function})(...{json.dumps(arguments)})")

    async def _evaluate(self, expression: str) -> Any:
        session = self._session = self._session or await self._page.context.new_cdp_session(self._page)
        if self._world is None:
            frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
            self._world = (await session.send("Page.createIsolatedWorld", {"frameId": frame}))["executionContextId"]
        # The browser's own timeout ends the script, which would otherwise keep the tab busy after we gave up.
        how = {"contextId": self._world, "awaitPromise": True, "returnByValue": True, "timeout": SECONDS * 1000}
        answer = await session.send("Runtime.evaluate", {"expression": expression, **how})
        if thrown := answer.get("exceptionDetails"):
            raise Error(thrown.get("exception", {}).get("description") or thrown["text"])
        return answer["result"].get("value")

    async def _tidy(self, dark: bool) -> None:
        with suppress(TimeoutError, Error):
            async with asyncio.timeout(_SECONDS_TO_TIDY):
                if dark:
                    await self._page.emulate_media(color_scheme="light")
                await self._resize("desktop")
                if self._session:
                    await self._session.detach()


def _groups(measure: Measure, groups: list[dict[str, Any]]) -> Iterator[tuple[list[Fact], int]]:
    """Each rule's facts, and how many more it has. The mark holds the tag until the words have been redacted."""
    for group in groups:
        facts = [Fact(measure=measure, rule=group["rule"], mark=item.pop("tag"), **item) for item in group["items"]]
        yield facts, group["count"] - len(facts)


@cache
def _axe() -> str:
    return files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8") + "\n;undefined"
