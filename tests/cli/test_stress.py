import re

import pytest

from macprobe.method.gate.editor import MapEditor
from tests.support.console import console
from tests.support.provider import Call, Fail
from tests.support.shop import IN_REPO, IN_SETTLE, PACKETS, claim, files, packet

IN_README = {"source": "README.md", "lines": [1, 1], "quote": "# Shop"}


def on_items(tool, answer):
    """Answers each item with what `answer` makes of its words."""

    def reply(request):
        items = re.findall(r'<item id="(i\d+)"[^>]*>(.*?)</item>', request.text, re.DOTALL)
        said = [{"item": key, "reasoning": "I checked.", **fields} for key, text in items if (fields := answer(text))]
        return Call(tool, {"answers": said})

    return reply


def holds(_):
    return {"move": "hold"}


def test_a_ballot_objection_makes_a_disagree_and_support_makes_no_agree(shop, provider):
    before = shop.dive()
    shop.then("map rule", before.row("Integer ids")["id"], "--side", "for", "--why", "Seems so.")
    packets = {path: path.read_bytes() for path in shop.folder.glob("packets/*.json")}
    provider.requests.clear()
    for seat in "ab":
        provider.script(seat, on_items("submit_ballot", lambda _: {"side": "true"}))
    objecting = on_items("submit_ballot", lambda text: {"side": "false" if "Integer" in text else "true"})
    provider.script("c", Fail(401, "No"), objecting)

    assert "3 questions to a, b, c" in shop.then("ballot", "--dry-run").json["estimate"]
    assert not provider.requests
    assert shop.then("ballot").status == 3
    result = shop.then("ballot")

    ids, rollback = result.row("Integer ids"), result.row("rehearsed")
    assert (ids["bucket"], ids["status"], ids["stances"]) == ("disagree", "open", {"a": "for"})
    assert "was Unknown by the blind stances" in ids["reason"]
    assert (rollback["bucket"], rollback["reason"]) == ("unknown", "one seat only; 2 more on a second look")
    assert [len(provider.requests_for(seat)) for seat in "abc"] == [1, 1, 2]
    asked = provider.requests_for("a")[0]
    assert len(asked.body["messages"]) == 1
    assert not re.search(r"Integer ids|anthropic|b\.c2|binlog", asked.text)
    assert packets == {path: path.read_bytes() for path in packets}


def test_no_ballot_or_specialist_is_shown_a_comment(shop, provider):
    row = shop.dive().row("Integer ids")["id"]
    assert shop.then("map comment", row, "Between us: zebras.").status == 0
    for seat in "abc":
        provider.script(seat, on_items("submit_ballot", lambda _: {"side": "true"}))
    progress = shop.then("ballot").stderr
    assert "✓ estimate:" in progress and not re.search("estimate:.* started", progress)
    assert "Integer ids" in provider.requests_for("b")[-1].text
    shop.then("map staff", row, "--seat", "c")
    provider.script("c", Fail(400, "Seen enough."))
    shop.then("specialists")
    assert all(words in provider.requests_for("c")[-1].text for words in ("submit_verdict", "Integer ids"))
    assert "zebras" not in shop.sent


@pytest.fixture
def too_clean(shop, provider):
    shop.seat("abcd", top="panel = 3")
    for seat in "abc":
        provider.script(seat, files(packet("o1", cruxes={"x1": "for"})))
    attack = on_items("submit_advocate", lambda text: {"citations": [IN_SETTLE] if "Every write" in text else []})
    provider.script("d", attack)
    return shop


def test_an_advocate_is_proposed_for_a_clean_map_and_what_it_lands_reopens(too_clean):
    assert "Try: macprobe advocate" in too_clean.dive().stderr
    too_clean.then("map sign")
    assert "too clean: nothing is in Disagree" in too_clean.then("advocate", "--dry-run").json["advice"]
    result = too_clean.then("advocate")

    assert (result.row("x1")["bucket"], result.row("decision")["bucket"]) == ("disagree", "agree")
    assert result.row("x1")["stances"] == dict.fromkeys("abc", "for")
    assert result.row("decision")["remarks"][0]["move"] == "misses"
    assert result.json["gate"]["status"] == "stale"
    for shown in (("show",), ("export", "html")):
        assert "advocate objects" in " ".join(too_clean.run(*shown, too_clean.folder.name).stdout.split())
    dissent = too_clean.then("plan write").json["plan"]["dissent"]
    assert "assigned advocate: lands" in dissent[0]["voices"][-1]["side"]


def test_no_advocate_is_proposed_for_a_map_full_of_fights(shop, provider):
    for seat, side in zip("abc", ["for", "against", "for"], strict=True):
        cruxes = {"x1": side, "x2": side, "x3": "for"}
        provider.script(seat, files(PACKETS[seat] | {"cruxes": cruxes}))
    shop.dive(
        brief=(shop.root / "briefs/orders.md").read_text().replace("OrderRepo.\n", "OrderRepo.\n- Two.\n- Three.\n")
    )
    assert "3 fights already" in shop.then("advocate", "--dry-run").json["advice"]


