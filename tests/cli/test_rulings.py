import pytest

from macprobe.records.journal import Edited
from macprobe.records.map.edits import Rule
from tests.support.cache_fight import work
from tests.support.console import console


@pytest.mark.parametrize("words", ["rehearsed", "x1"])
def test_a_ruling_on_a_claim_or_a_crux_needs_a_side(shop, words):
    row = shop.dive().row(words)["id"]
    refused = shop.run("map", "rule", shop.folder.name, row, "--why", "False alarm.")

    assert refused.status == 2
    assert "--side" in refused.stderr
    assert shop.state.map.row(row).holds_gate


def test_the_decision_and_a_question_can_be_ruled_on_in_your_own_words(shop):
    question = shop.dive().row("peak write rate")["id"]
    shop.then("map rule", question, "--why", "Forty a second.")
    shop.then("map rule", "decision", "--why", "Wait a year.")

    assert shop.then("plan write").json["plan"]["decision"] == "Wait a year."
    assert f"w-{question}" not in work(shop)


def test_a_journalled_ruling_with_no_side_settles_nothing(shop):
    row = shop.dive().row("rehearsed")["id"]
    shop.workspace.open_dive(shop.folder.name).record(Edited(edit=Rule(rows=(row, "x1"), why="False alarm.")))

    assert set(work(shop)) == {"q-decision", "q-sort"}
    assert shop.then("plan done", "q-sort").status == 5


async def test_the_console_offers_no_side_only_where_one_is_not_needed(shop):
    await shop.dive_aside()
    async with console(shop, (160, 45), dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees("DISAGREE")
        await user.press("up", "r")
        await user.sees("What do you decide?", "No side")
        await user.press("escape", "down", "r")
        await user.sees("Which side stands?", "▌false")
        assert "No side" not in user.text
