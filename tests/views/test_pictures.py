"""The pictures in the HTML report."""

import asyncio
import base64
import io
import random
import re
import shutil

import pytest
from PIL import Image

from macprobe.evidence.raw import RawFolder
from macprobe.records.freeze import Freeze, FrozenPage
from macprobe.records.page_facts import Fact, PageFacts, Weight
from macprobe.records.walk import SiteStep
from macprobe.views import html
from macprobe.views.model.scenes import scenes_of
from tests.support.console import console
from tests.support.frozen import brief
from tests.support.shop import claim, files, packet

UPGRADE = SiteStep(action="click", target='"><b>Upgrade')
FAINT = Fact(measure="accessibility", rule="color-contrast", element="p")
FACTS = PageFacts(
    found=(FAINT,),
    measured=("accessibility", "requests"),
    failed={"overflow": "It timed out."},
    unlisted={FAINT.group: 4},
    weight=Weight(size=1500, requests=2),
)
POINTED = {"source": "cards-1", "picture": "desktop", "region": {"x": 20, "y": 20, "width": 40, "height": 30}}
SIZES = {"desktop": (640, 100), "phone": (100, 100)}


def noise(seed, size):
    Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1])).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


@pytest.fixture
def designs(shop, monkeypatch):
    """Two options, as they open and after a click. Two seats point at one part of the first."""

    def prepare(behind_login=False, last_text="Plans", tied=True):
        async def freeze_pages(root, wanted, raw, *_, **__):
            kept, pages, stored = RawFolder(raw), [], []
            for option, name in {"o1": "cards", "o2": "table"}.items():
                for steps in ((), (UPGRADE,)):
                    source = f"{name}-{len(steps)}"
                    stored.append(kept.keep_text(source, "page", last_text if source == "table-1" else "Plans"))
                    shots = {label: kept.keep(noise(source, size), ".png") for label, size in SIZES.items()}
                    page = {"url": f"http://localhost/{name}", "title": name, "status": 200, "seconds": 1}
                    state = {"source": source, "steps": steps, "facts": FACTS, "screenshots": shots}
                    state |= {"option": option} if tied else {}
                    pages.append(FrozenPage(**page, **state, behind_login=behind_login and bool(steps)))
            return Freeze(stored=stored, pages=pages)

        monkeypatch.setattr("macprobe.method.freeze.freeze_pages", freeze_pages)
        shop.seat("ab")
        for seat in "ab":
            shop.provider.script(seat, files(packet("o1", claim("The price is cut off.", POINTED))))
        result = shop.dive("--send-logged-in", brief=brief("url: http://localhost/cards"))
        assert result.status == 0, result.stdout + result.stderr

    return prepare


def exported(shop, *options, keys=None):
    return shop.run("export", "html", shop.folder.name, *options, keys=keys)


def sizes(page):
    """Of the embedded pictures, in order."""
    found = re.findall(r"data:image/webp;base64,([^\"]+)", page)
    assert len(found) == len(set(found))
    return [Image.open(io.BytesIO(base64.b64decode(each))).size for each in found]


def test_options_stand_side_by_side_and_the_cited_picture_is_the_last_to_go(shop, designs, monkeypatch):
    designs()
    page = exported(shop).stdout
    assert [[look.source for look in scene.looks] for scene in scenes_of(shop.state)] == [
        ["cards-0", "table-0"],
        ["cards-1", "table-1"],
    ]
    crop = (480, 100)
    assert sizes(page) == [*[SIZES["desktop"]] * 2, *[SIZES["phone"]] * 2] * 2 + [crop]
    assert page.count('aria-label="cards-1 (desktop), with the cited part outlined"') == 2
    assert page.count("<img") == page.count('<img alt="o1: Now: cards-') + page.count('<img alt="o2: Later: table-')
    assert page.index("card decision") < page.index('id="looks"') < page.index('id="findings"')
    assert all(words in page for words in ("5 faults", "color-contrast (5)", "not measured", "1.5 kB"))
    assert "<b>Upgrade" not in page and "Left out" not in page

    monkeypatch.setattr(html, "BUDGET", budget := len(page) // 2)
    page = exported(shop).stdout
    assert len(page.encode()) <= budget and crop in sizes(page)
    assert f"{9 - len(sizes(page))} pictures past this report&#39;s limit" in page
    assert 'alt="o1: Now: cards-0 (desktop)' in page and 'alt="o1: Now: cards-0 (phone)' not in page

    shutil.rmtree(shop.folder / "raw")
    page = exported(shop).stdout
    assert not sizes(page) and "9 pictures not on the machine" in page


def test_a_page_with_a_secret_shows_no_picture(shop, designs):
    designs(last_text="Your key is [redacted]")
    page = exported(shop).stdout
    assert "2 pictures of a page that holds a secret" in page and 'alt="o2: Later: table-1' not in page


async def test_pictures_behind_a_login_leave_only_on_a_yes(shop, designs):
    await asyncio.to_thread(designs, behind_login=True)
    unasked = exported(shop)
    assert len(sizes(unasked.stdout)) == 4 and "5 pictures taken behind a login" in unasked.stdout
    assert "--include-logged-in" in unasked.stderr
    assert len(sizes(exported(shop, "--include-logged-in").stdout)) == 9
    for keys, number in (("\n", 4), ("y\n", 9)):
        asked = exported(shop, keys=keys)
        assert "Include 5 pictures taken behind your login?" in asked.stderr and len(sizes(asked.stdout)) == number
    assert not any(b"base64," in view.read_bytes() for view in shop.folder.rglob("*.md"))

    await asyncio.to_thread(shop.then, "plan write")
    async with console(shop, (80, 24), dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees("Done when")
        report = shop.root / f"{shop.folder.name}.html"
        for answer, number in (("n", 4), ("y", 9)):
            await user.press("x")
            await user.type("HTML", "enter")
            await user.sees("Include 5 pictures")
            await user.press(answer)
            await user.sees("Write it where?")
            await user.press("enter")
            await user.until(report.exists)
            assert len(sizes(report.read_text())) == number
            report.unlink()


def test_with_no_option_to_compare_the_first_page_and_the_states_are_shown(shop, designs):
    designs(tied=False)
    pages = exported(shop).stdout.partition('id="pages"')[2]
    assert set(re.findall(r"Cited as <code>(.+?)</code>", pages)) == {"cards-0", "cards-1", "table-1"}
    assert pages.count("<img") == 6
