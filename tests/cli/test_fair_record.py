from tests.support.clerk import clerk
from tests.support.hardening import by_tool
from tests.support.provider import Call
from tests.support.shop import PACKETS, claim, files, packet

CAUSE, EFFECT = "The wrapper closes stdout.", "Later prints raise an error."


def test_only_problems_yield_and_an_effect_counts_with_its_cause(shop, provider):
    shop.seat("abcd", top="panel = 3", clerk='"d"')
    cause = claim(CAUSE, kind="problem")
    padding = [claim(EFFECT, kind="problem"), claim("It is short.", kind="benefit"), claim("It is Go.", kind="fact")]
    provider.script("a", files(packet("o1", cause, *padding, conditions=["Add a test."])))
    provider.script("b", files(packet("o1", cause)))
    provider.script("c", files(packet("o1")))
    provider.script("d", clerk(same=[[CAUSE]], effects={EFFECT: CAUSE}))
    rows = [row["id"] for row in shop.dive().json["rows"] if row["kind"] == "claim"]
    assert len(rows) == 5
    shop.then("retro", *(f"--outcome={row}=for" for row in rows))
    a, b, c = (each["yield"]["value"] for each in shop.run("weights", "--json").json["weights"])
    assert a == b > c
    assert "too little evidence" in shop.run("weights").stdout


def test_a_reviewer_that_is_also_the_clerk_or_judges_its_own_row_is_on_the_headline(shop, provider):
    shop.seat("abc", clerk="true")
    verdict = Call("submit_verdict", {"outcome": "inconclusive", "reasoning": "Nothing shows it."})
    provider.script("a", by_tool(submit_packet=files(PACKETS["a"]), submit_verdict=verdict, submit_groups=clerk()))
    assert [each for each in shop.dive().json["caveats"] if "reviewer" in each] == ["a is reviewer and clerk"]
    shop.then("map staff", "x1", "--seat", "a")
    assert "a is reviewer, clerk and specialist" in shop.then("specialists").json["caveats"]
