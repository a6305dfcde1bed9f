"""What someone who reads a plan or a summary for the first time would stumble on."""

import pytest

from tests.support.planning import STEPS, decided, drafts
from tests.support.shop import claim, packet

LONG = "The nightly job writes to the orders table with raw SQL, so a dual write in the repository never sees it."
CHECK = {"command": "cat jobs/settle.py", "shows": "UPDATE orders"}


def summary(shop):
    return shop.run("export", "summary", shop.folder.name).stdout


def test_a_condition_in_the_same_words_is_one_and_a_cut_title_comes_with_its_whole_text(shop):
    shop.dive("--until", "freeze")
    shop.file("x", packet("o2", claim(LONG, kind="problem", options=["o2"]), conditions=["Rehearse it."]))
    shop.file("y", packet("o2", conditions=["rehearse it"]))
    shop.then("resume", "--seat", "x", "--seat", "y", "--until", "map")
    work = shop.then("plan write").json["plan"]["work"]
    assert "with 1 condition." in summary(shop)
    assert "- Rehearse it. (x, y)" in summary(shop)
    assert [item["detail"] for item in work if item["title"].endswith("…")] == [LONG]
    assert work[-1]["id"] == "w-decision"


@pytest.mark.sandboxed
def test_a_check_that_is_reproduced_late_leaves_the_plan_current_and_becomes_its_acceptance(shop):
    shop.seat("a", top="live_checks = false")
    shop.dive("--until", "freeze")
    shop.file("x", packet("o1", claim(LONG, kind="problem", check=CHECK), claim("Ids run out.", kind="problem")))
    shop.then("resume", "--seat", "x", "--until", "map")
    shop.then("map rule", "decision", "--side", "o1", "--why", "Cheap.")
    assert not any(item["check"] for item in shop.then("plan write").json["plan"]["work"])
    shop.seat("a")
    plan = shop.then("resume", "--seat", "x", "--until", "map").json["plan"]
    assert not plan["stale"]
    assert any(CHECK["command"] in item["check"] for item in plan["work"])
    assert "Code reproduced 1 of 2 findings, which is less than proof. 1 neither reproduced nor proved" in summary(shop)


def test_a_draft_is_printed_without_the_rest_of_the_plan(shop, provider):
    decided(shop, provider)
    provider.script("d", drafts(*STEPS))
    drafted = shop.run("plan", "draft", shop.folder.name, "--seat", "d").stdout
    assert "Read the binlog" in drafted
    assert "Avoided" not in drafted
    assert "Avoided" in shop.run("plan", "show", shop.folder.name).stdout
