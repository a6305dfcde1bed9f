import json
import re

import pytest

from tests.support.clerk import clerk, lines_of
from tests.support.provider import Call, Fail, Say
from tests.support.shop import IN_SETTLE, claim, files, packet

REHEARSE = ["The rollback must be rehearsed before the cutover.", "Rehearse the rollback before the cutover."]
SAFE = ["The nightly settlement job is safe to run twice.", "The nightly settlement job is not safe to run twice."]
LONE = "Card numbers are logged in clear text."
ORM = "The ORM should be replaced with SQLAlchemy."
CAREFUL = clerk(same=[REHEARSE, ["Wait"]], opposes=[SAFE], excluded=["ORM", "Card"])


@pytest.fixture
def panel(shop, provider):
    shop.seat("abcd", top="panel = 3", clerk="true")
    provider.script("a", files(packet("o1", claim(REHEARSE[0], IN_SETTLE), claim(SAFE[0]))))
    provider.script("b", files(packet("o1", claim(REHEARSE[1]), claim(ORM))))
    provider.script("c", files(packet("o1", claim(SAFE[1]), claim(LONE, severity="blocker"))))
    provider.script("d", CAREFUL)
    return shop


def row_of(result, claim_id):
    return next(row for row in result.json["rows"] if claim_id in row["claims"])


def test_a_clerk_of_another_family_links_claims_in_one_call_and_code_picks_the_buckets(panel, provider):
    result = panel.dive()

    agreed, contested = row_of(result, "a.c1"), row_of(result, "a.c2")
    assert (agreed["bucket"], sorted(agreed["claims"])) == ("agree", ["a.c1", "b.c1"])
    assert agreed["reason"] == "2 of 3, 2 families (anthropic, openai), a citation found"
    assert (contested["bucket"], sorted(contested["claims"])) == ("disagree", ["a.c2", "c.c1"])
    assert (result.row(ORM)["bucket"], result.row(LONE)["bucket"]) == ("out", "unknown")
    assert "may fall under" in result.row(LONE)["reason"]
    (request,) = provider.requests_for("d")
    assert not re.search(r"openai|anthropic|google|\b[abc]\.c\d", request.text)
    assert panel.then("map park", result.row(LONE)["id"]).row(LONE)["bucket"] == "out"


@pytest.mark.parametrize(
    "reply",
    [
        Fail(500, "Oops"),
        Say('{"groups": [{"members": ["s\n2", "s40"], "out_of_scope": "n9", "kind": 3}], "notes": ["s1"]}'),
        Say("I would rather not."),
        Call("submit_groups", {"groups": []}),
    ],
)
def test_a_failing_clerk_leaves_a_whole_map_that_says_so(panel, provider, reply):
    provider.script("d", reply)
    result = panel.dive()

    assert result.status == 0
    assert sum(len(row["claims"]) for row in result.json["rows"]) == 6
    assert result.row(LONE)["blocking"]
    assert [row["id"] for row in result.json["rows"] if row["bucket"] == "agree"] == ["decision"]
    assert row_of(result, "a.c1") == row_of(result, "b.c1")
    assert "clerk" in result.json["drafting"][0]
    assert result.json["drafting"][0][:25] in (panel.folder / "map.md").read_text()


def test_without_a_clerk_look_alikes_wait_to_be_confirmed_or_split(panel, provider):
    panel.seat("abc")
    result = panel.dive()
    alike, opposite = row_of(result, "a.c1"), row_of(result, "a.c2")
    assert [(row["bucket"], len(row["claims"])) for row in (alike, opposite)] == [("unknown", 2)] * 2

    assert panel.then("map confirm", alike["id"]).row(alike["id"])["bucket"] == "agree"
    split = panel.then("map split", opposite["id"])
    merged = panel.then("map merge", split.row(SAFE[0])["id"], split.row(SAFE[1])["id"], "--opposed")
    assert row_of(merged, "a.c2")["bucket"] == "disagree"
    assert len(provider.requests) == 3


def test_three_requests_about_the_same_missing_lines_are_never_one_agree(panel, provider):
    nowhere = {"source": "README.md", "lines": [900, 904]}
    for seat, words in zip("abc", ["Remove the retries", "Add more retries", "Rename it"], strict=True):
        provider.script(seat, files(packet("unsure", claim(words, nowhere))))
    panel.seat("abc")
    result = panel.dive()
    assert {row["bucket"] for row in result.json["rows"]} == {"unknown"}
    assert {claim["citations"][0]["status"] for claim in result.json["claims"]} == {"not_found"}


def test_opposite_leans_keep_claims_apart_whatever_the_clerk_says(panel, provider):
    for seat, text, leans in zip("ac", SAFE, ["for", "against"], strict=True):
        provider.script(seat, files(packet("o1", claim(text, leans=leans))))
    provider.script("d", clerk(same=[SAFE]))
    result = panel.dive()
    assert [result.row(text)["bucket"] for text in SAFE] == ["unknown", "unknown"]


