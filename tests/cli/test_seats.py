"""Seats as real providers behave, in each wire format."""

import json
import sys
import time

import pytest

from tests.support.provider import Call, Cut, Fail, Say, Stall
from tests.support.shop import IN_REPO, PACKETS, claim, files, packet

MIXED = {"a": "openai/responses/a", "b": "anthropic/b", "c": "gemini/c", "d": "openai/d"}


@pytest.fixture
def mixed(shop, provider):
    def seat(each="", models=MIXED, top=""):
        seats = [
            f'[[seat]]\nname = "{name}"\nmodel = "{model}"\n{each}\n'
            f'api_base = "{provider.url}{"" if "anthropic" in model else "/v1"}"\n'
            for name, model in models.items()
        ]
        shop.write({"macprobe.toml": "\n".join(["clerk = false", top, *seats])})
        shop.run("trust")

    provider.script("d", files(packet()))
    seat()
    return seat


def test_four_wire_formats_look_things_up_and_file_in_one_dive(shop, provider, mixed):
    for seat in MIXED:
        provider.script(seat, Call("read_evidence", {"source": "jobs/settle.py"}), files(packet(), usage=(700, 30)))
    result = shop.dive()

    assert result.status == 0
    assert all("Runs nightly" in provider.requests_for(seat)[1].text for seat in MIXED)
    assert len({request.path.replace("/v1", "") for request in provider.requests}) == 4
    tier1 = [line for line in shop.then("cost").json if line["stage"] == "tier1"]
    assert [(line["calls"], line["tokens"], line["cost"]) for line in tier1] == [(2, 850, None)] * 4
    assert "unknown" in shop.run("cost", shop.folder.name).stdout


def test_a_retired_model_is_caught_before_the_others_spend_and_stops_them_only_once(shop, provider, mixed):
    for script in ("b?", "b"):
        provider.script(script, Fail(404, "model: b has been retired"))
    stopped = shop.dive()
    assert (stopped.status, provider.requests) == (3, [])
    assert "retired" in stopped.seat("b")["error"]
    assert "orders" not in "".join(request.text for request in provider.preflights)

    assert "3 of 4 filed" in shop.run("resume", shop.folder.name).stdout


@pytest.mark.parametrize(
    "reply",
    [
        Say("", thinking="Let me think", finish="length"),
        Say(""),
        Say("I cannot help.", finish="refusal"),
        files(packet(), finish="length"),
        Cut(json.dumps(packet()), politely=True),
    ],
)
def test_a_cut_empty_or_refused_reply_is_never_a_packet(shop, provider, mixed, reply):
    for seat in MIXED:
        provider.script(seat, reply)
    result = shop.dive()
    assert (result.status, [seat["status"] for seat in result.json["seats"]]) == (3, ["failed"] * 4)
    assert {call["seat"] for call in result.json["calls"] if call["stage"] == "tier1"} == set(MIXED)


def test_two_of_four_time_out_and_every_headline_says_so(shop, provider, mixed):
    mixed("timeout = 4")
    for seat in "bc":
        provider.script(seat, Stall())
    assert shop.dive("--until", "plan").status == 3
    for view in ("README.md", "map.md", "plan.md", "packets/a.md"):
        assert "2 of 4 filed" in (shop.folder / view).read_text()


def test_retry_after_is_honoured(shop, provider):
    times = []
    replies = iter([Fail(429, "Slow down", {"retry-after": "1"}), files(PACKETS["a"])])
    provider.script("a", lambda _: (times.append(time.monotonic()), next(replies))[1])
    assert shop.dive().status == 0
    assert times[1] - times[0] >= 1


def test_a_seat_whose_context_overflows_reads_less_and_says_so(shop, provider):
    shop.commit({"app/orders/big.py": "".join(f"ORDER_{n} = {n}\n" for n in range(3000))})
    overflow = Fail(400, "This model's maximum context length is 8192 tokens.")
    provider.script("a", lambda request: overflow if len(request.text) > 40_000 else files(PACKETS["a"]))
    result = shop.dive()
    assert (result.status, result.seat("b")["cut"]) == (0, [])
    assert "evidence cut: a" in result.json["caveats"]


def test_one_model_through_two_gateways_is_one_family_and_a_swap_is_shown(shop, provider, mixed):
    mixed(models={"a": "anthropic/claude-x", "b": "openai/anthropic/claude-x", "c": "openai/gpt-x"})
    provider.script("claude-x", files(packet(), answered_by="claude-x-20261101"))
    provider.script("anthropic/claude-x", files(packet()))
    provider.script("gpt-x", files(packet(), answered_by="claude-small"))
    result = shop.dive()

    assert result.row("decision")["reason"] == "3 of 3, 1 family (anthropic)"
    assert [caveat for caveat in result.json["caveats"] if "answered" in caveat] == ["c was answered by claude-small"]
    assert "one known family (anthropic)" in result.json["caveats"]
    assert "no citation found: a, b, c" in result.json["caveats"]


def test_search_is_opt_in_keeps_its_sources_and_a_seat_without_it_says_so(shop, provider, mixed):
    mixed(models={"b": "anthropic/b", "d": "openai/d"})
    found = "https://example.com/cdc"
    answer = packet("o2", claim("It is mature.", {"source": found, "quote": "stable"}, IN_REPO))
    shop.dive()
    assert "web_search" not in shop.sent

    provider.script("b", files(answer, sources=[(found, "CDC")]))
    result = shop.dive("--search")
    assert result.seat("b")["web"] == [{"url": found, "title": "CDC"}]
    assert [citation["live"] for citation in result.json["claims"][0]["citations"]] == [True, False]
    assert "could not search: d" in result.json["caveats"]


