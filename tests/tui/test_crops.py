import json
import shutil
from contextlib import nullcontext

from PIL import Image

from tests.support.console import console
from tests.support.frozen import brief
from tests.support.pictured import ABOUT, CARDS, DIALOG, TABLE, designs_freeze
from tests.support.provider import Call
from tests.support.shop import claim, files, packet

UPGRADE = {"source": DIALOG, "picture": "phone", "element": "Upgrade now button"}
PLACE = f'{DIALOG} (phone screenshot, button "Upgrade now")'


async def test_a_seat_sees_the_options_evenly_and_what_it_points_at_is_shown(shop, provider, monkeypatch):
    async def frozen(root, wanted, raw, *_, **__):
        return designs_freeze(raw)

    monkeypatch.setattr("macprobe.method.freeze.freeze_pages", frozen)
    shop.seat("ab", each="vision = true")
    faint = claim("The button is faint.", UPGRADE, {"source": "mock.png", "region": [5, 5, 50, 20]})
    provider.script("a", Call("view_picture", {"source": ABOUT, "picture": "phone dark"}), files(packet("o1", faint)))
    provider.script("b", files(packet("o1")))
    await shop.dive_aside(brief=brief(f"url: {CARDS}"))

    first, second = (request.body for request in provider.requests_for("a")[:2])
    said = [part["text"] for part in first["messages"][-1]["content"] if part["type"] == "text"]
    assert said[0] == f"Evidence, as a picture: {CARDS} (desktop), 160x100 pixels, option o1"
    assert [sum(label.endswith(option) for label in said) for option in ("o1", "o2")] == [5, 5]
    assert f"Option o2 is shown by: {TABLE}; {TABLE}#step-1\n" in said[-1] and '"region"' in json.dumps(first["tools"])
    label, picture = second["messages"][-1]["content"]
    assert f"{ABOUT} (phone dark)" in label["text"] and picture["type"] == "image_url"

    opened = []
    monkeypatch.setattr("webbrowser.open", lambda uri: opened.append(uri) or True)
    async with console(shop, dive=shop.workspace.open_dive(shop.folder.name)) as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)
        await user.press("home")
        await user.sees(PLACE, "▀▀▀▀", "V open outside")
        await user.press("V")
        assert Image.open(opened[0].removeprefix("file://")).getpixel((15, 40)) == (229, 0, 125)
        shutil.rmtree(shop.folder / "raw" / "evidence")
        await user.press("P")
        await user.sees("mock.png (image, 100x40 at 10,10)", "only where the dive was frozen")
