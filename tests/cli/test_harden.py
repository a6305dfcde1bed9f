import re

import pytest

from tests.support.clerk import clerk
from tests.support.console import console
from tests.support.hardening import author, by_tool, judge
from tests.support.provider import Call, Fail, Say
from tests.support.shop import claim, files, packet

RFC = "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n\nNothing can go wrong.\n"
ALWAYS = ["Caches are not always faster, as misses cost time.", "Misses cost time, so caches are not always faster."]
REDIS = ["Redis is the right store for this.", "Redis is not the right store for this."]
APPLIED = {"finding": "f1", "action": "applied"}
LONE, NIT = "Invalidation is never mentioned.", "The title is dull."


def quoting(words):
    return {"source": "document.md", "quote": words}


def harden(shop, *options, subject="rfc.md"):
    return shop.run("harden", subject, "--not", "Not spelling", "--json", *options)


@pytest.fixture
def desk(shop, provider):
    shop.write({"rfc.md": RFC})
    shop.seat("abcdef", clerk='"f"', each="input_price = 1\noutput_price = 1")
    first = {
        "a": [claim(ALWAYS[0], quoting("always faster")), claim(REDIS[0])],
        "b": [claim(ALWAYS[1]), claim(LONE, quoting("Nothing can go wrong"))],
        "c": [claim(REDIS[1]), claim(NIT, quoting("Dull title"), severity="minor")],
    }
    later = {"a": [], "b": first["b"][1:], "c": [claim("Eviction order is unspecified.", quoting("Mended f1 at"))]}
    for seat in "abc":
        provider.script(seat, files(packet("o2", *first[seat])), files(packet("o1", *later[seat])))
    provider.script("d", author(decline=["dull"]))
    provider.script("e", judge(False), judge(True))
    provider.script("f", clerk(same=[ALWAYS], opposes=[REDIS]))
    return shop


def test_rounds_run_until_the_judge_sees_convergence_and_every_finding_is_answered_or_open(desk):
    result = harden(desk)
    first, second = result.json["rounds"]

    assert (result.status, result.json["stopped"]) == (0, "converged")
    assert [(a["signal"], a["applied"], len(a["statements"])) for a in first["answers"]] == [
        ("majority", True, 2),
        ("lone", True, 1),
        ("lone", False, 1),
    ]
    assert [sorted(fight["claims"]) for fight in result.json["contradictions"]] == [["a.c2", "c.c1"]]
    assert [(each["new_share"], each["ready"]) for each in (first, second)] == [(1, 0), (0.5, 3)]
    assert [c["citations"][0]["status"] for c in (first["claims"][-1], second["claims"][-1])] == ["not_found", "found"]
    assert first["cost"] + second["cost"] == pytest.approx(result.json["cost"])
    assert (desk.root / "rfc.md").read_text() == RFC
    assert (desk.folder / "document.md").read_text() == result.json["document"] != RFC
    log = desk.then("document save", "--log").json["text"]
    assert all(words in log for words in (*ALWAYS, *REDIS, NIT, "Declined", "the round converged"))


def test_reviewers_keep_their_own_history_and_meet_only_through_the_document(desk, provider):
    harden(desk)
    said = {"a": [ALWAYS[0], REDIS[0]], "b": [ALWAYS[1], LONE], "c": [REDIS[1], NIT]}
    assert len({str(provider.requests_for(seat)[0].body["messages"]) for seat in "abc"}) == 1
    for reader in "abc":
        again = provider.requests_for(reader)[1].text
        assert "Mended f1" in again
        for seat, words in said.items():
            assert [each in again for each in words] == [seat == reader] * 2
    for request in provider.requests_for("d"):
        assert not re.search(r"openai|anthropic|google|[abc]\.c\d|right store", request.text)


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        (author(decline=["always"]), "f1 must be applied"),
        (
            Call("submit_revision", {"changes": [{"old": "", "new": RFC, "findings": ["f1"]}], "answers": [APPLIED]}),
            "no change",
        ),
        (Call("submit_revision", {"changes": [], "answers": []}), "f1, f2, f3 have no answer"),
        (
            Call("submit_revision", {"changes": [], "answers": [APPLIED]}),
            "no change names",
        ),
        (Call("submit_revision", {"changes": [{"old": "Memcached", "new": "x"}], "answers": []}), "stands 0 times"),
        (
            Call(
                "submit_revision",
                {"changes": [{"old": "", "new": "# Caching [rest of document unchanged]"}], "answers": []},
            ),
            "cut off",
        ),
    ],
)
def test_a_revision_that_dodges_is_sent_back(desk, provider, wrong, complaint):
    provider.script("d", wrong, author())
    assert harden(desk, "--rounds", "1").json["stopped"] == "rounds"
    assert complaint in provider.requests_for("d")[1].text


