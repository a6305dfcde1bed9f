import json

from macprobe.asking.bill import TOKENS_PER_PICTURE
from macprobe.asking.estimate import estimate
from macprobe.engine import Project
from tests.support.console import console
from tests.support.pictured import png
from tests.support.provider import Fail
from tests.support.shop import BRIEF, PACKETS, files
from tests.support.site import serve_site

PAGE = "<title>Shop</title><body style='background: red'><h1>Checkout is open</h1>"


def pictures_in(request):
    return request.text.count("data:image/png;base64,")


def test_screenshots_go_to_seats_with_vision_and_the_others_are_labelled(shop, provider):
    shop.seat("abc", each="vision = true")
    shop.write({"macprobe.toml": (shop.root / "macprobe.toml").read_text().replace("vision = true", "", 1)})
    provider.script("c", lambda request: Fail(400, "No images here") if pictures_in(request) else files(PACKETS["c"]))
    with serve_site({"/": PAGE}) as site:
        result = shop.dive(brief=f"{BRIEF}- url: {site.url}/\n")

    assert [pictures_in(shop.tier1_requests(seat)[-1]) for seat in "abc"] == [0, 2, 0]
    assert "saw no pictures: a, c" in result.json["caveats"]
    assert "base64" not in "".join(path.read_text() for path in shop.folder.glob("raw/calls/*"))


async def test_the_estimate_counts_the_pictures_that_a_seat_will_be_sent(shop):
    shop.seat("ab", each="vision = true")
    shop.write({"macprobe.toml": (shop.root / "macprobe.toml").read_text().replace("vision = true", "", 1)})
    shop.write({"briefs/orders.md": f"{BRIEF}- file: sketch.png\n"})
    (shop.root / "sketch.png").write_bytes(png((160, 100), "red"))
    with Project.open(shop.root) as project:
        dive = project.start("briefs/orders.md")
        await dive.advance("freeze")
        blind, seeing = [await estimate(dive.run, dive.run.seat(name)) for name in "ab"]

    assert seeing.tokens - blind.tokens == TOKENS_PER_PICTURE


def test_links_outside_the_navigation_are_listed_and_the_brief_can_allow_them(shop):
    with serve_site({"/": "<a href=/orders/7/refund>7</a> <a href=/docs/a_b>Guide</a>", "*": PAGE}) as site:
        shop.write({"briefs/orders.md": f"{BRIEF}- url: {site.url}/\n- follow: /docs/*_*\n"})
        shop.run("trust", "briefs/orders.md")
        shown = [shop.run("dive", "briefs/orders.md", "--until", "freeze").stderr]
        shown += [
            shop.run(*verb).stdout
            for verb in (["evidence", shop.folder.name], ["dive", "briefs/orders.md", "--dry-run"])
        ]

    assert "/docs/a_b" in site.paths and "/orders/7/refund" not in site.paths
    assert all(f"{site.url}/orders/7/refund" in page and "follow:" in page for page in shown)


def test_pages_behind_a_login_are_sent_only_once_the_operator_agrees(shop, provider):
    cookie = {"name": "session", "value": "crumb-8d7f6g5h4j", "domain": "127.0.0.1", "path": "/"}
    shop.write({"login.json": json.dumps({"cookies": [cookie | {"expires": -1}], "origins": []})})
    with serve_site({"/": PAGE}) as site:
        shop.write({"briefs/orders.md": f"{BRIEF}- url: {site.url}/\n- login: login.json\n"})
        shop.run("trust", "briefs/orders.md")
        held = shop.dive()

    assert (held.status, "--send-logged-in" in held.stderr, provider.requests) == (2, True, [])
    assert shop.then("export brief").status == 2
    assert shop.then("resume", "--send-logged-in").status == 0
    assert "Checkout is open" in shop.sent
    assert "crumb-" not in shop.sent


async def test_the_freeze_is_browsed_as_seats_see_it_and_its_drift_is_shown(shop):
    shop.commit({"app/orders/client.py": f'KEY = "ghp_{"Zq8x" * 9}"  # [bold]\n', ".env": "A=b"})
    with serve_site({"/": PAGE}) as site:
        await shop.dive_aside("--until", "freeze", brief=f"{BRIEF}- url: {site.url}/\n")
    shop.commit({"README.md": "# Changed\n"})

    async with console(shop, (80, 24), dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees("1 commit, 1 source changed")
        await user.press("v")
        await user.sees('KEY = "[redacted-', ']"  # [bold]')
        assert ".env" not in user.text
        await user.type("desktop")
        await user.sees("▀▀▀▀")
