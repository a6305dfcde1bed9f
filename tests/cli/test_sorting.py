"""Saying what a row is, folding it under its cause, and typing a side as true or false."""

import pytest

from tests.support.shop import claim, files, packet


@pytest.fixture
def rows(shop, provider):
    """Two problems that nobody disputes."""
    provider.script("c", files(packet("o1", claim("Refunds go.", kind="problem", severity="minor", basis="recalled"))))
    provider.script("a", files(packet("o1", claim("Ids run out.", kind="problem"), cruxes={"x1": "for"})))
    dive = shop.dive()
    return dive.row("Ids run")["id"], dive.row("Refunds go")["id"]


def shown(shop, row):
    return " ".join(shop.run("show", shop.folder.name, row).stdout.split())


def test_a_sorted_problem_is_avoided_by_another_option(shop, rows):
    shop.then("map sort", rows[1], "--kind", "Problem", "--option", "o1")
    shop.then("map rule", "decision", "--side", "o2", "--why", "Safer.")
    assert "problem of o1, minor, recalled, not checked" in shown(shop, rows[1])
    assert "Avoided by this decision" in shown(shop, rows[1])
    assert 'no option "o9"' in shop.then("map sort", rows[1], "--kind", "fact", "--option", "o9").stderr

    shop.then("map sort", "x1", "--kind", "problem", "--if-false")
    assert "problem if false" in shown(shop, "x1")
    added = shop.then("map add", "The replica is idle.", "--kind", "fact").row("replica")["id"]
    assert shop.state.map.row(added).reports == "fact"


def test_a_fold_that_would_do_nothing_is_refused(shop, rows):
    cause, effect = rows
    assert "is not folded" in shop.then("map unfold", effect).stdout
    assert shop.then("map fold", effect, "--under", cause).row(effect)["status"] == "folded"
    assert f"Effects {effect} Refunds go" in shown(shop, cause)
    assert "cannot fold" in shop.then("map fold", cause, "--under", effect).stdout
    assert shop.then("map unfold", effect).row(effect)["status"] == "open"


@pytest.mark.parametrize(("true", "false"), [("true", "False"), ("for", "against")])
def test_either_word_for_a_side_stores_the_same(shop, rows, true, false):
    shop.then("map correct", "x1", "a", false, "--why", "Misread.")
    shop.then("map rule", "x1", "--side", true, "--why", "I looked.")
    shop.then("retro", "--outcome", f"x1={false}")
    state = shop.state
    crux = state.map.row("x1")
    assert (crux.stances()["a"], crux.ruling.side, state.retro.outcomes["x1"]) == ("against", "for", "against")
    assert "It has: true, false." in shop.then("map rule", "x1", "--side", "maybe", "--why", "Hm.").stdout
