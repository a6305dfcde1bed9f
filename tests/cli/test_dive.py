import json
import threading
import time

from tests.support.provider import Call, Fail, Say
from tests.support.shop import BRIEF, IN_REPO, IN_SETTLE, PACKETS, claim, files, packet


def test_a_dive_runs_to_the_map_and_prints_the_public_json(shop):
    result = shop.dive()

    assert result.status == 0
    assert result.json["freeze"]["sha"] == shop.git("rev-parse", "HEAD")
    assert result.json["cost"] is None
    assert [(seat["name"], seat["family"], seat["status"], seat["error"]) for seat in result.json["seats"]] == [
        ("a", "openai", "filed", None),
        ("b", "anthropic", "filed", None),
        ("c", "google", "filed", None),
    ]
    assert result.row("decision")["bucket"] == result.row("x1")["bucket"] == "disagree"
    mapped = sorted(claim_id for row in result.json["rows"] for claim_id in row["claims"])
    assert mapped == [claim["id"] for claim in result.json["claims"]] == ["a.c1", "a.c2", "b.c1", "b.c2", "c.c1"]
    assert result.json["plan"] is None
    assert shop.then("show").json == result.json
    assert [dive["stage"] for dive in shop.run("list", "--json").json] == ["map"]


def test_no_seat_is_sent_anything_of_another_even_when_it_files_last_and_looks(shop, provider):
    provider.script("c", Fail(401, "Bad key"))
    shop.dive()
    shop.git("add", "dives")
    shop.git("commit", "-qm", "Keep the dive")
    shop.dive("--until", "freeze")  # a second dive, on a commit that holds the first one's packets
    provider.script(
        "c",
        Call("search_evidence", {"text": "writer"}),
        Call("list_evidence", {"folder": "dives"}),
        Call("read_evidence", {"source": f"{shop.folder}/packets/a.json"}),
        Call("read_evidence", {"source": "packets/b.md"}),
        files(PACKETS["c"]),
    )
    shop.seat("abc", each="timeout = 60")
    assert shop.then("resume").status == 0

    for reader in "abc":
        sent = "\n".join(request.text for request in shop.tier1_requests(reader))
        assert "class OrderRepo" in sent
        for author, theirs in PACKETS.items():
            secrets = [theirs["summary"], *(claim["text"] for claim in theirs["claims"])] * (author != reader)
            assert not [words for words in secrets if words in sent]


def test_seats_run_at_the_same_time_on_the_same_prompt(shop, provider):
    everyone = threading.Barrier(8, timeout=60)
    shop.seat("abcdefgh")
    for seat in "abcdefgh":
        provider.script(seat, lambda _: (everyone.wait(), files(packet()))[1])

    assert shop.dive("--until", "tier1").status == 0
    assert len({json.dumps(request.body["messages"]) for request in provider.requests}) == 1


def test_three_failures_give_three_causes_and_only_they_are_tried_again(shop, provider):
    shop.seat("abcd")
    for seat, status in zip("bcd", (401, 402, 404), strict=True):
        provider.script(seat, Fail(status, f"The provider's words for {status}"), files(PACKETS["b"]))

    failed = shop.dive()
    assert failed.status == 3
    for seat, status in zip("bcd", (401, 402, 404), strict=True):
        assert f"The provider's words for {status}" in failed.seat(seat)["error"]
    assert "1 of 4 filed" in (shop.folder / "map.md").read_text()

    resumed = shop.then("resume")
    assert resumed.status == 0
    assert [len(shop.tier1_requests(seat)) for seat in "abcd"] == [1, 2, 2, 2]
    assert resumed.row("decision")["bucket"] == "disagree"


def test_an_invalid_packet_is_repaired_and_json_text_is_accepted(shop, provider):
    provider.script("a", files(packet("o9")), files(PACKETS["a"]))
    provider.script("b", Say(f"Here it is:\n```json\n{json.dumps(PACKETS['b'])}\n```"))

    assert shop.dive().status == 0
    assert 'no option "o9"' in shop.tier1_requests("a")[1].text


def test_a_seat_that_never_makes_sense_fails_with_its_reply_kept_and_is_asked_afresh(shop, provider):
    provider.script("a", Say("Looks fine to me."))
    error = shop.dive().seat("a")["error"]
    assert "Looks fine to me." in (shop.folder / error.rpartition(" in ")[2].rstrip(".")).read_text()

    provider.script("a", files(PACKETS["a"]))
    assert shop.then("resume").status == 0


def test_citations_are_found_moved_or_not_found(shop, provider):
    citations = [
        IN_REPO,
        IN_REPO | {"quote": "4|  def  save(self,\n order):"},
        IN_REPO | {"lines": [1, 1]},
        IN_REPO | {"quote": "def delete(self, order):"},
        {"source": "README.md", "lines": [900, 904]},
        {"source": "../../etc/hosts", "quote": "localhost"},
    ]
    provider.script("a", files(packet("o1", claim("It saves.", *citations))))

    statuses = [citation["status"] for citation in shop.dive().json["claims"][0]["citations"]]
    assert statuses == ["found", "found", "moved", "not_found", "not_found", "not_found"]


