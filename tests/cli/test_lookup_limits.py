from tests.support.provider import Call
from tests.support.shop import files, packet


def test_lookups_are_offered_where_something_is_not_shown_and_the_last_steps_are_counted(shop, provider):
    shop.commit({"prices.py": "price = 1\n" * 5_000})
    searches = [Call("search_evidence", {"text": f"absent{number}"}) for number in range(9)]
    provider.script("a", *searches, files(packet()))
    assert shop.dive("--seat", "a").status == 0
    first, *_, eighth, ninth = provider.requests_for("a")
    assert "search_evidence" in [tool["function"]["name"] for tool in first.body["tools"]]
    assert eighth.body["messages"][-1]["content"] == "No match."
    assert "3 more steps" in ninth.body["messages"][-1]["content"]
