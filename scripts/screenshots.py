"""Draw the README's pictures from the example dive: .venv/bin/python scripts/screenshots.py"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright

from macprobe.engine import Project
from macprobe.evidence.site import find_browser
from macprobe.tui.app import ConsoleApp

FOLDER = Path(__file__).parent.parent / "docs" / "images"
PICTURES = {
    "map": ((160, 45), []),
    "map-narrow": ((80, 24), ["ctrl+t", "down"]),
    "cited": ((110, 34), ["down", "enter"]),
}


async def screen(size: tuple[int, int], keys: list[str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_STATE_HOME=home, XDG_CACHE_HOME=home)
        project = Project.open(home)
        app = ConsoleApp(project, dive=project.example())
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            await pilot.press(*keys)
            await pilot.pause(0.3)
            svg = app.export_screenshot()
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono")


async def main() -> None:
    executable = await asyncio.to_thread(find_browser, None)
    drawings = {name: await screen(*view) for name, view in PICTURES.items()}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=executable)
        for name, svg in drawings.items():
            page = await browser.new_page(viewport={"width": PICTURES[name][0][0] * 11, "height": 300})
            await page.set_content(svg)
            await page.locator("svg").screenshot(path=FOLDER / f"{name}.png", omit_background=True)


if __name__ == "__main__":
    asyncio.run(main())
