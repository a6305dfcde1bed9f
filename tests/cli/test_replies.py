"""Replies as servers really pass them on, through to the sealed packet."""

import json
import secrets

from tests.support.provider import Call, Say
from tests.support.shop import PACKETS, files, packet

SHIP, HOLD = json.dumps(packet("o1")), json.dumps(PACKETS["b"])


def as_text(name, arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


def test_reasoning_is_not_filed_and_a_call_in_text_is(shop, provider):
    provider.script("a", Say(f"<think>{SHIP}</think>{as_text('submit_packet', HOLD)}"))
    provider.script("b", Say(f"I used read_evidence. {HOLD}", thinking=SHIP))
    provider.script("c", Call("functions.submit_packet", json.dumps(HOLD)))

    assert shop.dive().json["tally"]["o2"] == ["a", "b", "c"]
    assert [len(shop.tier1_requests(seat)) for seat in "abc"] == [1, 1, 1]


def test_lookups_that_arrive_as_text_are_served(shop, provider):
    lookups = as_text("read_evidence", {"path": "jobs/settle.py", "first_line": "3"}) + as_text("list_evidence", {})
    harmony = '<|channel|>commentary to=functions.search_evidence<|message|>{"text": "UPDATE"}<|call|>'
    provider.script("a", Say(lookups), Say(harmony), files(PACKETS["a"]))

    assert shop.dive().status == 0
    messages = shop.tier1_requests("a")[2].body["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant"] * 2 + ["user"]
    assert all("UPDATE orders SET state" in messages[turn]["content"] for turn in (2, 4))
    assert "README.md" in messages[2]["content"]


def test_two_answers_are_sent_back_and_the_mended_one_is_filed(shop, provider):
    provider.script("a", Say(f"{SHIP}\n{HOLD}"), files(PACKETS["b"]))
    assert shop.dive().seat("a")["choice"] == "o2"
    assert "more than one answer; give only the one that you mean" in shop.tier1_requests("a")[1].text


def test_what_was_dropped_is_sealed_and_shown_without_its_secrets(shop, provider):
    secret = secrets.token_hex(12)
    loose = PACKETS["a"] | {"confidence": "high", "password": secret, "aside": f'api_key = "{secret}"'}
    provider.script("a", files(loose))
    shop.dive()
    result = shop.file("late", loose)

    for seat in ("a", "late"):
        assert 'confidence: "high" could not be read' in result.seat(seat)["dropped"]
        assert "could not be read" in (shop.folder / f"packets/{seat}.md").read_text()
        assert secret not in (shop.folder / f"packets/{seat}.json").read_text()
    assert shop.then("verify").status == 0


def test_a_ballot_that_votes_both_ways_is_sent_back(shop, provider):
    shop.dive()
    votes = [{"item": "i1", "side": side, "reasoning": "I read it."} for side in ("yes", "no")]
    for seat in "abc":
        provider.script(seat, Say(json.dumps(votes)), Say(json.dumps(votes[1:])))

    remarks = [remark for row in shop.then("ballot").json["rows"] for remark in row["remarks"]]
    assert "answers i1 in two ways" in shop.sent
    assert {remark["side"] for remark in remarks} == {"against", "unsure"}
