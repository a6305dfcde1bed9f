"""Challenging one row at a time."""

import pytest

from macprobe.engine import Project
from macprobe.method.gate.editor import MapEditor
from macprobe.records.map.edits import Fold
from tests.cli.test_stress import holds, on_items
from tests.support.console import console
from tests.support.provider import Call
from tests.support.shop import IN_REPO, IN_SETTLE, PACKETS, claim, files, packet

PROOF = Call("submit_verdict", {"outcome": "proved", "reasoning": "It is there.", "citations": [IN_SETTLE]})
CHECK = {"command": "grep UPDATE jobs/settle.py", "shows": "UPDATE orders"}
RAW_SQL = claim(
    "The nightly job updates orders with raw SQL.",
    IN_SETTLE,
    title="The job bypasses the repository",
    kind="problem",
    basis="recalled",
    fix="Call OrderRepo from the job.",
    check=CHECK,
)


def opened(shop):
    return shop.workspace.open_dive(shop.folder.name)


def offered(shop, *rows):
    steps = Project.open(shop.root, backends=shop.backends).dive(shop.folder.name).step.challenges(rows)
    assert not any(step.proposed for step in steps[1:])
    return steps[0].name if steps[0].proposed else None, {step.name: step.advice for step in steps if not step.calls}


@pytest.fixture
def problems(shop, provider):
    """A cause, its effect, and a problem that only o1 has."""
    effect = claim("Paid states never reach Postgres.", kind="problem")
    of_o1 = claim("Two commits can diverge.", kind="problem", options=["o1"])
    provider.script("b", files(packet("o2", RAW_SQL, effect, of_o1, cruxes={"x1": "against"})))
    drafted = shop.dive()
    ids = [drafted.row(words)["id"] for words in ("nightly job updates", "Paid states", "Two commits")]
    MapEditor(opened(shop)).apply(Fold(rows=(ids[1],), cause=ids[0]))
    provider.requests.clear()
    return ids


def test_the_challenge_that_fits_comes_first_and_the_rest_say_why_they_cannot_run(shop, provider, problems):
    cause, effect, of_o1 = problems
    assert offered(shop, cause) == (
        "ballot",
        {"advocate": "Only an Agree can be attacked.", "debate": "No two seats have taken opposite sides."},
    )
    assert offered(shop, "x1")[0] == "debate"
    best, barred = offered(shop, "decision")
    assert (best, set(barred)) == ("debate", {"ballot", "advocate", "specialist"})
    assert (offered(shop, effect)[0], offered(shop, of_o1)[0]) == (None, "ballot")
    shop.then("map rule", "decision", "--side", "o2", "--why", "It sees every write.")
    assert offered(shop, of_o1)[0] is None

    for seat in "ac":
        provider.script(seat, on_items("submit_ballot", lambda _: {"side": False}))
    assert shop.then("ballot", cause).row(cause)["bucket"] == "disagree"
    assert shop.sent.count("<item id") == 2
    assert offered(shop, cause)[0] == "specialist"


def test_a_clean_agree_gets_the_advocate_and_only_the_named_row_is_attacked(shop, provider):
    for seat in "abc":
        attack = on_items("submit_advocate", lambda _: {"citations": [IN_SETTLE]})
        provider.script(seat, files(packet("o1", cruxes={"x1": "for"})), attack)
    shop.dive()
    assert offered(shop, "x1")[0] == "advocate"
    result = shop.then("advocate", "x1")
    assert (result.row("x1")["bucket"], result.row("decision")["bucket"]) == ("disagree", "agree")


def test_effects_go_with_their_cause_and_avoided_problems_are_left_alone(shop, provider, problems):
    cause, effect, of_o1 = problems
    shop.then("map rule", "decision", "--side", "o2", "--why", "It sees every write.")
    for seat in "abc":
        provider.script(seat, on_items("submit_ballot", lambda _: {"side": "true"}))
    result = shop.then("ballot")

    assert [len(result.row(row)["remarks"]) for row in problems] == [2, 0, 0]
    seen = provider.requests_for("a")[0].text
    assert "Said to follow from it: Paid states" in seen
    assert "Title: The job bypasses" in seen
    assert "recalled from memory" in seen
    assert {route["row"] for route in shop.then("routes").json} & {cause, effect, of_o1} == {cause}


def test_a_named_row_is_staffed_and_run_alone_before_the_decision(shop, provider, problems):
    cause = problems[0]
    shop.then("map staff", "x1")
    for seat in "abc":
        provider.script(seat, PROOF)
    assert shop.then("specialists", cause, "--dry-run").json["seats"]
    assert not opened(shop).state.map.row(cause).staffing
    result = shop.then("specialists", cause)

    assert [result.row(row)["status"] for row in (cause, "x1", "decision")] == ["proved", "staffed", "open"]
    assert opened(shop).state.stage == "map"
    (asked,) = provider.requests
    assert all(words in asked.text for words in (RAW_SQL["fix"], CHECK["command"], "Paid states"))
    assert "has its verdict" in shop.then("specialists", cause, "--dry-run").json["advice"]
    assert 'no row "r99"' in shop.then("specialists", "r99").stderr