def test_a_killed_dive_resumes_without_repeating_a_recorded_call(shop, provider):
    never = threading.Event()
    provider.script(
        "c", Call("read_evidence", {"source": "jobs/settle.py"}), files(PACKETS["c"], wait=never), files(PACKETS["c"])
    )
    process = shop.spawn("dive", "briefs/orders.md", "--json")
    while len(provider.requests_for("c")) < 2 or len(shop.state.packets) < 2:
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)
    process.kill()
    process.communicate()
    assert provider.requests_for("c")[1].hung_up.wait(30), "the worker outlived the dive"

    assert shop.then("resume").status == 0
    assert [len(shop.tier1_requests(seat)) for seat in "abc"] == [1, 1, 3]
    assert provider.requests_for("c")[2].body["messages"] == provider.requests_for("c")[1].body["messages"]


def test_each_stage_can_be_the_last_and_none_is_done_twice(shop, provider):
    assert shop.dive("--until", "freeze").json["seats"] == []
    assert not provider.requests
    assert shop.then("resume", "--until", "tier1").json["rows"] == []
    planned = shop.then("resume", "--until", "plan").json
    journal = (shop.folder / "journal.jsonl").read_text()

    assert planned["plan"]["decision"] == "Undecided"
    assert planned["tier2_skipped"]
    assert "# Plan (unreviewed)" in (shop.folder / "plan.md").read_text()
    assert shop.then("resume", "--until", "plan").json == planned
    assert (shop.folder / "journal.jsonl").read_text() == journal


def test_the_budget_stops_a_dive_before_it_is_passed_and_can_be_raised(shop, provider):
    shop.seat("abc", each="input_price = 0\noutput_price = 1000\nmax_tokens = 2000")
    for seat, answer in PACKETS.items():
        provider.script(seat, files(answer, usage=(100, 1900)))

    stopped = shop.dive("--budget", "5")
    assert (stopped.status, stopped.json["cost"], len(provider.requests)) == (4, 3.803, 2)
    assert "--budget" in stopped.stderr
    assert shop.then("resume", "--budget", "6", "--until", "tier1").json["cost"] == 5.703


def test_a_model_of_unknown_price_is_bounded_by_tokens(shop, provider):
    result = shop.dive("--token-budget", "1000")
    assert (result.status, provider.requests) == (4, [])


def test_a_dry_run_sends_and_keeps_nothing(shop, provider):
    shop.seat("ab", each="input_price = 3\noutput_price = 15")
    low, high = shop.dive("--dry-run").seat("a")["estimate"]["dollars"]

    assert 0 < low < high
    assert not provider.requests
    assert not (shop.root / "dives").exists()


def test_packets_written_elsewhere_join_and_a_tainted_one_makes_no_agree(shop, provider):
    shop.dive("--until", "freeze")
    shop.file("Zoë", packet("o1"))
    shop.file("late", packet("Dual-write from the application."), "--saw-others")
    assert shop.then("resume", "--seat", "Zoë").row("decision")["bucket"] == "unknown"
    assert shop.file("third", packet("O1")).row("decision")["bucket"] == "agree"
    assert shop.file("fourth", packet("o2"), "--saw-others").row("decision")["bucket"] == "disagree"

    again = shop.file("zoë", packet("o2"))
    assert (again.status, "has filed already" in again.stderr) == (2, True)
    assert not provider.requests


def test_a_specialist_needs_a_found_citation_and_never_learns_who_spoke(shop, provider):
    shop.seat("abcd", top="panel = 3")
    rollback = shop.dive().row("rehearsed a rollback")["id"]

    def specialist(request):
        cites = [IN_SETTLE] if "<statement>\nEvery write" in request.text else []
        return Call("submit_verdict", {"outcome": "killed", "reasoning": "I looked.", "citations": cites})

    for seat in "ad":
        provider.script(seat, specialist)
    shop.then("map staff", "x1", rollback)
    result = shop.then("resume", "--until", "plan")

    assert (result.row("x1")["status"], result.row(rollback)["status"]) == ("killed", "inconclusive")
    assert result.row(rollback)["staffing"]["skill"] == "data-migration"
    assert result.row("x1")["bucket"] == "disagree"
    assert not any(family in shop.sent for family in ("anthropic", "google"))


def test_a_brief_can_name_who_sits(shop):
    assert [seat["name"] for seat in shop.dive(brief=f"{BRIEF}## Seats\nb, c\n").json["seats"]] == ["b", "c"]


def test_model_text_stays_text_in_the_terminal_and_in_markdown(shop, provider):
    hostile = "[/etc/hosts] list[str] \x1b[2J\x1b]0;title\x07 <img src=x> ![a](http://x/)\n# 注文"
    provider.script("a", files(packet("o1", claim(hostile))))
    shop.dive()

    shown, view = shop.run("show", shop.folder.name).stdout, (shop.folder / "map.md").read_text()
    assert "[/etc/hosts] list[str]" in shown
    assert "\x1b" not in shown + view
    assert r"\<img src=x> !\[a\](http://x/) # 注文" in view
