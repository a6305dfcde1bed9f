"""A merge loses nothing that was found out about a row."""

from tests.support.cache_fight import SAFE, UNSAFE, examined, filed, work
from tests.support.provider import Call
from tests.support.shop import claim

RACE = "Two writers can interleave."


def merge(shop, *arguments):
    return shop.run("map", "merge", shop.folder.name, *arguments)


def test_a_proved_row_is_not_merged_away_but_can_take_in_the_other(shop):
    proved, other = filed(shop, claim(UNSAFE), claim(RACE))
    examined(shop, proved, "proved", fix="Take a lock")
    refused = merge(shop, other, proved)

    assert refused.status == 2
    assert f"Merge into {proved} instead" in refused.stderr
    assert merge(shop, proved, other).status == 0
    assert work(shop) == {f"w-{proved}": "Take a lock"}


def test_a_merge_that_reopens_a_proved_row_says_so_and_keeps_what_was_found(shop):
    proved, other = filed(shop, claim(UNSAFE), claim(SAFE))
    examined(shop, proved, "proved", fix="Take a lock")

    assert f"the verdict on {proved} is now history" in shop.then("map merge", proved, other, "--opposed").json["done"]
    exported = shop.run("export", "markdown", shop.folder.name).stdout
    assert "No lock is taken." in exported
    assert "Take a lock" in exported


def test_a_merged_row_brings_its_history_and_the_loss_of_its_ruling_is_told(shop):
    kept, gone = filed(shop, claim(UNSAFE), claim(RACE))
    shop.then("map rule", gone, "--side", "against", "--why", "At first.")
    shop.then("map rule", gone, "--side", "for", "--why", "On reflection.")
    merged = shop.then("map merge", kept, gone)

    assert f"the ruling on {gone} is now history" in merged.json["done"]
    assert all(words in " ".join(merged.row(kept)["history"]) for words in ("At first.", "On reflection."))


def test_a_row_with_an_outcome_is_not_merged_away_even_by_redo(shop):
    kept, marked = filed(shop, claim(SAFE), claim(UNSAFE))
    merge(shop, kept, marked, "--opposed")
    shop.then("map undo")
    shop.then("plan write")
    assert shop.then("retro", "--outcome", f"{marked}=for").status == 0

    assert shop.then("map redo").status == 2
    assert "retro" in merge(shop, kept, marked, "--opposed").stderr
    shop.then("retro", "--outcome", f"{marked}=open")
    assert merge(shop, kept, marked, "--opposed").status == 0


def test_a_second_look_at_the_opposite_row_says_what_it_supported(shop, provider):
    kept, gone = filed(shop, claim(SAFE), claim(UNSAFE))
    votes = [{"item": item, "side": "true", "reasoning": "I checked."} for item in ("i1", "i2")]
    for seat in "abc":
        provider.script(seat, Call("submit_ballot", {"answers": votes if seat == "c" else votes[:1]}))
    shop.then("ballot")
    merge(shop, kept, gone, "--opposed")

    exported = shop.run("export", "markdown", shop.folder.name).stdout
    assert "a second look at the opposite statement: supports** (c, false)" in exported
    assert "a second look: supports** (c, true)" in exported


def test_a_merged_row_says_where_it_went(shop):
    first, second = filed(shop, claim(UNSAFE), claim(RACE))
    name = shop.folder.name
    merge(shop, first, second)
    assert f"Row {second} was merged into {first}." in shop.run("show", name, second).stderr

    merge(shop, "x1", first)
    moved = shop.run("map", "move", name, second, "--to", "out", "--why", "Later.")
    assert f"Row {second} was merged into {first}, and that into x1." in moved.stderr
    shop.then("map undo")
    assert f"Row {second} was merged into {first}." in shop.run("show", name, second).stderr
    assert "has no row" in shop.run("show", name, "r99").stderr
