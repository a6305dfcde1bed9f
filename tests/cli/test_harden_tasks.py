import asyncio
import re

import pytest
from rich.console import Console
from rich.theme import Theme

from macprobe.modes.harden.differences import differences
from macprobe.views.terminal.hardening import versions_side_by_side
from tests.support.clerk import clerk
from tests.support.console import console
from tests.support.hardening import author, judge
from tests.support.provider import Call
from tests.support.shop import claim, files, packet

RFC = "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n\nNothing can go wrong.\n"
RATE, TITLE = "No hit rate is given.", "The title is dull."
MEMORY = "Redis caps a key at 512 MB, and that is left out."
NEEDS = "Supply what f1 lacks."


@pytest.fixture
def desk(shop, provider):
    shop.write({"rfc.md": RFC})
    shop.seat("abcdef", clerk='"f"', each="input_price = 1\noutput_price = 1")
    provider.script("d", author(leave=["hit rate"]))
    provider.script("e", judge(False))
    provider.script("f", clerk())

    def harden(*rounds, limit=None):
        """Each round gives the claims of the seats that have any."""
        for seat in "abc":
            provider.script(
                seat, *(files(packet("o2" if seat in each else "o1", *each.get(seat, []))) for each in rounds)
            )
        return shop.run(
            "harden", "rfc.md", "--not", "Not spelling", "--json", "--rounds", str(limit or len(rounds))
        ).json

    return harden


def revision(changes, **answers):
    replies = [{"finding": key} | answer for key, answer in answers.items()]
    return Call("submit_revision", {"changes": changes, "answers": replies})


def test_a_task_shows_everywhere_until_the_operator_answers_and_the_author_applies_it(desk, shop, provider):
    result = desk({"a": [claim(RATE)]}, limit=5)
    name = shop.folder.name
    assert (result["stopped"], len(result["rounds"]), result["document"]) == ("converged", 1, RFC)
    assert result["tasks"] == [{"id": "t1", "round": 1, "text": RATE, "needs": NEEDS, "recalled": False}]
    assert "1 task for you" in result["caveats"]
    assert NEEDS in shop.run("show", name).stdout
    assert NEEDS in shop.run("document", "save", name, "new.md").stdout
    assert "## Tasks for you" in (shop.folder / "README.md").read_text()
    assert [shop.then("document answer", *words).status for words in [("t9", "x"), ("t1", " ")]] == [2, 2]

    shop.then("document answer", "t1", "It was 93% in May.")
    assert "1 answer not yet applied" in shop.then("show").json["caveats"]
    provider.script("d", author())
    result = shop.then("resume").json
    assert "It was 93% in May." in provider.requests_for("d")[-1].text
    assert (result["tasks"], result["waiting_rulings"], len(result["changes"])) == ([], [], 1)
    assert shop.then("verify").status == 0


def test_a_task_is_not_put_to_the_author_again_and_only_its_own_reviewer_hears_of_it(desk, provider):
    provider.script("d", author(leave=["hit rate"]), revision([], f1={"action": "task", "same_as": "t1"}))
    result = desk(
        {"a": [claim(RATE)], "b": [claim(TITLE)]}, {"a": [claim(RATE)], "c": [claim("How often is it hit?")]}, limit=5
    )
    again = provider.requests_for("d")[1].text
    assert (RATE in again, f"t1: {NEEDS}" in again) == (False, True)
    assert ([task["id"] for task in result["tasks"]], result["stopped"]) == (["t1"], "converged")
    reviews = {seat: provider.requests_for(seat)[1].text for seat in "abc"}
    assert f"[with the editor] {RATE}" in reviews["a"]
    assert [RATE in text or NEEDS in text for text in reviews.values()] == [True, False, False]
    assert all("# What changed since you last saw it\n\n- Line 2: new" in text for text in reviews.values())


@pytest.mark.parametrize("how", ["drop", "rule"])
def test_a_task_closes_when_it_is_dropped_or_its_finding_is_ruled_false(desk, shop, how):
    (row,) = [row for row in desk({"a": [claim(RATE)]})["rows"] if row["kind"] == "claim"]
    if how == "drop":
        shop.then("document drop", "t1")
    else:
        shop.run("map", "rule", f"{shop.folder.name}/1", row["id"], "--side", "against", "--why", "It is given.")
    result = shop.then("show").json
    assert (result["tasks"], result["waiting_rulings"]) == ([], [])


def test_what_is_only_recalled_is_held_back_even_if_the_author_applies_it(desk, provider):
    result = desk({"a": [claim(MEMORY) | {"basis": "recalled"}], "b": [claim(TITLE) | {"basis": "read"}]})
    assert 'id="f1" basis="recalled"' in provider.requests_for("d")[0].text
    assert ("Mended f1" in result["document"], "Mended f2" in result["document"]) == (False, True)
    assert [(task["recalled"], MEMORY in task["needs"]) for task in result["tasks"]] == [(True, True)]


