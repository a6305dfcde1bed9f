"""An audit beside the dive that it follows. The crawl is stood in for, since only what it froze matters here."""

import asyncio
import base64
import shutil

import pytest
from PIL import Image

from macprobe.evidence.raw import RawFolder
from macprobe.records.freeze import Freeze, FrozenPage
from macprobe.records.page_facts import Fact, PageFacts
from macprobe.records.walk import SiteStep, Walk
from tests.support.console import console
from tests.support.drawn import page_of
from tests.support.shop import claim, files, packet

OLD, NEW = "http://127.0.0.1:9", "http://127.0.0.1:19"
HEAD = "# Plans\n## Question\nCards or table?\n## Options\n- Cards\n- Table\n## Anti-brief\n- Not prices\n## Evidence\n"
LINES = [f"Plan {number} has {number * 7} seats" for number in range(12)]
CLICK = (SiteStep(action="click", target="Upgrade"),)


@pytest.fixture
def site(monkeypatch):
    """By source: the lines that a page shows, and its other fields."""
    pages = {}

    async def freeze_pages(root, wanted, raw, *_, **__):
        kept = RawFolder(raw)
        stored = [kept.keep_text(source, "page", "\n".join(lines)) for source, (lines, _) in pages.items()]
        frozen = [
            FrozenPage(
                **{"url": source, "title": "Plans", "status": 200, "seconds": 0} | fields,
                screenshots={"desktop": kept.keep(page_of(lines), ".png")},
            )
            for source, (lines, fields) in pages.items()
        ]
        return Freeze(stored=tuple(stored), pages=tuple(frozen), named=tuple(pages))

    monkeypatch.setattr("macprobe.method.freeze.freeze_pages", freeze_pages)
    return pages


def unlabelled(element):
    fact = Fact(measure="accessibility", rule="label", element=element)
    return {"facts": PageFacts(found=(fact,), measured=("accessibility",))}


def state_at(origin, lines, **fields):
    return {f"{origin}/ [1]": (lines, {"url": f"{origin}/", "source": f"{origin}/ [1]", "steps": CLICK} | fields)}


@pytest.fixture
def earlier(shop, provider, site):
    """Then the site moves to another port, gains a line, loses a page and gains one."""
    shop.seat("ab", each="vision = true")
    site |= {f"{OLD}/": (LINES, unlabelled("#old")), f"{OLD}/legacy": (["Quince is sold here"], {})}
    site |= state_at(OLD, ["Pay by marzipan"], behind_login=True)
    for seat in "ab":
        provider.script(seat, files(packet("o1")))
    assert shop.dive("--send-logged-in", brief=f"{HEAD}- url: {OLD}/\n").status == 0
    site.clear()
    site |= {f"{NEW}/": (["SALE, today only", *LINES], unlabelled("#new")), f"{NEW}/help": (["Help"], {})}
    site |= state_at(NEW, ["Pay by card"])
    provider.requests.clear()
    place = {"source": f"{NEW}/", "picture": "desktop", "region": {"x": 20, "y": 20, "width": 200, "height": 30}}
    provider.script("a", files(packet("o2", claim("The sale line shouts.", place, kind="problem"))))
    provider.script("b", files(packet("o1")))
    return shop.folder


