"""Draw docs/images, from the example dive and from the tutorial: .venv/bin/python -m scripts.screenshots"""

import asyncio
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.async_api import async_playwright

from macprobe.engine import Project
from macprobe.evidence.site import find_browser
from macprobe.seats.backends import Backends
from macprobe.seats.gateway import Gateway
from macprobe.store import places
from macprobe.tui.app import ConsoleApp
from tests.support.provider import Provider
from tests.support.tutorial import Newcomer

FOLDER = Path(__file__).parent.parent / "docs" / "images"
EXAMPLE_TITLE = "macprobe: the example dive, by instances of one Claude model"
TUTORIAL_TITLE = "macprobe: the tutorial, with scripted seats"


class Picture(NamedTuple):
    name: str
    dive: str
    size: tuple[int, int]
    keys: tuple[str, ...] = ()


OF_THE_EXAMPLE = [
    Picture("map", "example", (160, 45)),
    Picture("map-narrow", "example", (80, 24), ("ctrl+t", "down")),
    Picture("cited", "example", (110, 34), ("down", "enter")),
]
AFTER_COMMAND = {
    "macprobe review": [Picture("tutorial-review", "retry", (140, 32))],
    "macprobe dive briefs/slow-bank.md --until map": [
        Picture("tutorial-decision", "slow-bank", (140, 28)),
        Picture("tutorial-options", "slow-bank", (140, 16), ("o",)),
    ],
    "macprobe plan write slow-bank": [Picture("tutorial-plan", "slow-bank", (140, 28))],
}


async def screen(picture: Picture, title: str, backends: Backends) -> str:
    with Project.open(Path.cwd(), backends=backends) as project:
        app = ConsoleApp(project, dive=project.dive(picture.dive))
        async with app.run_test(size=picture.size) as pilot:
            await pilot.pause(1)
            await pilot.press(*picture.keys)
            await pilot.pause(1)
            svg = app.export_screenshot(title=title)
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono")


def drawings(home: Path, provider: Provider, backends: Backends) -> Iterator[tuple[Picture, str]]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(places.cache_home().parent))
        newcomer = Newcomer(home, provider, backends, patch)
        for command, _, _ in newcomer.follow():
            for picture in AFTER_COMMAND.get(command, []):
                yield picture, asyncio.run(screen(picture, TUTORIAL_TITLE, backends))
        for picture in OF_THE_EXAMPLE:
            patch.setenv("XDG_STATE_HOME", str(home / picture.name))  # A theme is remembered there.
            patch.setenv("XDG_CACHE_HOME", str(home / picture.name))
            yield picture, asyncio.run(screen(picture, EXAMPLE_TITLE, backends))


async def save(drawn: list[tuple[Picture, str]]) -> None:
    executable = await asyncio.to_thread(find_browser, None)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=executable)
        for picture, svg in drawn:
            page = await browser.new_page(viewport={"width": picture.size[0] * 11, "height": 300})
            await page.set_content(svg)
            await page.locator("svg").screenshot(path=FOLDER / f"{picture.name}.png", omit_background=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Provider() as provider, closing(Gateway()) as gateway:
        drawn = list(drawings(Path(home), provider, Backends(gateway)))
    asyncio.run(save(drawn))
