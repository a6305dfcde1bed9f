"""What a crawl captures. Starting a browser is slow, so one crawl of one site serves many tests."""

import asyncio
import json
import struct
import time

import pytest

from macprobe.evidence.site import Limits, crawl
from tests.support.site import HANG, Reply, redirect, serve_site

SECRET = "correct-horse-battery"


def slow_orders(request):
    time.sleep(0.8)
    return "17 orders"


PAGES = {
    "/spinner": "<p id=a>Loading…</p><script>setInterval(() => a.textContent = 'Ready at last', 1500)</script>",
    "/late": "<p id=a>Hello</p><script>setTimeout(() => a.textContent = 'Rendered late', 1000)</script>",
    "/fetched": "<p id=a>Orders</p><script>fetch('/api').then(r => r.text()).then(t => a.textContent = t)</script>",
    "/polling": "Live<script>setInterval(() => fetch('/poll'), 50)</script>",
    "/form": f"""<label>Name <input value=Ada></label><input type=password aria-label=Key id=key value={SECRET}>
        <div id=host></div><script>setInterval(() => key.value = '{SECRET}', 5);
        host.attachShadow({{mode: 'closed'}}).innerHTML = '<p>In the shade</p><input type=password value={SECRET}>'
        </script><iframe src=/frame></iframe>""",
    "/tall": "<title>Tall\x1b[31m</title><div style='height: 50000px; background: teal'>Top\x1b[2J</div>",
    "/buggy": "Still here<script>console.error('first'); missing()</script>",
    "/broken": Reply("It broke", 500),
    "/old": redirect("/new"),
    "/meta": "<meta http-equiv=refresh content='0; url=/newer'>Moving",
}
LEFT = {"/alias": redirect("/"), "/export": Reply("a,b", headers={"Content-Disposition": "attachment"})}
UNLINKED = {"/api": slow_orders, "/poll": "", "/frame": "In the frame", "/new": "New home", "/newer": "Newer home"}


def links_to(*paths):
    return "<nav>" + "".join(f"<a href='{path}'>page</a> " for path in paths) + "</nav>"


@pytest.fixture(scope="module")
def crawled():
    home = "<title>Shop</title><h1>Welcome</h1><p hidden>Unseen</p>" + links_to(*PAGES, *LEFT, "/#top", "/late#end")
    steps = []
    with serve_site({"/": home, **PAGES, **LEFT, **UNLINKED}) as site:
        found = asyncio.run(crawl([site.url + "/"], Limits(), browser=None, progress=lambda *step: steps.append(step)))
    return site, found, steps


@pytest.fixture(scope="module")
def pages(crawled):
    site, found, _ = crawled
    return {page.url.removeprefix(site.url): page for page in found.pages}


def png_size(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


def test_a_page_is_captured_as_rendered(pages):
    home = pages["/"]
    assert (home.title, home.status, home.failure, home.behind_login) == ("Shop", 200, None, False)
    assert "Welcome" in home.text and "Unseen" not in home.text
    assert 'heading "Welcome"' in home.outline
    assert home.console_errors == ()
    assert {name: png_size(png) for name, png in home.screenshots.items()} == {
        "desktop": (1280, 800),
        "phone": (390, 844),
    }


def test_pages_come_once_each_in_link_order_whichever_tab_ends_first(crawled):
    site, found, steps = crawled
    assert [page.url for page in found.pages] == [site.url + path for path in ["/", *PAGES]]
    assert [done for _, done, _ in steps] == list(range(steps[-1][2] + 1))


@pytest.mark.parametrize(
    ("path", "text"),
    [("/spinner", "Ready at last"), ("/late", "Rendered late"), ("/fetched", "17 orders"), ("/polling", "Live")],
)
def test_pages_that_render_late_or_never_rest(pages, path, text):
    assert (pages[path].text, pages[path].failure) == (text, None)


def test_passwords_are_never_captured(pages):
    assert "Ada" in pages["/form"].outline and 'textbox "Key"' in pages["/form"].outline
    assert SECRET not in pages["/form"].outline + pages["/form"].text


def test_text_includes_shadow_roots_and_own_frames(pages):
    assert "In the shade" in pages["/form"].text and "In the frame" in pages["/form"].text


def test_tall_pages_are_cut(pages):
    assert [png_size(png) for png in pages["/tall"].screenshots.values()] == [(1280, 2000), (390, 2000)]


def test_terminal_escapes_are_stripped(pages):
    assert pages["/tall"].text == "Top"
    assert "\x1b" not in pages["/tall"].title + pages["/tall"].outline


def test_errors_are_recorded_on_the_page_that_had_them(pages):
    first, second = pages["/buggy"].console_errors
    assert first.startswith("first") and "missing is not defined" in second
    assert (pages["/broken"].status, pages["/broken"].failure, pages["/broken"].text) == (500, "HTTP 500", "It broke")
    assert [path for path, page in pages.items() if page.console_errors or page.failure] == ["/buggy", "/broken"]


def test_redirects_within_the_origin_are_followed_and_declared(crawled, pages):
    site, found, _ = crawled
    assert (pages["/old"].text, pages["/old"].landed_on) == ("New home", site.url + "/new")
    assert (pages["/meta"].text, pages["/meta"].landed_on) == ("Newer home", site.url + "/newer")
    assert found.unvisited == {site.url + "/alias": f"redirects to {site.url}/", site.url + "/export": "a download"}


async def test_the_crawl_goes_on_past_pages_that_hang(capfd):
    stuck = {"/silent": HANG, "/loop": "<script>for (;;);</script>"}
    with serve_site({"/": links_to(*stuck, "/fine"), **stuck, "/fine": "Fine"}) as site:
        limits = Limits(tabs=2, seconds_per_page=4)
        found = await crawl([site.url], limits, browser=None, progress=lambda *_: None)
    assert [page.failure for page in found.pages] == [None, "timed out after 4 s", "timed out after 4 s", None]
    assert found.pages[-1].text == "Fine"
    assert capfd.readouterr() == ("", "")


async def test_origins_share_the_page_limit_and_only_the_first_port_gets_the_login(tmp_path):
    login = tmp_path / "login.json"
    login.write_text(json.dumps({"cookies": [{"name": "session", "value": SECRET, "domain": "127.0.0.1"}]}))
    with serve_site({"*": links_to("/a", "/b")}) as one, serve_site({"*": links_to("/a", "/b")}) as two:
        named = [one.url + "/", two.url + "/"]
        found = await crawl([*named, one.url], Limits(pages=4), browser=None, login=login, progress=lambda *_: None)
    assert [page.url for page in found.pages] == [*named, one.url + "/a", two.url + "/a"]
    assert found.unvisited == {site.url + "/b": "past the page limit" for site in (one, two)}
    assert [page.behind_login for page in found.pages] == [True, False, True, False]
    assert not any(request.headers["Cookie"] for request in two.requests)
