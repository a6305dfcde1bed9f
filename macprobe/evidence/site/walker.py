"""Taking a walk's steps once, in a tab of its own, and capturing each state that they reach."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace

from playwright.async_api import Error, Locator, Page

from macprobe.evidence.site import state_scripts
from macprobe.evidence.site.capture import Capture, Limits
from macprobe.evidence.site.fence import Fence
from macprobe.evidence.site.meter import Meter
from macprobe.evidence.site.private import PrivateValues
from macprobe.evidence.site.screenshots import Camera
from macprobe.evidence.site.settle import settle
from macprobe.evidence.site.targets import StepFailed, find
from macprobe.evidence.site.visit import Reading, read, visited
from macprobe.evidence.site.watch import Watch, cause_of
from macprobe.records.walk import SiteStep, Walk

_SECONDS_TO_FIND = 3  # The page has settled by then. A wait gets half of the page's time.


@dataclass(frozen=True)
class Walked:
    states: list[Capture]
    failure: str | None
    """Why it ended early. Its last state is then the page on which the step failed."""


@dataclass
class Walker:
    page: Page
    fence: Fence
    limits: Limits
    private: PrivateValues
    secrets: Mapping[str, str]
    """What steps fill in, by variable."""

    async def take(self, walk: Walk) -> Walked:
        watch, meter, states = Watch(self.page, self.fence), Meter(self.page), list[Capture]()
        with watch.listening(), meter.listening():
            for count in range(len(walk.steps) + 1):  # Opening the page comes before the first step.
                failure = await self._advance(watch, walk, count)
                if failure or walk.rests_after(count):
                    states.append(await self._state(watch, meter, walk, max(count, 1), failure))
                if failure:
                    break
        return Walked(states, failure)

    async def _advance(self, watch: Watch, walk: Walk, count: int) -> str | None:
        seconds = self.limits.seconds_per_page
        doing = f"Step {count}, {walk.steps[count - 1]}," if count else "Opening the page"
        try:
            async with asyncio.timeout(seconds) as deadline:
                with watch.arriving(deadline):
                    await (self._act(watch, walk.steps[count - 1]) if count else self._open(walk))
                    await settle(self.page, watch, seconds / 3)
        except StepFailed as failed:
            return f"{doing} {failed}"
        except TimeoutError:
            return f"{doing} {watch.refusal or f'timed out after {seconds:g} s'}"
        except Error as error:
            return f"{doing} failed: {cause_of(error)}"
        return None

    async def _open(self, walk: Walk) -> None:
        await self.page.add_init_script(state_scripts.STAY_IN_TAB)
        await self.page.goto(walk.url, wait_until="commit")

    async def _act(self, watch: Watch, step: SiteStep) -> None:
        self.fence.sending = True
        watch.expect_requests()
        if step.action == "press":
            await self.page.keyboard.press(step.value)
        elif not step.target:
            await self.page.evaluate(state_scripts.SCROLL_TO_EDGE, step.value)
        else:
            patience = self.limits.seconds_per_page / 2
            target = await find(self.page, step, patience if step.action == "wait" else min(patience, _SECONDS_TO_FIND))
            await target.evaluate(state_scripts.KEEP_IN_VIEW)
            await self._act_on(target, step)

    async def _act_on(self, target: Locator, step: SiteStep) -> None:
        match step.action:
            case "click":
                await target.click()
            case "hover":
                await target.hover()
            case "fill":
                if await target.evaluate(state_scripts.IS_PASSWORD):
                    self.private.add_password(step.value)
                await target.fill(self.secrets[step.variable] if step.variable else step.value)
            case "select":
                await target.select_option(step.value)
            case "check" | "uncheck":
                await target.set_checked(step.action == "check")
            case _:
                await target.evaluate(state_scripts.SHOW, step.action == "scroll")

    async def _state(self, watch: Watch, meter: Meter, walk: Walk, count: int, failure: str | None) -> Capture:
        reading = Reading()
        camera = Camera(dark=self.limits.dark, mid_walk=True, secrets=tuple(self.secrets.values()))
        async with reading.within(self.limits.seconds_per_page):
            await read(self.page, walk.url, reading, camera)
        reading.facts = await meter.measure(camera, reading.screenshots)
        for password in reading.passwords:
            self.private.add_password(password)
        sent, self.fence.sent = tuple(self.fence.sent), []
        state = visited(reading, watch, self.fence, walk.url).capture
        return replace(state, steps=walk.steps[:count], option=walk.option, sent=sent, failure=failure or state.failure)