def test_a_lens_reaches_its_own_seat_alone_and_is_recorded(shop, provider):
    text = (shop.root / "macprobe.toml").read_text().replace('name = "b"', 'name = "b"\nlens = "Be the pessimist"')
    shop.write({"macprobe.toml": text})
    assert shop.dive().seat("b")["lens"] == "Be the pessimist"
    assert ["pessimist" in provider.requests_for(seat)[0].text for seat in "abc"] == [False, True, False]


def test_a_key_can_come_from_a_command_that_must_be_trusted(shop, provider):
    shop.write({"key.py": "open('ran', 'w'); print('from-' + 'the-vault\\nuser: me')"})
    shop.seat("a", each=f'api_key_command = ["{sys.executable}", "key.py"]', trusted=False)
    assert (shop.dive().status, shop.run("doctor").status, (shop.root / "ran").exists()) == (2, 2, False)
    shop.run("trust")
    assert shop.dive().status == 0
    assert provider.requests[0].headers["authorization"] == "Bearer from-the-vault"


def test_the_workspace_lies_over_the_user_file_and_flags_over_both(shop, own_home):
    mine = own_home / "config/macprobe/macprobe.toml"
    mine.parent.mkdir(parents=True)
    mine.write_text("budget = 1\npanel = 1\n" + (shop.root / "macprobe.toml").read_text())
    shop.write({"macprobe.toml": "panel = 2"})

    shown = shop.run("config", "--json").json
    assert [shown[name]["from"] for name in ("budget", "panel", "search")] == [
        str(mine),
        str(shop.root / "macprobe.toml"),
        "default",
    ]
    result = shop.dive("--seat", "c", "--budget", "3")
    assert ([seat["name"] for seat in result.json["seats"]], result.json["budget"]["dollars"]) == (["c"], 3)

    for raised in ("budget = 4", "search = true"):
        shop.write({"macprobe.toml": raised})
        assert "not trusted" in shop.dive().stderr


def test_the_doctor_names_each_seats_trouble(shop, provider):
    provider.script("b?", Fail(401, "Incorrect API key"))
    result = shop.run("doctor", "--json")
    found = {checkup["part"]: checkup for checkup in result.json}
    assert (result.status, found["git"]["status"], found["seat b"]["status"]) == (3, "ok", "broken")
    assert "Incorrect API key" in found["seat b"]["finding"]
    assert "input_price" in found["seat a"]["finding"]
    assert {"browser", "sandbox"} <= found.keys()


def test_a_quick_dive_prints_the_tally_with_its_dissent_and_can_be_taken_further(shop, provider, monkeypatch):
    for seat, choice in zip("abc", ["o1", "o2", "yes"], strict=True):
        provider.script(seat, files(packet(choice, claim(f"{seat} blocks", severity="blocker"), summary=f"Why {seat}")))
    shop.write({"jobs/untracked.md": "A note on retries."})
    monkeypatch.chdir(shop.root / "jobs")
    result = shop.run("quick", "Should the job retry?", "--not", "Not style", "settle.py", "untracked.md")

    assert result.status == 0
    for words in ("2 of 3  o1: Yes", "1 of 3  o2: No", "Why b", "b blocks"):
        assert words in result.stdout
    assert all(words in provider.requests[0].text for words in ("Runs nightly", "A note on retries."))
    assert shop.then("resume", "--until", "plan").json["tally"] == {"o1": ["a", "c"], "o2": ["b"]}


def test_an_outside_seat_gets_the_same_prompt_and_may_answer_in_prose(shop, provider):
    shop.seat("a", each="tools = false")
    provider.script("a", Say(json.dumps(PACKETS["a"])))
    shop.dive()
    assert shop.then("export brief").json["text"] == provider.requests[0].body["messages"][0]["content"]

    review = "Choice: o2\n\n- Blocker: the nightly job bypasses the repository (jobs/settle.py:3).\n"
    shop.write({"review.md": review})
    result = shop.then("file", "review.md", "--seat", "Dana", "--saw-others")
    filed = next(claim for claim in result.json["claims"] if claim["seat"] == "Dana")
    assert (filed["text"] in review, filed["citations"][0]["status"]) == (True, "found")
    assert (result.seat("Dana")["tainted"], result.row("decision")["bucket"]) == (True, "disagree")
    assert shop.state.packets["Dana"].original == review


def test_a_dive_goes_on_when_a_dead_seat_is_taken_out_of_the_settings(shop, provider):
    provider.script("c?", Fail(404, "No such model"))
    shop.dive()
    shop.seat("ab")
    assert shop.then("resume").row("decision")["bucket"] == "disagree"


def test_a_seat_that_is_given_more_time_may_also_be_silent_for_longer(shop, provider):
    shop.seat("a", each="timeout = 2000")
    shop.dive()
    [transcript] = shop.folder.rglob("calls/*.json")
    request = json.loads(transcript.read_bytes())["request"]
    assert (request["timeout"], request["stall"]) == (2000, 600)


def test_a_quick_question_on_an_unreadable_file_names_that_file_alone(shop):
    shop.write({"notes.txt": b"\0\1"})
    result = shop.run("quick", "Is it sound?", "--not", "Not style", "notes.txt")
    assert 'macprobe: file "notes.txt" cannot be evidence' in result.stderr


@pytest.mark.parametrize(("line", "remedy"), [('api_key = "plum-tree"', "api_key_env"), ("budget = 2", "Move it")])
def test_a_setting_that_no_seat_takes_comes_with_a_remedy(shop, line, remedy):
    shop.seat("a", each=line, trusted=False)
    said = shop.dive().stderr
    assert remedy in said
    assert "plum-tree" not in said
