"""Where a crawl does not go."""

import asyncio
import json

import pytest

from macprobe.errors import BadInput
from macprobe.evidence.site import Limits, crawl
from macprobe.evidence.site.address import origin_of
from macprobe.evidence.site.links import ACTION, FOLDED_AWAY, NOT_NAVIGATION, Link, LinkPolicy
from macprobe.evidence.site.login import share_login
from tests.support.site import Reply, redirect, serve_site

SCRIPT = Reply("document.write('From the CDN')", headers={"Content-Type": "text/javascript"})
LINKS = """<header><a href=/delete-guide>Delete</a></header><div role=navigation><a href=/about>About</a></div>
    <main><header><a href=/orders/7/refund>Order</a></header><a href=/about>About</a><a href=/docs/a>Guide</a></main>
    <nav><a href=/bye><img></a><a href=/bye data-method=delete>Bye</a><a href=/a rel='noopener nofollow'>A</a>
    <a href=/b role=button>B</a><a href=/c hx-post=/c>C</a><a href=/docs/d data-turbo-confirm=Sure>D</a></nav>"""


def ways_out(away):
    rules = {"prefetch": [{"urls": [f"{away}/prefetched", "/logout"]}], "prerender": [{"urls": ["/signout"]}]}
    return {
        "/http": redirect(f"{away}/"),
        "/meta": f"<meta http-equiv=refresh content='0; url={away}/'>Moving",
        "/script": f"<script>location = '{away}/'</script>",
        "/submit": "<form method=post action=/order></form><script>document.forms[0].submit()</script>",
        "/embeds": f"""Host<iframe src='{away}/frame'></iframe><iframe src=/http></iframe>
            <object data='{away}/o'></object>
            <script>open('{away}/popup'); open('/http'); open('/pop'); navigator.sendBeacon('{away}/beacon')</script>
            <link rel=prefetch href=/logout><script type=speculationrules>{json.dumps(rules)}</script>""",
    }


@pytest.fixture(scope="module")
def crawled():
    with serve_site({"*": "Elsewhere"}) as away, serve_site({"/app.js": SCRIPT}) as cdn:
        pages = ways_out(away.url)
        links = [*pages, away.url, "/report.pdf", "mailto:a@b.test", "javascript:void 0"]
        home = "".join(f"<nav><a href='{link}'>page</a></nav>" for link in links)
        home += f"<script src='{cdn.url}/app.js'></script>{LINKS}"
        pages["/embeds"] += "<nav><a href=/deep>page</a></nav>"
        with serve_site({"/": home, **pages, "*": "A page"}) as site:
            found = asyncio.run(
                crawl([site.url + "/"], Limits(depth=1, follow=("/docs/*",)), browser=None, progress=lambda *_: None)
            )
    return site, away, found


def test_nothing_leads_off_the_origin(crawled):
    site, away, found = crawled
    failures = {page.url.removeprefix(site.url): page.failure for page in found.pages}
    assert away.paths == []
    assert {failures[path] for path in ("/http", "/meta", "/script")} == {f"redirects off its origin, to {away.url}/"}
    assert failures["/embeds"] is None


def test_a_page_gets_its_scripts_from_a_cdn(crawled):
    *_, found = crawled
    assert "From the CDN" in found.pages[0].text


def test_what_acts_or_downloads_is_listed_and_never_requested(crawled):
    site, _, found = crawled
    unvisited = {url.removeprefix(site.url): reason for url, reason in found.unvisited.items() if " " not in url}
    assert unvisited == {
        **dict.fromkeys(["/bye", "/a", "/b", "/c", "/docs/d"], ACTION),
        "/orders/7/refund": NOT_NAVIGATION,
        "/report.pdf": "a download",
        "/deep": "past the depth limit",
    }
    assert [path for path in site.paths if path in (*unvisited, "/order", "/logout", "/signout", "/pop")] == []
    assert {site.url + path for path in ("/delete-guide", "/about", "/docs/a")} <= {page.url for page in found.pages}


