"""A seat's effort, output cap and headers, from its settings to the wire and the dive."""

import pytest

from tests.support.provider import Cut, Fail, Say
from tests.support.shop import PACKETS, files

HEADERS = 'headers = { X-Gate = "Token ${GATE}", X-Team = "plum-orchard" }'
GATE = "quince-and-medlar"


def test_long_thinking_gets_one_more_try_and_the_packet_keeps_its_effort(shop, provider):
    shop.seat("a", each='effort = "low"')
    provider.script("a", Say("", thinking="On and on", finish="length"), files(PACKETS["a"]))
    calls = shop.dive().json["calls"]
    assert [received.body["max_tokens"] for received in provider.requests] == [16_000, 32_000]
    assert [call["effort"] for call in calls] == ["low", "low"]
    assert "Effort: low" in (shop.folder / "packets/a.md").read_text()


def test_a_cap_in_the_settings_is_kept(shop, provider):
    shop.seat("a", each="max_tokens = 900")
    provider.script("a", Say("", thinking="On and on", finish="length"))
    shop.dive()
    assert [received.body["max_tokens"] for received in provider.requests] == [900]


def test_a_call_that_was_taken_on_and_said_nothing_is_counted(shop, provider):
    shop.seat("a")
    provider.script("a", Cut(""), Fail(503, "Busy"), files(PACKETS["a"]))
    assert [call["estimated"] for call in shop.dive().json["calls"]] == [True, False]


def test_headers_reach_the_server_and_nothing_else(shop, provider, monkeypatch, caplog):
    caplog.set_level("DEBUG", "macprobe")
    monkeypatch.setenv("GATE", GATE)
    shop.seat("ab", each=HEADERS)
    provider.script("b", Fail(400, f"Neither {GATE} nor plum-orchard will do"))
    result = shop.dive()
    sent = {(each.headers["x-gate"], each.headers["x-team"]) for each in [*provider.preflights, *provider.requests]}
    assert sent == {(f"Token {GATE}", "plum-orchard")}
    written = [path.read_text(errors="replace") for path in shop.folder.rglob("*") if path.is_file()]
    everything = "".join([*written, result.stdout, result.stderr, caplog.text])
    assert "Neither [key] nor [key] will do" in everything
    assert GATE not in everything
    assert "plum-orchard" not in everything


def test_config_names_each_header_and_its_variables_but_no_value(shop):
    shop.seat("a", each=HEADERS)
    shown = shop.run("config", "--json").json["seat a"]["value"]["headers"]
    assert shown == {"X-Gate": "[hidden] from $GATE", "X-Team": "[hidden]"}
    assert "plum" not in shop.run("config").stdout


def test_a_changed_header_needs_trust_again(shop, provider, monkeypatch):
    monkeypatch.setenv("GATE", GATE)
    shop.seat("a", each=HEADERS)
    shop.seat("a", each=HEADERS.replace("plum", "pear"), trusted=False)
    said = shop.run("dive", "briefs/orders.md").stderr
    assert "X-Gate from $GATE" in " ".join(said.split())
    assert "orchard" not in said
    assert not provider.requests


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ('{ X-Gate = "${UNSET_GATE}" }', "needs $UNSET_GATE"),
        ('{ X-Gate = "a\\r\\nX-Other: b" }', "one line"),
        ('{ X-Gate = "5$" }', "dollar sign"),
        ('{ Host = "elsewhere" }', "sets Host itself"),
    ],
)
def test_a_header_that_cannot_be_sent_is_named(shop, provider, headers, cause):
    shop.seat("a", each=f"headers = {headers}", trusted=False)
    shop.run("trust")
    assert cause in " ".join(shop.run("dive", "briefs/orders.md").stderr.split())
    assert not provider.requests
