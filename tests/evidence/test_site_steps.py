"""Steps in a real browser. One freeze of one site serves most of the tests."""

import asyncio
import io
import json

import pytest
from PIL import Image

from macprobe.errors import BadInput
from macprobe.evidence.pages import freeze_pages
from macprobe.evidence.raw import RawFolder
from macprobe.records.brief import Evidence
from macprobe.records.walk import SiteStep, Walk
from tests.support.site import Reply, serve_site

SECRET = "plum-orchard-lantern"
RED, BLUE = (255, 0, 0), (0, 0, 255)
SHOP = """<meta name=color-scheme content='light dark'><nav><a href=/index.html>Home</a></nav>
<button onclick='box.showModal()'>Upgrade</button>
<dialog id=box aria-label="Plan: it's Pro" style='background: red; width: 200px; height: 200px'>
<label>Key <input id=key></label><button onclick="fetch('/buy?' + key.value, {method: 'POST'})
  .then(reply => reply.text()).then(text => box.append(text)); fetch('OTHER/spy', {method: 'POST'})">Upgrade</button>
</dialog><script>fetch('/on-load', {method: 'POST'})</script>"""
LONG = f"<p>{'word ' * 3000}</p><h2 style='background: blue'>Small print</h2><p>{'word ' * 3000}</p>"
UPGRADE = SiteStep(action="click", target="upgrade")
BUY = (UPGRADE, SiteStep(action="fill", target="Key", variable="SHOP_KEY"), UPGRADE)
THANKS = SiteStep(action="wait", target="Thank you")


def freeze(folder, replay=False, **wanted):
    return asyncio.run(freeze_pages(folder, Evidence(**wanted), folder, None, lambda *_: None, replay=replay))


class Frozen:
    def __init__(self, folder, site, other):
        home, self.site, self.other, self.folder = site.url + "/", site, other, folder
        scroll = (SiteStep(action="scroll", target="Small print"), SiteStep(action="click", target="Gone"), UPGRADE)
        walks = (Walk(url=home, option="A", steps=(*BUY, THANKS)), Walk(url=home + "docs/", steps=scroll))
        self.freeze = freeze(folder, replay=True, urls=(home, home + "docs/"), walks=walks, dark=True)
        self.pages = {page.cited_as.removeprefix(site.url): page for page in self.freeze.pages}
        self.raw = RawFolder(folder)

    def text(self, source):
        return next(self.raw.read(it.sha256, ".txt").decode() for it in self.freeze.stored if it.source == source)

    def picture(self, source, label):
        return Image.open(io.BytesIO(self.raw.read(self.pages[source].screenshots[label], ".png"))).convert("RGB")

    def colour_of(self, source, label, role, name):
        """Just inside the element's lower right corner."""
        boxes = json.loads(self.raw.read(self.pages[source].boxes[label], ".json"))
        (box,) = (box for box in boxes if (box["role"], box["name"]) == (role, name))
        return self.picture(source, label).getpixel((box["x"] + box["width"] - 8, box["y"] + box["height"] - 8))


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    with serve_site({}) as site, serve_site({}) as other, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOP_KEY", SECRET)
        shop = SHOP.replace("OTHER", other.url)
        site.pages |= {"/": shop, "/index.html": shop, "/buy": "Thank you", "/docs/index.html": "Another page"}
        site.pages["/docs/"] = "<nav><a href=index.html>Old</a></nav>" + LONG
        return Frozen(tmp_path_factory.mktemp("raw"), site, other)


def test_each_state_is_a_source_and_an_index_file_is_kept_only_if_it_differs(frozen):
    states = ["state-a-1", "state-a-2", "state-a-4", "state-docs-1", "state-docs-2"]
    assert list(frozen.pages) == ["/", "/docs/", *states, "/docs/index.html"]
    assert [name for name, page in frozen.pages.items() if page.option == "A"] == ["/", *states[:3]]
    assert frozen.pages["state-a-4"].steps == (*BUY, THANKS)
    assert "Thank you" in frozen.text("state-a-4") and "[box=" not in frozen.text("state-a-4")


@pytest.mark.parametrize("label", ["desktop", "phone", "desktop dark", "phone dark"])
def test_pictures_show_the_dialog_and_the_scrolled_place_where_their_boxes_say(frozen, label):
    assert frozen.colour_of("state-a-1", label, "dialog", "Plan: it's Pro") == RED
    assert frozen.colour_of("state-docs-1", label, "heading", "Small print") == BLUE
    assert (max(frozen.picture("/", label).getpixel((300, 700))) < 50) == label.endswith("dark")


def test_only_a_step_posts_once_and_to_its_own_origin(frozen):
    assert [request.path for request in frozen.site.requests if request.method != "GET"] == [f"/buy?{SECRET}"]
    assert frozen.other.requests == []
    assert [request for page in frozen.freeze.pages for request in page.sent] == [f"POST {frozen.site.url}/buy"]


def test_a_typed_secret_is_stored_nowhere_and_its_field_is_pictured_as_bullets(frozen):
    files = [file.read_bytes() for file in frozen.folder.rglob("*") if file.is_file()]
    assert not any(SECRET.encode() in kept for kept in (*files, frozen.freeze.model_dump_json().encode()))
    assert "••••••••" in frozen.text("state-a-2") and frozen.pages["state-a-2"].screenshots


def test_a_replay_records_a_step_that_finds_nothing(frozen):
    said = 'Step 2, click "Gone", found no element named "Gone". The page has link "Old"'
    assert frozen.pages["state-docs-2"].failure == said


def test_a_step_that_finds_several_stops_the_freeze(tmp_path):
    with serve_site({"/": "<button>Upgrade to Pro</button><a href=/team>Upgrade the team</a>"}) as site:
        with pytest.raises(BadInput, match=r'more than one .*button "Upgrade to Pro", link "Upgrade the team"'):
            freeze(tmp_path, urls=(site.url,), walks=(Walk(url=site.url, steps=(UPGRADE,)),))
        assert "/team" not in site.paths
        second = UPGRADE.model_copy(update={"which": "second"})
        freeze(tmp_path, urls=(site.url,), walks=(Walk(url=site.url, steps=(second,)),))
        assert "/team" in site.paths


def test_a_walk_has_the_renewed_login_and_says_why_a_button_cannot_be_clicked(tmp_path):
    cookie = {"name": "session", "value": "first-token", "domain": "127.0.0.1"}
    (tmp_path / "login.json").write_text(json.dumps({"cookies": [cookie]}))
    page = Reply("<button disabled>Upgrade</button>", headers={"Set-Cookie": "session=second-token"})
    with serve_site({"/": page}) as site, pytest.raises(BadInput, match="but it is disabled or covered"):
        freeze(tmp_path, urls=(site.url,), login="login.json", walks=(Walk(url=site.url, steps=(UPGRADE,)),))
    cookies = [request.headers["Cookie"] for request in site.requests if request.path == "/"]
    assert cookies == ["session=first-token", "session=second-token"]


def test_an_unset_variable_is_refused_before_any_request(tmp_path):
    with serve_site({}) as site, pytest.raises(BadInput, match=r"\$SHOP_KEY, which is not set"):
        freeze(tmp_path, urls=(site.url,), walks=(Walk(url=site.url, steps=BUY),))
    assert site.requests == []