def test_a_cut_revision_is_never_the_new_version_and_resume_repeats_nothing(desk, provider):
    provider.script(
        "d",
        Call("submit_revision", {"changes": [{"old": "", "new": "# Cach"}], "answers": []}, finish="length"),
        author(),
    )
    cut = harden(desk)
    assert (cut.status, cut.json["document"]) == (3, RFC)
    assert desk.then("resume").json["stopped"] == "converged"
    assert [len(provider.requests_for(seat)) for seat in "abce"] == [2] * 4


def test_the_budget_stops_it_and_says_so(desk, provider):
    stopped = harden(desk, "--budget", "0.001")
    assert (stopped.status, stopped.json["stopped"]) == (4, "budget")
    assert desk.then("resume", "--budget", "2").json["stopped"] == "converged"


def test_a_reviewer_that_fails_twice_is_left_out_and_named(desk, provider):
    provider.script("c", Fail(401, "No"))
    assert harden(desk).status == 3
    result = desk.then("resume")
    assert (result.status, "c failed: 401" in result.json["caveats"]) == (0, True)


def test_a_sentence_stands_in_for_a_file_one_round_may_be_enough_and_search_is_off(desk, provider):
    provider.script("e", judge(True))
    result = harden(desk, subject="Smaller context windows give better outputs.")
    assert (len(result.json["rounds"]), result.json["stopped"]) == (1, "converged")
    assert not result.json["search"] and "search the web" not in desk.sent
    assert "could not search: a, b, c" in harden(desk, "--search").json["caveats"]
    assert harden(desk, subject="docs/missing.md").status == 2


@pytest.mark.parametrize(
    ("setting", "typed", "search"),
    [("", "", False), ("", "y", True), ("search = false", "y", False), ("search = true", "n", True)],
)
def test_a_terminal_is_asked_about_search_unless_a_setting_says(desk, setting, typed, search):
    desk.seat("abcde", top=setting)
    result = desk.run("harden", "rfc.md", "--not", "Not spelling", "--rounds", "1", keys=f"{typed}\n")
    assert ("Let seats search the web?" in result.stderr, desk.state.search) == (not setting, search)


def test_a_late_ruling_reaches_the_next_revision(desk, provider):
    fight = harden(desk, "--rounds", "1").json["contradictions"][0]
    side = fight["stances"]["c"]
    desk.run("map", "rule", f"{desk.folder.name}/1", fight["id"], "--side", side, "--why", "We run no Redis.")
    result = desk.then("resume", "--rounds", "2")
    assert (result.json["contradictions"], result.json["rounds"][1]["answers"][0]["signal"]) == ([], "ruled")
    assert all(words in provider.requests_for("d")[1].text for words in (REDIS[1], "We run no Redis."))


def test_a_review_in_prose_is_split_and_its_quotes_are_checked(desk, provider):
    points = [
        f'- Point {n}: the words "Caches are always faster" overstate what benchmark {n} shows.' for n in range(6)
    ]
    provider.script("a", Say("\n".join(points)))
    claims = [claim for claim in harden(desk, "--rounds", "1").json["claims"] if claim["seat"] == "a"]
    assert [claim["citations"][0]["status"] for claim in claims] == ["found"] * 6


def test_the_users_file_is_replaced_only_when_asked_and_keeps_its_secret_and_line_ends(desk, provider):
    secret = "token = ghp_" + "Zq8x" * 9
    desk.write({"rfc.md": f"{RFC}\n{secret}\n".replace("\n", "\r\n")})
    harden(desk, "--rounds", "1")
    assert "Zq8x" not in desk.sent + (desk.folder / "journal.jsonl").read_text()

    assert desk.then("document reject", "1.1").status == 0
    assert desk.then("document save", "rfc.md").status == 2
    assert desk.then("document save", "rfc.md", "--force").status == 0
    saved = (desk.root / "rfc.md").read_bytes().decode()
    assert (f"{secret}\r\n" in saved, "Mended f1" in saved, "Mended f2" in saved) == (True, False, True)

    desk.write({"rfc.md": "My own edits."})
    assert desk.then("document save", "rfc.md", "--force").status == 2