def test_partly_is_no_support_and_stays_on_the_row_for_the_specialist(shop, provider, problems):
    cause = problems[0]
    partly = {"side": "partly", "holds": "The job writes SQL", "fails": "The binlog still sees it"}
    for seat in "abc":
        provider.script(seat, on_items("submit_ballot", lambda _: partly))
    shop.then("map rule", "decision", "--side", "o2", "--why", "It sees every write.")
    shop.then("map staff", "x1")
    assert shop.then("map sign").status == 0
    result = shop.then("ballot", cause)
    row = result.row(cause)

    assert result.json["gate"]["status"] == "stale"
    assert row["bucket"] == "unknown"
    assert row["reason"].startswith("one seat only; only partly true on a second look")
    assert "Does not hold: The binlog still sees it." in row["remarks"][0]["words"]
    assert offered(shop, cause)[0] == "specialist"
    for seat in "abc":
        provider.script(seat, PROOF)
    shop.then("specialists", cause)
    assert '<argument side="partly">Holds: The job writes SQL.' in provider.requests[-1].text


def test_a_minor_row_is_debated_when_named_even_after_the_debate_has_stopped(shop, provider):
    for seat, text in zip("ab", ["Tabs are best.", "Spaces rule."], strict=True):
        provider.script(seat, files(PACKETS[seat] | {"claims": [claim(text, IN_REPO, severity="minor")]}))
    drafted = shop.dive()
    tabs = drafted.row("Tabs")["id"]
    shop.then("map merge", tabs, drafted.row("Spaces")["id"], "--opposed")
    for seat in "abc":
        provider.script(seat, on_items("submit_debate", holds))
    shop.then("debate", "--rounds", "1")
    provider.script("a", on_items("submit_debate", lambda _: {"move": "concede", "side": "false"}))
    provider.requests.clear()
    result = shop.then("debate", tabs, "--rounds", "1")

    assert "the debate closed on false" in result.row(tabs)["reason"]
    assert (result.row(tabs)["bucket"], shop.sent.count("<item id")) == ("disagree", 2)
    assert offered(shop, tabs)[0] is None


@pytest.mark.parametrize(("restating", "closes"), [("b", True), ("a", False)])
def test_a_choice_in_free_words_can_be_restated_as_an_option_but_not_the_reverse(shop, provider, restating, closes):
    for seat in "ac":
        provider.script(seat, files(packet("o1", conditions=["Route the job through OrderRepo."])))
    provider.script("b", files(packet("Write twice, and reconcile each night")))
    shop.dive()
    shop.then("map split", "decision")
    for seat in "abc":
        provider.script(seat, on_items("submit_debate", holds))
    side = "o1" if closes else "other1"
    provider.script(restating, on_items("submit_debate", lambda _: {"move": "restate", "side": side}))
    row = shop.then("debate", "decision").row("decision")

    assert ("the debate closed on o1" in row["reason"]) == closes
    assert [remark["move"] for remark in row["remarks"] if remark["seat"] == restating] == [
        "restates" if closes else "revises"
    ]
    assert "On condition: Route the job" in provider.requests_for("b")[-1].text


async def test_tier_2_runs_before_the_decision_and_then_leads_back_to_the_map(shop, provider):
    await shop.dive_aside()
    for seat in "abc":
        provider.script(seat, PROOF)
    async with console(shop, (100, 30), dive=opened(shop)) as user:
        await user.press("]")
        await user.sees("Back to the map, to decide")
        await user.press("space", "enter")
        await user.sees("Run the specialists?")
        assert not user.app._notifications
        await user.press("y")
        await user.sees("proved", "Back to the map, to decide")
        await user.press("enter")
        await user.sees("DISAGREE")
    assert not opened(shop).state.plan


def test_a_debate_stops_when_the_sides_only_swap(shop, provider):
    for seat, text in zip("ab", ["Tabs are best.", "Spaces rule."], strict=True):
        provider.script(seat, files(PACKETS[seat] | {"claims": [claim(text, IN_REPO)]}))
    drafted = shop.dive()
    tabs = drafted.row("Tabs")["id"]
    shop.then("map merge", tabs, drafted.row("Spaces")["id"], "--opposed")
    for seat, side in zip("ab", ["false", "true"], strict=True):
        provider.script(seat, on_items("submit_debate", lambda _, side=side: {"move": "concede", "side": side}))

    (only_round,) = shop.then("debate", tabs).json["debate"]
    assert "may have two readings" in only_round["stopped"]