@pytest.mark.parametrize(
    ("named", "f1", "complaint"),
    [
        ([["f1", "f2"]], {"action": "applied"}, "f1 are only recalled"),
        ([[], ["f2"]], {"action": "declined", "reason": "No."}, "every change must name"),
        ([["f2"]], {"action": "task"}, "say what each `needs`"),
    ],
)
def test_a_recalled_fact_cannot_ride_on_another_change(desk, provider, named, f1, complaint):
    changes = [
        {"old": old, "new": "512 MB", "findings": keys} for old, keys in zip(["Redis", "wrong"], named, strict=False)
    ]
    provider.script("d", revision(changes, f1=f1, f2={"action": "applied"}), author())
    assert "512" not in desk({"a": [claim(MEMORY) | {"basis": "recalled"}], "b": [claim(TITLE)]})["document"]
    assert complaint in provider.requests_for("d")[1].text


@pytest.mark.parametrize("new", ["", "Caches are always faster. [unverified]"])
def test_a_recalled_blocker_has_its_words_cut_or_marked_and_holds_the_lead(desk, shop, provider, new):
    old, task = "Caches are always faster.", {"action": "task", "needs": "Check it."}
    tries = ([{"old": old, "new": words, "findings": ["f1"]}] for words in ("Caches are slower.", new))
    provider.script("d", *(revision(changes, f1=task) for changes in tries))
    result = desk({"a": [quoting("Cold caches are slower.", old) | {"basis": "recalled", "severity": "blocker"}]})
    assert "f1 are blockers" in provider.requests_for("d")[1].text
    assert (result["document"], len(result["tasks"])) == (RFC.replace(old, new), 1)
    assert "Not ready after 1 round: 1 blocker waits for you." in shop.run("show", shop.folder.name).stdout


def test_only_problems_and_claims_of_unknown_kind_reach_the_author(desk, provider):
    kinds = {"It is short.": "benefit", "It names Redis.": "fact", TITLE: "problem", "Eviction is left out.": None}
    result = desk({"a": [claim(text) | {"kind": kind, "fix": "Name the decision."} for text, kind in kinds.items()]})
    asked = provider.requests_for("d")[0].text
    assert [text in asked for text in kinds] == [False, False, True, True]
    assert ("Suggested: Name the decision." in asked, result["rounds"][0]["findings"]) == (True, 2)


def quoting(text, words):
    return claim(text, {"source": "document.md", "quote": words})


@pytest.mark.parametrize(
    ("later", "repeats", "new"),
    [
        (quoting("The claim about speed is too strong.", "always faster"), {}, 0),
        (quoting("The claim about speed is not too strong.", "always faster"), {}, 1),
        (quoting("The claim about speed has no source.", "always faster"), {}, 1),
        (quoting("The claim about speed is too strong.", "Nothing can go wrong"), {}, 1),
        (quoting("It overstates how fast caches are.", "always faster"), {"n1": "e1"}, 0),
        (quoting("It overstates how fast caches are.", "always faster"), {"n1": "e7"}, 1),
    ],
)
def test_raised_before_takes_the_same_words_on_the_same_passage_or_the_judges_word(desk, provider, later, repeats, new):
    provider.script("e", judge(False), judge(True, repeats=repeats))
    result = desk({"a": [quoting("The claim about speed is too strong.", "always faster")]}, {"b": [later]})
    assert result["rounds"][1]["new"] == new
    assert bool(re.search("raised before", provider.requests_for("e")[1].text)) == (not new and not repeats)


def test_differences_name_only_the_words_that_changed():
    old = ["Gone.", "Kept.", "A long line that is always true.", "Kept too.", "Wrapped", "here.", "End."]
    new = ["Kept.", "A long line that is often true.", "Kept too.", "Wrapped here.", "End.", "More.", "And more."]
    assert differences(old, new) == ['At the start: cut "Gone."', 'Line 2: "always" became "often"', "Lines 6-7: new"]


async def test_a_task_is_answered_in_the_console(desk, shop, provider):
    await asyncio.to_thread(desk, {"a": [claim(RATE)]})
    provider.script("d", author())
    async with console(shop, (80, 24)) as user:
        await user.press("enter")
        await user.sees("task for you", NEEDS, "Answer this task")
        await user.press("a")
        await user.type("93%", "enter")
        await user.sees("Have the author apply 1 answer")
        await user.press("enter")
        await user.sees("Apply 1 answer?")
        await user.press("y")
        await user.sees("Export the document", "you answered t1")


@pytest.mark.parametrize(("after", "beside"), [("Caches are often faster.", True), ("Caches miss. " * 40, False)])
def test_a_change_that_would_leave_one_column_empty_is_stacked(after, beside):
    terminal = Console(width=160, theme=Theme(dict.fromkeys(["muted", "faint", "added", "removed"], "none")))
    with terminal.capture() as shown:
        terminal.print(versions_side_by_side("Caches are faster.", after))
    assert ("After" in shown.get().splitlines()[0]) == beside
