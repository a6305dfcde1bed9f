"""Finding the one element that a step names."""

import asyncio
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import reduce
from time import monotonic
from typing import Any

from playwright.async_api import Frame, Locator, Page
from playwright.async_api import TimeoutError as NotInTime

from macprobe.evidence.site import state_scripts
from macprobe.evidence.site.boxes import roles_and_names
from macprobe.records.walk import PLACES, SiteStep, quoted

_TOGGLES = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
_CONTROLS = ("button", "link", "tab", "menuitem", "option", "treeitem", "combobox", *_TOGGLES)
_ROLES = {
    "click": _CONTROLS,
    "hover": _CONTROLS,
    "fill": ("textbox", "searchbox", "combobox", "spinbutton"),
    "select": ("combobox", "listbox"),
    "check": _TOGGLES,
    "uncheck": _TOGGLES,
    "scroll": ("heading",),
    "wait": ("heading",),
}
_CLICKS = ("click", "check", "uncheck")
_ONLY_LOOK = ("scroll", "wait")
_MODAL = "dialog:modal, [aria-modal=true]"
_PAUSE = 0.2
_MAX_LISTED = 15
_LONGEST_NAME = 80


class StepFailed(Exception):
    """Says what the step looked for and what was there."""


async def find(page: Page, step: SiteStep, seconds: float) -> Locator:
    give_up = monotonic() + seconds
    while not (found := _picked(await _matches(page, step), step)) and monotonic() < give_up:
        await asyncio.sleep(_PAUSE)
    if found and step.action in _ONLY_LOOK:
        return found[0]
    if len(found) == 1:
        return await _usable(found[0], step, seconds)
    wanted = f"{step.which} {step.role or 'element'} named {quoted(step.target)}".lstrip()
    if not found:
        raise StepFailed(f"found no {wanted}. The page has {await _offered(page, step)}")
    several = [await _described(each) for each in found[:_MAX_LISTED]]
    example = step.model_copy(update={"which": "second"})
    raise StepFailed(f"found more than one {wanted}: {_listed(several, len(found))}. Say which, as in: {example}")


def _picked(found: list[Locator], step: SiteStep) -> list[Locator]:
    return found[PLACES[step.which] :][:1] if step.which else found


async def _usable(target: Locator, step: SiteStep, seconds: float) -> Locator:
    """Playwright would wait for it until the step's time ran out, and not say why."""
    if step.action in _CLICKS:
        try:
            await target.click(trial=True, timeout=seconds * 1000)
        except NotInTime:
            if not await target.is_enabled() or await target.evaluate(state_scripts.IS_COVERED):
                raise StepFailed(f"found {await _described(target)}, but it is disabled or covered") from None
    return target


async def _described(element: Locator) -> str:
    return (await element.aria_snapshot()).partition("\n")[0].strip("-: ")


async def _matches(page: Page, step: SiteStep) -> list[Locator]:
    """The closest way of naming that finds anything decides, and an open dialog hides what is behind it."""
    modal = page.locator(_MODAL).filter(visible=True).last
    behind = [frame for frame in page.frames if frame.url]
    for scopes in ([modal], behind) if await modal.count() else (behind,):
        for ways in zip(*(_ways(scope, step) for scope in scopes), strict=True):
            if found := [each for way in ways for each in await way.filter(visible=True).all()]:
                return found
    return []


def _ways(scope: Frame | Locator, step: SiteStep) -> Iterator[Locator]:
    """The whole name first, in any case. Then a part of it, as Playwright allows."""
    roles: tuple[Any, ...] = (step.role,) if step.role else _ROLES[step.action]
    # Playwright's selectors take a slash or quote in a pattern for their own syntax.
    spelled = re.sub(r"[^\w\s\x80-\U0010ffff]", lambda mark: f"\\x{ord(mark[0]):02x}", step.target)
    whole = re.compile(r"^\s*" + r"\s+".join(spelled.split()) + r"\s*$", re.IGNORECASE)
    names: tuple[re.Pattern[str] | str, ...] = (whole, step.target)
    for name in names:
        yield reduce(Locator.or_, (scope.get_by_role(role, name=name) for role in roles))
        if step.role:
            continue
        yield scope.get_by_label(name)
        if step.action == "fill":
            yield scope.get_by_placeholder(name)
        elif step.action in _ONLY_LOOK or (name is whole and step.action in ("click", "hover")):
            yield scope.get_by_text(name)


async def _offered(page: Page, step: SiteStep) -> str:
    """The likeliest come first, since a renamed button is the usual cause."""
    found = roles_and_names(await page.aria_snapshot(boxes=True))
    named = [(role, name) for role, name in found if 0 < len(name) <= _LONGEST_NAME]
    fitting = [(role, name) for role, name in named if role in (step.role, *_ROLES[step.action])] or named
    fitting.sort(key=lambda it: -SequenceMatcher(None, step.target.lower(), it[1].lower()).ratio())
    names = list(dict.fromkeys(f"{role} {quoted(name)}" for role, name in fitting))
    return _listed(names[:_MAX_LISTED], len(names)) or "nothing with a name"


def _listed(names: list[str], count: int) -> str:
    return ", ".join(names) + (f" and {count - len(names)} more" if count > len(names) else "")