async def test_pages_are_paired_and_shown_and_no_seat_sees_the_earlier_ones(shop, provider, earlier, monkeypatch):
    await asyncio.to_thread(shop.then, "audit")
    audit = (await asyncio.to_thread(shop.then, "overlay")).json["audit"]
    assert {(pair["before"], pair["after"]): pair["status"] for pair in audit["pairs"]} == {
        (f"{OLD}/", f"{NEW}/"): "changed",
        (f"{OLD}/ [1]", f"{NEW}/ [1]"): "changed",
        (f"{OLD}/legacy", None): "gone",
        (None, f"{NEW}/help"): "new",
    }
    words = f"{NEW}/ (desktop): 1 area changed, the cited place among them."
    assert [cited["words"] for cited in audit["pairs_by_row"][audit["new"][0]]] == [words]
    home = audit["pairs"][0]
    assert (home["new_facts"], home["gone_facts"]) == (["label at #new"], ["label at #old"])
    assert "Before and after: " in shop.run("show", shop.folder.name).stdout

    # A seat that sits after the pairing, when the earlier pictures lie in the audit's own raw folder.
    shop.seat("abc", each="vision = true")
    provider.script("c", files(packet("o1")))
    await asyncio.to_thread(shop.then, "resume", "--seat", "c")
    assert shop.tier1_requests("c")
    bodies = "".join(str(request.body) for request in provider.requests)
    assert base64.b64encode(page_of(["Pay by card"])).decode() in bodies
    for lines in (LINES, ["Pay by marzipan"]):
        assert base64.b64encode(page_of(lines)).decode() not in bodies
    assert not [word for word in ("marzipan", "Quince", "legacy", "area changed", "Cards") if word in bodies]

    shutil.rmtree(earlier / "raw")
    report = shop.run("export", "html", shop.folder.name).stdout
    assert words in report
    assert "before, with any change outlined" in report
    assert "Left out of this report:</b> 2 pictures taken behind a login." in report
    async with console(shop, (120, 50)) as user:
        await user.press("enter")
        await user.press("D")
        await user.click("The sale line")
        await user.sees("1 area changed", "Before", "After", "GONE")
        opened = []
        monkeypatch.setattr("macprobe.tui.graphics.open_outside", lambda _, file: opened.append(Image.open(file).width))
        await user.press("V")
        await user.until(lambda: opened == [640 + 24 + 640])


def test_without_the_earlier_pictures_the_pairing_stands_and_says_so(shop, earlier):
    (earlier / "raw").rename(earlier.parent.parent / "aside")
    shop.then("audit")
    home = next(pair for pair in shop.then("overlay").json["audit"]["pairs"] if pair["after"] == f"{NEW}/")
    assert (home["status"], home["before"]) == ("changed", f"{OLD}/")
    assert "raw/ folder was not on the machine" in home["account"][0]

    shutil.copytree(earlier.parent.parent / "aside", earlier / "raw", dirs_exist_ok=True)
    assert "was not on the machine" not in shop.then("overlay").stdout


def test_an_audit_replays_only_the_chosen_option_and_only_with_this_machines_trust(shop, provider, site):
    site |= {f"{OLD}/cards": (LINES, {"option": "o1"}), f"{NEW}/table": (LINES, {"option": "o2"})}
    site |= {f"{OLD}/about": (["Linked from the cards"], {})}
    for seat, choice in zip("abc", ("o1", "o2", "o2"), strict=True):
        provider.script(seat, files(packet(choice)))
    options = f'- o1: {OLD}/cards\n- o2: {NEW}/table\n- steps: click "Upgrade"\n- dark: yes\n'
    shop.write({"briefs/orders.md": HEAD + options})
    shop.run("trust", "briefs/orders.md")
    assert shop.dive().status == 0
    assert "no option stands" in shop.then("audit").stdout
    shop.then("map rule", "decision", "--side", "o2", "--why", "It scans.")

    clone = shutil.copytree(shop.folder, shop.folder.with_name("cloned"))
    assert "is not trusted yet" in (refusal := shop.run("audit", "cloned").stderr)
    assert 'click "Upgrade"' in refusal
    shutil.rmtree(clone)

    site.clear()
    site[f"{NEW}/table"] = (LINES, {})
    provider.requests.clear()
    shop.then("audit")
    wanted = shop.state.brief.evidence
    assert (wanted.urls, wanted.dark, wanted.shown) == ((f"{NEW}/table",), True, {})
    assert wanted.walks == (Walk(url=f"{NEW}/table", steps=CLICK),)
    assert shop.sent and "cards" not in shop.sent.lower()
    assert [pair["status"] for pair in shop.then("overlay").json["audit"]["pairs"]] == ["alike"]
