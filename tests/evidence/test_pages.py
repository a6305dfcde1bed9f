"""What a crawl leaves in a dive. One signed-in crawl serves most of the tests."""

import asyncio
import json
import re
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from macprobe.errors import BadInput
from macprobe.evidence.pages import freeze_pages
from macprobe.evidence.raw import RawFolder
from macprobe.evidence.site.private import PrivateValues
from macprobe.records.brief import Evidence
from tests.support.site import Reply, redirect, serve_site

# None of these has a form or a name that would give it away.
COOKIE, RENEWED, STORED, TYPED = "plum/orchard", "pear-orchard", "quince" * 100, "open sesame"

PAGES = {
    "/account": lambda request: (
        f"""<title>{COOKIE}</title><p id=a>You are {request.headers["Cookie"]}, who typed {TYPED}. </p>
        <script>const kept = JSON.parse(localStorage.me); a.append(kept.token);
        console.error(btoa(kept.token))</script>"""
    ),
    "/form": Reply(f"<input type=password value='{TYPED}'>", headers={"Set-Cookie": f"next={RENEWED}"}),
    "/old": redirect("/new"),
    "/broken": Reply("It broke<script>console.error('No database')</script>", 500),
    "/away": lambda request: redirect(f"https://{request.headers['Host']}/"),
}


def save(root, site):
    kept = {"name": "me", "value": json.dumps({"token": STORED, "home": "Welcome"})}
    cookie = {"name": "who", "value": COOKIE, "domain": "127.0.0.1"}
    state = {"cookies": [cookie], "origins": [{"origin": site.url, "localStorage": [kept]}]}
    (root / "login.json").write_text(json.dumps(state))


def freeze(root, url, progress=lambda *_: None, **wanted):
    evidence = Evidence(urls=(url,), login="login.json", **wanted)
    return asyncio.run(freeze_pages(root, evidence, root / "raw", None, progress))


@pytest.fixture(scope="module")
def dive(tmp_path_factory):
    root, steps = tmp_path_factory.mktemp("workspace"), []
    links = [*PAGES, f"/new?a={quote(COOKIE, safe='')}", f"/new?a={STORED}", "/spare"]
    home = "<title>Shop</title><h1>Welcome</h1><nav>" + "".join(f"<a href='{link}'>page</a>" for link in links)
    with serve_site({"/": home, **PAGES, "/new": f"New {RENEWED}<nav><a href=/deep>page</a>"}) as site:
        save(root, site)
        frozen = freeze(root, site.url + "/", lambda *step: steps.append(step), pages=8, depth=1, deployed="v2")
    raw = RawFolder(root / "raw")
    return SimpleNamespace(
        frozen=frozen,
        raw=raw,
        everything=[frozen.model_dump_json(), str(steps), *(file.read_text() for file in root.glob("raw/*/*.txt"))],
        url=site.url,
        pages={page.url.removeprefix(site.url): page for page in frozen.pages},
        texts={it.source.removeprefix(site.url): raw.read(it.sha256, ".txt").decode() for it in frozen.stored},
        omitted={item.path.removeprefix(site.url): item.reason for item in frozen.omitted},
    )


def test_a_page_is_frozen_with_all_that_was_captured(dive):
    title, crawled, *rest = dive.texts["/"].split("\n")
    assert (title, rest[rest.index("") + 1]) == ("Shop (HTTP 200, running v2)", "Welcome")
    assert re.fullmatch(r"Crawled \d{4}-\d\d-\d\d [\d:]{8} UTC in [\d.]+ s, with a saved login", crawled)
    assert rest[rest.index("Accessibility tree:") + 1] == '- heading "Welcome" [level=1]'
    shots = dive.pages["/"].screenshots
    assert [dive.raw.read(shots[width], ".png")[1:4] for width in ("desktop", "phone")] == [b"PNG", b"PNG"]
    assert all(page.behind_login for page in dive.frozen.pages)
    assert f"\nRedirected to {dive.url}/new\n" in dive.texts["/old"]


def test_a_broken_page_keeps_its_reason_and_what_was_read(dive):
    assert all(part in dive.texts["/broken"] for part in ("Failed: HTTP 500", "error: No database", "\nIt broke"))
    assert dive.omitted["/away"].startswith("redirects off its origin")


def test_the_limits_are_the_briefs(dive):
    assert (dive.omitted["/spare"], dive.omitted["/deep"]) == ("past the page limit", "past the depth limit")


def test_login_values_and_passwords_are_nowhere(dive):
    assert re.search(r"You are who=\[redacted\].*, who typed \[redacted\]\. \[redacted\]", dive.texts["/account"])
    assert not re.search("orchard|quince|cXVpbmNl|sesame", "\n".join(dive.everything))


def test_a_page_that_prints_one_keeps_no_screenshot(dive):
    assert not dive.pages["/account"].screenshots and dive.pages["/form"].screenshots


def test_addresses_that_differ_only_in_a_secret_stay_apart(dive):
    assert {"/new?a=[redacted]", "/new?a=[redacted] (2)"} <= set(dive.texts)


def test_an_error_says_where_a_redirect_led_without_the_login(tmp_path):
    with serve_site({}) as away, serve_site({"/": redirect(f"{away.url}/sso/{COOKIE}")}) as site:
        save(tmp_path, site)
        with pytest.raises(BadInput, match=rf"redirects off its origin, to {away.url}/sso/\[redacted\]$"):
            freeze(tmp_path, site.url)


def test_an_expired_login_stops_the_freeze(tmp_path):
    with serve_site({"/": redirect("/in"), "/in": "<input name=user><input type=password>"}) as site:
        save(tmp_path, site)
        with pytest.raises(BadInput, match="has expired"):
            freeze(tmp_path, site.url)


def test_a_login_for_another_site_is_refused(tmp_path):
    (tmp_path / "login.json").write_text('{"cookies": [{"name": "a", "value": "b", "domain": "other.test"}]}')
    with serve_site({}) as site, pytest.raises(BadInput, match="holds nothing for"):
        freeze(tmp_path, site.url)


def test_short_values_go_only_where_they_can_be_told_from_words():
    private = PrivateValues()
    private.add_stored("lang", "en")
    private.add_stored("who", COOKIE)
    private.add_password("4711")
    assert private.hide("lang=en, en route, PIN 4711, order 147110, PLUM/ORCHARD, plum/orchid") == (
        "lang=[redacted], en route, PIN [redacted], order 147110, [redacted], plum/orchid"
    )


def test_a_secret_in_the_text_is_not_repeated_by_the_accessibility_tree(tmp_path):
    word, noise = "hunter" + "2", "a1B2c3D4" * 2
    with serve_site({"/": f"<p>Password: {word}</p><table><tr><td>Client secret<td>{noise}</table>"}) as site:
        frozen = asyncio.run(freeze_pages(tmp_path, Evidence(urls=(site.url,)), tmp_path, None, lambda *_: None))
    text, tree = RawFolder(tmp_path).read(frozen.stored[0].sha256, ".txt").decode().split("Accessibility tree:")
    assert "Password: [redacted-1]" in tree
    assert not [secret for secret in (word, noise) if secret in text + tree]
