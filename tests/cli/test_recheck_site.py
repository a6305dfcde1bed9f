"""A page's facts, from the freeze to a recheck. Starting a browser is slow, so it is one journey."""

import json

from tests.support.shop import BRIEF, claim, packet
from tests.support.site import Reply, serve_site

SESSION = "plain-words-in-a-cookie"
STRICT = {"Content-Security-Policy": "default-src 'self'; require-trusted-types-for 'script'"}
STYLE = ".note {color: #bbb} #scrolls {overflow: auto} table {width: 700px}"
AT_NIGHT = "@media (prefers-color-scheme: dark) {#night {color: #333; background: #222}}"


def home(top="", table="<table id=wide><tr><td>Orders</table>"):
    body = f"""<h1>Shop</h1>{top}<p class=note>Terms for {SESSION}</p><p id=night>Tonight</p>{table}
        <div id=scrolls tabindex=0><table><tr><td>Inside</table></div><img alt=Logo src=/logo.png?v=1>"""
    head = (
        "<!doctype html><html lang=en><title>Shop</title><link rel=stylesheet href=/s.css><script src=/s.js></script>"
    )
    return Reply(f"{head}<main>{body}</main>", headers=STRICT)


def login_file(shop):
    cookie = {"name": "sid", "value": SESSION, "domain": "127.0.0.1", "path": "/", "expires": -1}
    cookie |= {"httpOnly": False, "secure": False, "sameSite": "Lax"}
    shop.write({"login.json": json.dumps({"cookies": [cookie], "origins": []})})


def test_facts_are_frozen_cited_and_measured_again(shop):
    pages = {
        "/": home(),
        "/s.css": Reply(STYLE + AT_NIGHT, headers={"Content-Type": "text/css"}),
        "/s.js": Reply("fetch('/track', {method: 'POST'})", headers={"Content-Type": "text/javascript"}),
    }
    size = sum(len(reply.body) for reply in pages.values()) + len("Not found")
    with serve_site(pages) as site:
        url = site.url + "/"
        shop.seat("a")
        login_file(shop)
        evidence = f"## Evidence\n- url: {url}\n- dark: yes\n- login: login.json\n"
        shop.dive("--until", "freeze", "--send-logged-in", brief=BRIEF.partition("## Evidence")[0] + evidence)
        facts = shop.state.freeze.pages[0].facts
        assert [fact.name for fact in facts.found] == [
            "color-contrast at main > p.note:nth-of-type(1)",
            "color-contrast in dark mode at main > p.note:nth-of-type(1)",
            "color-contrast in dark mode at p#night",
            "overflow at table#wide",
            f"failed GET {site.url}/logo.png",
        ]
        assert (facts.weight.size, facts.weight.requests) == (size, 4)
        assert sorted(path for path in site.paths if "favicon" not in path) == ["/", "/logo.png?v=1", "/s.css", "/s.js"]
        assert not any(SESSION.encode() in file.read_bytes() for file in shop.folder.rglob("*") if file.is_file())

        quotes = {"The terms are faint.": "- color-contrast at", "Phones scroll sideways.": "overflow at table#wide"}
        shop.file("x", packet("o1", *(claim(text, {"source": url, "quote": it}) for text, it in quotes.items())))
        report = shop.then("resume", "--send-logged-in")
        rows = [report.row(text)["id"] for text in quotes]

        def now():
            found = {row["id"]: row["now"] for row in shop.then("recheck").json["rows"]}
            return [found[row] for row in rows]

        pages["/"] = home(top="<p>A new first paragraph</p>", table="")
        assert now() == ["holds", "gone"]
    assert now() == ["unchecked", "unchecked"]
    assert [shop.state.rechecked[row].now for row in rows] == ["holds", "gone"]
