"""`macprobe brief`, by the requests that leave and the files that are written."""

import pytest

from tests.support.proposals import CHECK, DRAFT, MADR, PRICED
from tests.support.provider import Fail, Say
from tests.support.shop import BRIEF, PACKETS, files

SENTENCE = "How should orders move off MySQL?"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture(autouse=True)
def helper(shop, provider):
    shop.seat("abc", each=PRICED)
    provider.script("a", DRAFT, CHECK, files(PACKETS["a"]))


def test_a_sentence_becomes_a_dive_that_pays_for_the_help(shop, provider):
    written = shop.run("brief", SENTENCE, "--not", "Not hosting", "--draft", "--check", "--accept", "--json").json
    brief = written["brief"]
    assert (brief["question"], brief["anti_brief"]) == (SENTENCE, ["Not hosting", "Not an ORM rewrite"])
    assert brief["cruxes"] == ["Every write goes through OrderRepo.", "Every write is logged."]
    assert brief["evidence"]["paths"] == ["app/orders/", "jobs/settle.py"]

    assert shop.run("dive", written["file"], "--dry-run").status == 0  # a rehearsal does not settle the tab
    dive = shop.run("dive", written["file"], "--json").json
    helped = [each for each in dive["spending"] if each["stage"] == "brief"]
    assert [(each["seat"], each["calls"], each["cost"]) for each in helped] == [("a", 2, 0.035)]
    assert sorted(each.model for each in provider.preflights) == ["b", "c"]
    assert "brief helped by a" in shop.run("show", shop.folder.name).stdout
    assert shop.then("verify").status == 0
    (review,), (other,) = shop.tier1_requests("a"), shop.tier1_requests("b")
    assert review.body["messages"] == other.body["messages"]

    again = shop.run("dive", written["file"], "--until", "freeze", "--json").json
    assert again["calls"] == []


def test_the_seat_sees_only_names_that_a_reviewer_could(shop, provider):
    plan = "Our plan is to dual-write.\n"
    shop.commit({".env": "A=1\n", "notes/plan.md": plan, "old/twin.md": plan, "briefs/other.md": BRIEF})
    shop.write({"briefs/orders.md": f"{BRIEF}- withhold: notes/plan.md\n## Context\nThe token is {TOKEN}\n"})
    before = (shop.root / "briefs/orders.md").read_text()
    result = shop.run("brief", "briefs/orders.md", "--draft", "--json").json
    assert "jobs/settle.py" in shop.sent
    assert not [kept for kept in (".env", "notes/", "twin", "other.md", TOKEN, "class OrderRepo") if kept in shop.sent]
    assert [each["lines"] for each in result["suggested"] if each["section"] != "cruxes"] == [["jobs/settle.py"]]
    assert (shop.root / "briefs/orders.md").read_text() == before

    taken = shop.run("brief", "briefs/orders.md", "--draft", "--accept", "--json").json
    assert len(provider.requests) == 1
    assert taken["file"] != result["file"]
    assert (shop.root / "briefs/orders.md").read_text() == before


def test_nothing_is_sent_unasked_or_in_a_dry_run(shop, provider):
    priced = shop.run("brief", SENTENCE, "--draft", "--check", "--dry-run", "--seat", "b", "--json").json
    (offer,) = priced["offers"]
    assert (offer["seat"], priced["file"]) == ("b", None)
    assert 0 < offer["dollars"][0] < offer["dollars"][1]
    assert len(list(shop.root.glob("briefs/*"))) == 1
    assert "Add an anti-brief line" in shop.run("brief", SENTENCE).stdout
    assert not provider.requests


def test_trust_and_the_budget_hold(shop, provider):
    assert shop.run("brief", SENTENCE, "--draft", "--budget", "0.001").status == 4
    shop.seat("abc", each='api_key_env = "HOME"', trusted=False)
    assert "not trusted" in shop.run("brief", SENTENCE, "--draft").stderr
    assert not provider.requests


@pytest.mark.parametrize(("step", "paid"), [(Fail(500, "Down."), 0), (Say("I would rather not."), 3)])
def test_a_failed_seat_still_leaves_the_brief_and_its_cost(shop, provider, step, paid):
    provider.script("a", step)
    result = shop.run("brief", SENTENCE, "--not", "Not hosting", "--draft", "--json")
    assert result.status == 3
    assert len(shop.run("dive", result.json["file"], "--until", "freeze", "--json").json["calls"]) == paid


def test_with_no_capable_seat_it_says_so(shop):
    (shop.root / "macprobe.toml").unlink()
    assert "No seat can help" in shop.run("brief", SENTENCE, "--draft").stderr
    assert shop.run("brief", SENTENCE).status == 0


@pytest.mark.parametrize("piped", [False, True])
def test_a_conclusion_reaches_no_reviewer(shop, provider, piped):
    provider.script("a", files(PACKETS["a"]))
    longer = MADR + "".join(f"\nMeeting {number} was about the zebra.\n" for number in range(60))
    shop.commit({"docs/adr.md": MADR, "site/copy.html": MADR, "docs/minutes.md": longer})
    assert "macprobe brief docs/adr.md" in shop.run("dive", "docs/adr.md").stderr
    written = shop.run("brief", "-" if piped else "docs/adr.md", "--json", keys=MADR).json
    assert shop.run("dive", written["file"], "--json").status == 0
    assert "MySQL is out of room" in shop.sent
    assert not [word for word in ("zebra", "chosen)", "Use change data", "adr.md") if word in shop.sent]


def test_the_index_beside_a_document_is_withheld_with_it(shop):
    shop.commit({"adr/7.md": MADR, "adr/README.md": "- [Use the binlog](7.md): accepted\n", "adr/6.md": "Older.\n"})
    assert shop.run("brief", "adr/7.md", "--json").json["brief"]["evidence"]["withheld"] == [
        "adr/7.md",
        "adr/README.md",
    ]


def test_the_conclusion_can_be_shown(shop, provider):
    provider.script("a", files(PACKETS["a"]))
    shop.write({"adr.md": MADR})
    shop.run("dive", shop.run("brief", "adr.md", "--show-conclusion", "--json").json["file"], "--json")
    assert "zebra job" in shop.sent
    assert shop.state.freeze.commit


def test_a_seat_reads_a_document_afresh(shop):
    shop.write({"adr.md": MADR})
    result = shop.run("brief", "adr.md", "--draft", "--json")
    assert "conclusion included" in result.stderr
    assert result.json["brief"]["question"] == result.json["brief"]["title"] == "Where should orders live?"
    assert result.json["brief"]["options"] == ["Change data capture", "Dual-write from the application"]


@pytest.mark.parametrize(("start", "cause"), [("adr.mdd", "No such file"), ("README.md", "no brief"), (" ", "empty")])
def test_a_bad_start_is_refused(shop, start, cause):
    result = shop.run("brief", start)
    assert (result.status, cause in result.stderr) == (2, True)