async def test_only_get_is_sent_and_the_rest_is_declared():
    def acting(name):
        return f"""var at = location.origin + '/{name}'; new WebSocket(at.replace('http', 'ws') + '-socket');
            fetch(at + '-fetch', {{method: 'POST'}}); var x = new XMLHttpRequest; x.open('PUT', at + '-xhr'); x.send();
            fetch(at + '-ran');"""

    home = f"""Shop<iframe name=f></iframe><form method=post action=/form target=f></form><iframe src=/frame></iframe>
        <script>{acting("page")}; navigator.sendBeacon('/beacon'); document.forms[0].submit();
        new Worker('/worker.js'); new SharedWorker('/shared.js');
        new Worker(URL.createObjectURL(new Blob([`{acting("blob")}`])));
        onpagehide = () => navigator.sendBeacon('/leaving'); setTimeout(() => 0, 1500)</script>"""
    workers = {f"/{name}.js": Reply(acting(name), headers=SCRIPT.headers) for name in ("worker", "shared")}
    with serve_site({"/": home, "/frame": f"<script>{acting('frame')}</script>", **workers}) as site:
        found = await crawl([site.url], Limits(), browser=None, progress=lambda *_: None)
    assert {f"/{name}-ran" for name in ("page", "frame", "worker", "shared", "blob")} <= set(site.paths)
    assert [each.path for each in site.requests if each.method != "GET" or "socket" in each.path] == []
    posts = ("page-fetch", "worker-fetch", "beacon", "form")
    socket = site.url.replace("http", "ws") + "/page-socket"
    assert {*(f"POST {site.url}/{path}" for path in posts), f"WebSocket {socket}"} <= set(found.unvisited)
    assert f"Blocked by the crawl, no fault of the page ({socket})" in found.pages[0].console_errors


async def test_a_link_is_followed_once_any_navigation_holds_it():
    pages = {"/": "<a href=/b>B</a><nav><a href=/a>A</a>", "*": "<nav><a href=/b>B</a>"}
    with serve_site(pages) as site:
        found = await crawl([site.url], Limits(), browser=None, progress=lambda *_: None)
    assert (len(found.pages), found.unvisited) == (3, {})


async def test_the_login_reaches_no_other_port(tmp_path):
    login = tmp_path / "login.json"
    login.write_text(json.dumps({"cookies": [{"name": "session", "value": "s3cret", "domain": "127.0.0.1"}]}))
    with serve_site({}) as other:
        socket = f"new WebSocket('{other.url.replace('http', 'ws')}')"
        leaks = f"""<img src='{other.url}/pixel'><img src=/bounce><script>{socket}; new Worker('/worker.js');
            fetch('{other.url}/data', {{credentials: 'include', mode: 'no-cors'}}); setTimeout(() => 0, 500)</script>"""
        pages = {
            "/": lambda request: f"Signed in with {request.headers['Cookie']} {leaks}",
            "/bounce": redirect(other.url),
            "/worker.js": Reply(f"{socket}; fetch('{other.url}')", headers={"Content-Type": "text/javascript"}),
        }
        with serve_site(pages) as site:
            [page] = (await crawl([site.url], Limits(), browser=None, login=login, progress=lambda *_: None)).pages
    assert page.behind_login and "session=[redacted]" in page.text
    assert "/worker.js" in site.paths and other.requests == []
    assert f"Blocked by the crawl, no fault of the page ({other.url}/pixel)" in page.console_errors


def test_a_login_is_cut_down_to_the_origin_that_it_was_saved_on(tmp_path):
    cookies = [{"name": "id", "value": "1", "domain": domain} for domain in (".shop.test", "sso.test", "shop.test")]
    login = tmp_path / "login.json"
    login.write_text(json.dumps({"cookies": cookies, "origins": [{"origin": "https://app.shop.test"}]}))
    other_port, app = origin_of("https://app.shop.test:8443"), origin_of("https://app.shop.test")
    shares = share_login(login, [other_port, app])
    assert list(shares) == [app]
    assert [cookie["domain"] for cookie in shares[app]["cookies"]] == ["app.shop.test"]


@pytest.mark.parametrize("content", [None, "s3cret", '{"cookies": [{"value": "s3cret"}]}'])
def test_a_missing_or_broken_login_is_named_and_not_quoted(tmp_path, content):
    login = tmp_path / "login.json"
    if content:
        login.write_text(content)
    with pytest.raises(BadInput, match=r"login\.json") as raised:
        share_login(login, [])
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("path", "marks", "follow", "objection"),
    [
        ("/docs/a/b", {}, "/docs/*", None),
        ("/docs/a", {}, "http://shop.test/docs/*", None),
        ("/docs/a", {}, "http://other.test/docs/*", NOT_NAVIGATION),
        ("/docs/a", {}, "http://[broken", NOT_NAVIGATION),
        ("/docs/a", {}, "/docs", NOT_NAVIGATION),
        ("/caf%C3%A9#menu", {}, "café", None),
        ("/find?q[]=1", {}, "/find?q[]=*", None),
        ("/#/orders/7", {}, "/#/orders/*", None),
        ("/orders/7", {}, "*", None),
        ("/orders/7", {"acts": True}, "*", ACTION),
        ("/orders/7", {"acts": True}, "/orders/7", None),
        ("/Backup.ZIP", {}, "*", "a download"),
        ("/leave", {"in_navigation": True, "shown": False}, "/docs/*", FOLDED_AWAY),
    ],
)
def test_what_a_follow_line_allows(path, marks, follow, objection):
    assert LinkPolicy([follow], signed_in=True).objection(Link("http://shop.test" + path, **marks)) == objection