async def test_the_console_proposes_the_advocate_and_shows_its_cost_first(too_clean, provider):
    await too_clean.dive_aside()
    async with console(too_clean, (80, 24), dive=too_clean.workspace.open_dive(too_clean.folder.name)) as user:
        await user.sees("looks too clean")
        await user.press("b")
        await user.sees("proposed", "1 question to d")
        assert not provider.requests_for("d")
        await user.press("enter")
        await user.sees("DISAGREE 1", "lands on 1 of 2 rows")


def test_a_concession_to_no_found_evidence_closes_nothing_and_the_debate_stops(shop, provider):
    unfounded = claim("The nightly job writes raw SQL.", IN_SETTLE | {"quote": "DELETE FROM nowhere"}, crux="x1")
    provider.script("b", files(PACKETS["b"] | {"claims": [unfounded]}))
    shop.dive()
    provider.requests.clear()
    provider.script(
        "a", on_items("submit_debate", lambda text: {"move": "concede", "citations": [IN_REPO] * ("Every" in text)})
    )
    for seat in "bc":
        provider.script(seat, on_items("submit_debate", holds))
    result = shop.then("debate")

    assert result.json["debate"] == [{"round": 1, "open": ["x1", "decision"], "stopped": "nothing moved"}]
    assert "concedes with no new evidence" in (shop.folder / "map.md").read_text()
    seen = provider.requests_for("a")[0].text
    assert "The nightly job writes raw SQL." in seen
    assert not re.search(r"anthropic|google|Integer ids", seen)
    shop.then("debate")
    assert len(provider.requests) == 3


@pytest.mark.parametrize("cited", [[IN_README], []])
def test_conceding_to_found_evidence_closes_an_item_but_makes_no_agree(shop, provider, cited):
    shop.dive()
    conceding = on_items(
        "submit_debate", lambda text: {"move": "concede", "citations": cited} if "Every write" in text else holds(text)
    )
    provider.script("a", conceding)
    for seat in "bc":
        provider.script(seat, on_items("submit_debate", holds))
    result = shop.then("debate")

    assert [(done["open"], done["stopped"]) for done in result.json["debate"]] == [
        (["decision"], ""),
        (["decision"], "nothing moved"),
    ]
    row = result.row("x1")
    assert (row["bucket"], row["stances"]["a"]) == ("disagree", "for")
    assert "the debate closed on false" in row["reason"]


@pytest.mark.parametrize("named", [True, False])
def test_a_seat_that_repeats_its_concession_stays_on_its_new_side(shop, provider, named):
    provider.script("c", files(PACKETS["c"] | {"claims": [], "cruxes": {"x1": "for"}}))
    shop.dive()

    def conceding(text):
        side = "against" if "Every" in text else "o2"
        return {"move": "concede", "side": side if named else "", "citations": [IN_README]}

    provider.script("a", on_items("submit_debate", conceding))
    for seat in "bc":
        provider.script(seat, on_items("submit_debate", holds))
    result = shop.then("debate")

    for row, side in [("x1", "against"), ("decision", "o2")]:
        said = [(remark["move"], remark["side"]) for remark in result.row(row)["remarks"] if remark["seat"] == "a"]
        assert said == [("concedes", side), ("holds", side)]


def test_a_debate_that_keeps_moving_stops_at_its_limit_and_skips_minor_rows(shop, provider):
    shop.commit({"notes.txt": "".join(f"fact {n}.\n" for n in range(1, 40))})
    for seat, text in zip("ab", ["Tabs are best.", "Spaces rule."], strict=True):
        provider.script(seat, files(PACKETS[seat] | {"claims": [claim(text, severity="minor")]}))
    drafted = shop.dive()
    shop.then("map merge", drafted.row("Tabs")["id"], drafted.row("Spaces")["id"], "--opposed")
    facts = iter(range(1, 40))
    digging = on_items(
        "submit_debate",
        lambda _: {"move": "hold", "citations": [{"source": "notes.txt", "quote": f"fact {next(facts)}."}]},
    )
    provider.requests.clear()
    for seat in "abc":
        provider.script(seat, digging)

    assert [done["stopped"] for done in shop.then("debate").json["debate"]] == ["", "", "the round limit was reached"]
    assert "Tabs" not in shop.sent


def test_an_objection_follows_a_row_that_was_merged_while_the_ballot_ran(shop, provider):
    drafted = shop.dive()
    kept, gone = drafted.row("rehearsed")["id"], drafted.row("Integer ids")["id"]
    objecting = on_items("submit_ballot", lambda text: {"side": "false" if "Integer" in text else "unsure"})

    def merging_first(request):
        MapEditor(shop.workspace.open_dive(shop.folder.name)).merge([kept, gone])
        return objecting(request)

    for seat in "ab":
        provider.script(seat, on_items("submit_ballot", lambda _: {"side": "unsure"}))
    provider.script("c", merging_first)
    assert shop.then("ballot").row(kept)["bucket"] == "disagree"