def test_with_three_seats_one_also_writes_and_judges_and_that_is_said(desk, provider):
    desk.seat("abc")
    roles = {
        "submit_packet": files(packet("o2", claim(LONE))),
        "submit_revision": author(),
        "submit_convergence": judge(True),
    }
    for seat in "abc":
        provider.script(seat, by_tool(**roles))
    assert {"a is reviewer and author", "b is reviewer and judge"} <= set(harden(desk).json["caveats"])


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_hardening_in_the_console(desk, provider, size):
    async with console(desk, size) as user:
        await user.press("h")
        await user.type("rfc.md", "enter")
        await user.type("Not spelling", "enter")
        await user.sees("Let seats search the web?")
        await user.press("enter")
        await user.sees("Reviewer", "No web search", "Run round 1")
        assert not provider.requests
        await user.press("enter")
        await user.sees("Run round 1?", "6 questions to")
        await user.press("y")
        await user.sees("m to rule on 1 contradiction")
        await user.press("m")
        await user.sees("round 1", "DISAGREE 1")
        await user.press("r", "enter")
        await user.type("It is.", "enter")
        await user.sees("RULED")
        await user.press("escape")
        await user.sees("Have the author revise")
        await user.press("enter")
        await user.sees("Run round 2", "100%", "Before", "After", "a majority saw it")
        await user.press("n", "v")
        await user.sees("Version 1, beside")
        assert "Mended f1" not in user.text
        await user.press("escape", "enter")
        await user.sees("Run round 2?")
        await user.press("y")
        await user.sees("the round converged", "Export the document")
        await user.press("x", "enter")
        await user.sees("To which file?")
        await user.press("enter")
        await user.sees("Wrote")
    assert "Mended" in (desk.root / "rfc.hardened.md").read_text()


def test_secrets_that_redact_alike_are_never_put_back_in_the_wrong_order(desk, provider):
    parts = [f"## {name}\ntoken = ghp_{salt * 9}\n" for name, salt in [("Staging", "Zq8x"), ("Production", "Yp7w")]]
    desk.write({"rfc.md": RFC + "".join(parts)})
    seen = [f"## {name}\ntoken = [redacted-{n}]\n" for n, name in enumerate(("Staging", "Production"), 1)]
    swap = {"old": seen[0] + seen[1], "new": seen[1] + seen[0], "findings": ["f1", "f2", "f3"]}
    answers = [APPLIED | {"finding": key} for key in swap["findings"]]
    provider.script("d", Call("submit_revision", {"changes": [swap], "answers": answers}))
    harden(desk, "--rounds", "1")

    assert "holds a secret" in desk.then("document save", "rfc.md", "--force").stderr
    desk.then("document reject", "1.1")
    assert desk.then("document save", "rfc.md", "--force").status == 0
    assert (desk.root / "rfc.md").read_text() == RFC + "".join(parts)


def test_a_later_author_is_told_of_rulings_and_cannot_bring_back_a_rejected_change(desk, provider):
    result = harden(desk, "--rounds", "1")
    fight, rejected = result.json["contradictions"][0], result.json["changes"][0]
    desk.run("map", "rule", f"{desk.folder.name}/1", fight["id"], "--side", fight["stances"]["c"], "--why", "No.")
    desk.then("document reject", "1.1")
    again = {"old": rejected["old"], "new": rejected["new"], "findings": ["f1", "f2", "f3"]}
    answers = [APPLIED | {"finding": key} for key in again["findings"]]
    ruled = {"old": "We will use Redis.", "new": "We will not.", "findings": ["f1"]}
    changes = [again | {"findings": ["f2", "f3"]}, ruled]
    provider.script("d", Call("submit_revision", {"changes": changes, "answers": answers}), author())

    assert rejected["new"] not in desk.then("resume", "--rounds", "2").json["document"]
    assert f"This was overruled: {REDIS[0]}" in provider.requests_for("d")[1].text
    assert "undoes what the editor settled" in provider.requests_for("d")[2].text


@pytest.mark.parametrize(
    "verb", [("resume", "--until", "map"), ("retro", "--note", "x"), ("map add", "x"), ("export html",)]
)
def test_what_is_meant_for_a_dive_is_refused_for_a_hardening_and_spends_nothing(desk, provider, verb):
    harden(desk, "--budget", "0")
    result = desk.then(*verb)
    assert (result.status, "hardening" in result.stderr, provider.requests) == (2, True, [])


@pytest.mark.parametrize("folder", ["docs", "design notes"])
def test_a_folder_is_refused_as_one(desk, provider, folder):
    desk.write({f"{folder}/rfc.md": RFC})
    result = harden(desk, subject=folder)
    assert (result.status, "it is a folder" in result.stderr, provider.requests) == (2, True, [])
