"""Work follows the side that stands, whichever claim words the row."""

import pytest

from tests.support.cache_fight import SAFE, UNSAFE, examined, opposed, work
from tests.support.shop import claim, files, packet

SKIPS, READS = "The export skips the last page.", "The export reads every page."


COMFORT, FAULT = claim(SAFE, kind="benefit"), claim(UNSAFE, kind="problem")


def fix(text):
    return f"Fix: {text.removesuffix('.')}"


@pytest.mark.parametrize("fault_first", [False, True])
def test_only_a_ruling_for_the_fault_makes_work(shop, fault_first):
    row = opposed(shop, *((FAULT, COMFORT) if fault_first else (COMFORT, FAULT)))
    faulty, sound = ("for", "against") if fault_first else ("against", "for")

    shop.then("map rule", row, "--side", faulty, "--why", "I looked.")
    assert work(shop) == {f"w-{row}": fix(UNSAFE)}
    shop.then("map rule", row, "--side", sound, "--why", "I looked again.")
    assert work(shop) == {}


@pytest.mark.parametrize(("outcome", "titles"), [("killed", [fix(UNSAFE)]), ("proved", [])])
def test_a_verdict_upholds_a_side_as_a_ruling_does(shop, outcome, titles):
    examined(shop, opposed(shop, COMFORT, FAULT), outcome)
    assert list(work(shop).values()) == titles


def test_a_fix_outlives_a_ruling_that_agrees_and_falls_to_one_that_does_not(shop):
    row = opposed(shop, claim(SKIPS, kind="problem"), claim("The export repeats the last page.", kind="problem"))
    examined(shop, row, "killed", fix="Stop a page sooner")

    shop.then("map rule", row, "--side", "against", "--why", "As it found.")
    assert work(shop) == {f"w-{row}": "Stop a page sooner"}
    shop.then("map rule", row, "--side", "for", "--why", "It misread the loop.")
    assert work(shop) == {f"w-{row}": fix(SKIPS)}


@pytest.mark.parametrize(("side", "titles"), [("for", [fix(SKIPS)]), ("against", [])])
def test_a_problem_given_as_the_reason_on_a_crux_is_work_when_true(shop, provider, side, titles):
    for seat, its_side, said in [
        ("a", "for", claim(SKIPS, kind="problem")),
        ("b", "against", claim(READS, kind="benefit")),
    ]:
        provider.script(seat, files(packet("o1", said | {"crux": "x1"}, cruxes={"x1": its_side})))
    provider.script("c", files(packet("o1")))
    result = shop.dive(
        brief="# Question\nShip?\n# Options\n- Ship\n- Hold\n# Cruxes\n- Pages go missing.\n# Anti-brief\n- Not style\n"
    )
    reason = result.row(SKIPS)["id"]
    shop.then("map rule", *{"x1", reason}, "--side", side, "--why", "I looked.")
    assert list(work(shop).values()) == titles


def test_an_audit_lists_the_fault_in_its_own_words_until_it_is_ruled_out(shop, provider):
    shop.dive()
    for seat, claims in zip("abc", [[claim(SAFE, kind="benefit")], [claim(SKIPS, kind="problem")], []], strict=True):
        provider.script(seat, files(packet("o1", *claims)))
    audit = shop.then("audit")
    row = audit.row(SAFE)["id"]
    shop.then("map merge", row, audit.row(SKIPS)["id"], "--opposed")

    assert work(shop) == {f"q-{row}": f"Settle whether this is so: {SKIPS}"}
    shop.then("map rule", row, "--side", "against", "--why", "It does.")
    assert work(shop) == {f"w-{row}": fix(SKIPS)}
    shop.then("map rule", row, "--side", "for", "--why", "It does not.")
    assert work(shop) == {}