def test_the_clerk_groups_choices_in_free_words(panel, provider):
    for seat, choice in zip("abc", ["Wait a year", "Wait twelve months", "Wait until next year"], strict=True):
        provider.script(seat, files(packet(choice)))
    assert panel.dive().row("decision")["bucket"] == "agree"
    assert panel.file("late", packet("Shard MySQL instead")).row("decision")["reason"] == "3 to 1, 3 families"


def test_a_late_objection_reopens_a_ruled_row_and_stales_the_signature_and_the_plan(panel, provider):
    result = panel.dive()
    agreed, objection = row_of(result, "a.c1")["id"], "The rollback need not be rehearsed before the cutover."
    panel.then("map rule", "x1", agreed, result.row(LONE)["id"], "--side", "for", "--why", "Plainly so.")
    assert panel.then("map sign").status == 0
    panel.then("resume", "--until", "plan")

    provider.script("d", clerk(opposes=[[*REHEARSE, objection]]))
    late = panel.file("late", packet("o1", claim(objection, severity="blocker")))

    row = late.row(agreed)
    assert (row["bucket"], row["status"], row["stances"]["late"]) == ("disagree", "open", "against")
    assert "Plainly so." in row["history"][-1]
    assert late.row(LONE)["status"] == "ruled"
    assert (late.json["gate"]["status"], late.json["plan"]["stale"]) == ("stale", True)


def test_moving_a_contested_row_to_agree_needs_a_reason_keeps_the_dissent_and_can_be_undone(panel):
    row = row_of(panel.dive(), "a.c2")["id"]
    assert panel.then("map move", row, "--to", "agree", "--why", " ").status == 2
    moved = panel.then("map move", row, "--to", "agree", "--why", "It takes a lock.").row(row)
    assert (moved["bucket"], set(moved["stances"].values())) == ("agree", {"for", "against"})
    assert all(words in (panel.folder / "map.md").read_text() for words in SAFE)

    assert panel.then("map undo").row(row)["bucket"] == "disagree"
    assert panel.then("map redo").row(row)["bucket"] == "agree"
    first = panel.then("map log").json[0]
    assert (first["by"], first["summary"]) == ("Integrator", f"move {row} to Agree: It takes a lock.")
    assert panel.then("map sign").status == 5


def test_many_claims_take_a_few_calls(panel, provider):
    for seat in "abc":
        provider.script(seat, files(packet("o1", *(claim(f"Table {n} of {n * 7} lacks a key.") for n in range(80)))))
    provider.script("d", clerk(same=[[f"Table {n} of"] for n in range(80)]))
    result = panel.dive()
    assert sum(row["bucket"] == "agree" and len(row["claims"]) == 3 for row in result.json["rows"]) == 80
    assert 1 < len(provider.requests_for("d")) <= 6
    assert all(len(lines_of(request.text, "s")) <= 120 for request in provider.requests_for("d"))


def test_the_example_opens_anywhere_and_its_citations_travel_with_it(shop, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    example = shop.run("example", "--json")
    assert example.json["stage"] == "done"
    assert all("claude" in seat["model"] and seat["called"] for seat in example.json["seats"])
    assert "▶" in shop.run("show", "example", "x1").stdout
    assert shop.run("map", "add", "example", "Mine").status == 0
    assert "Mine" not in json.dumps(shop.run("list", "--json").json)


def test_claims_that_oppose_a_crux_land_against_it(panel, provider):
    bypass = "The nightly job writes orders without going through OrderRepo."
    for seat in "ab":
        reason = claim("All orders are written through OrderRepo.", crux="x1")
        provider.script(seat, files(packet("o1", reason, cruxes={"x1": "for"})))
    provider.script("c", files(packet("o1", claim(bypass, severity="blocker"))))
    provider.script("d", clerk(opposes=[[bypass, "All orders"]]))
    row = panel.dive().row("x1")
    assert (row["bucket"], row["stances"]) == ("disagree", {"a": "for", "b": "for", "c": "against"})


def test_a_late_claim_that_opposes_two_rows_reopens_both(panel, provider):
    undoable, online = "The migration can be reversed.", "The migration needs no downtime."
    for seat in "abc":
        provider.script(seat, files(packet("o1", claim(undoable), claim(online))))
    both = "The migration cannot be reversed and needs downtime."
    provider.script("d", clerk(same=[[undoable], [online]], opposes=[[both, undoable], [both, online]]))
    assert {panel.dive().row(text)["bucket"] for text in (undoable, online)} == {"agree"}
    late = panel.file("late", packet("o1", claim(both)))
    assert {late.row(text)["bucket"] for text in (undoable, online)} == {"disagree"}


def test_an_edit_after_signing_makes_the_signature_stale_and_a_settled_question_gives_way_to_its_work(shop):
    rollback = shop.dive().row("rehearsed")["id"]
    shop.then("plan write")
    shop.then("map rule", "decision", "--side", "o2", "--why", "Safer.")
    shop.then("plan done", "q-decision")
    shop.then("map park", "x1", rollback, "--why", "Later.")
    shop.then("map sign")
    assert [(item["id"], item["status"]) for item in shop.then("plan write").json["plan"]["work"]] == [
        ("q-sort", "todo"),
        ("w-decision", "todo"),
    ]
    assert shop.then("map move", "x1", "--to", "agree", "--why", "So.").json["gate"]["status"] == "stale"
