"""The gate of a review, and what one review hands to the next."""

import shutil
from unittest.mock import patch

import pytest

from tests.support.killed import Killed, killed_before
from tests.support.shop import FAMILIES, claim, files, packet

CODE = "echo start\necho paid twice\necho middle\necho tax lost\necho end\n"


def problem(text, line, severity="blocker", **fields):
    cited = {"source": "pay.sh", "lines": [line, line], "quote": CODE.splitlines()[line - 1]}
    return claim(text, cited, kind="problem", severity=severity, **fields)


TWICE = problem("Refunds are paid twice when the queue is empty.", 2)
TAX = problem("Tax disappears from the invoice.", 4, "major")


@pytest.fixture
def branch(shop):
    shop.seat("a")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Settings")
    shop.git("checkout", "-qb", "pay")
    shop.commit({"pay.sh": CODE})
    return shop


def review(shop, *claims, options=()):
    shop.provider.script("a", files(packet("o1", *claims)))
    return shop.run("review", "--json", "--fail-on", "blocker", *options)


def titles(result):
    return {name: [each["title"] for each in found] for name, found in result.json["progress"].items() if found}


def rule_false(shop, result, words):
    row = result.row(words)["id"]
    assert shop.run("map", "rule", result.json["dive"], row, "--side", "false", "--why", "Not so.").status == 0


def test_a_review_that_was_killed_as_it_opened_is_taken_up_and_not_opened_twice(branch):
    branch.write({"pay.sh": CODE + "echo more\n"})
    with patch("macprobe.method.brief.options.dive_permissions", side_effect=Killed), pytest.raises(Killed):
        review(branch)
    killed = branch.folder.name
    assert review(branch).json["dive"] == killed


@pytest.mark.parametrize("fatal", ["frozen", "followed"])
@pytest.mark.parametrize("verb", ["review", "follow-up"])
def test_what_follows_a_review_stays_hidden_and_is_linked_despite_a_kill(branch, verb, fatal):
    first = review(branch, TWICE).json["dive"]
    branch.commit({"pay.sh": CODE + "echo more\n"})
    with killed_before(lambda what: what.kind == fatal):
        branch.run(verb, *[first] * (verb == "follow-up"))
    (second,) = (folder.name for folder in branch.workspace.dive_folders() if folder.name != first)
    assert second not in branch.git("status", "--porcelain", "--untracked-files=all")

    branch.provider.script("a", files(packet("o1", TWICE)))
    assert branch.run("resume", second).status == 0
    assert branch.run("show", first, "--json").json["followed_by"] == [second]


def test_silence_fixes_nothing_even_once_the_first_review_and_its_commit_are_gone(branch):
    first = review(branch, TWICE, TAX, options=("--written-by", FAMILIES["a"].upper()))
    assert (first.status, "Gate failed: 1 blocker stands" in first.stderr) == (5, True)
    assert f"written by {FAMILIES['a']}, and no other family reviewed it" in first.json["caveats"]
    asked = len(branch.provider.requests)
    assert branch.run("review", "--json").json["dive"] == first.json["dive"]
    assert len(branch.provider.requests) == asked

    branch.write({"pay.sh": CODE.replace("tax lost", "tax kept")})
    second = review(branch)
    assert (second.status, titles(second)) == (5, {"fixed": [TAX["text"]], "still": [TWICE["text"]]})
    assert TWICE["text"] not in branch.provider.requests[-1].text
    summary = branch.run("review").stdout
    assert "1 earlier blocker still there" in summary
    assert "1 fixed, 1 still there, 0 new" in summary

    shutil.rmtree(branch.root / "dives" / first.json["dive"])
    branch.git("commit", "-qa", "--amend", "-m", "Amended")
    third = review(branch)
    assert (third.status, titles(third)) == (5, {"still": [TWICE["text"]]})


@pytest.mark.sandboxed
def test_a_check_outweighs_the_lines_and_sees_a_fix_undone(branch):
    review(branch, TWICE | {"check": {"command": "sh pay.sh", "shows": "paid twice"}})
    branch.commit({"pay.sh": "exit 0\n" + CODE})
    fixed = review(branch)
    assert (fixed.status, titles(fixed)) == (0, {"fixed": [TWICE["text"]]})
    branch.commit({"pay.sh": "printf 'paid %s' twice\n"})
    assert review(branch).status == 5


def test_a_ruling_stays_with_its_author_and_covers_no_other_blocker(branch):
    rule_false(branch, review(branch, TWICE), "Refunds")
    branch.git("config", "user.name", "Colleague")
    branch.commit({"notes.txt": "one\n"})
    again = review(branch, TWICE)
    assert (again.status, again.row("Refunds")["ruling"]["by"]) == (0, "Integrator")

    other = problem("Refunds are paid twice when the queue is full.", 2)
    branch.commit({"notes.txt": "two\n"})
    third = review(branch, other)
    assert (third.status, titles(third)) == (5, {"new": [other["text"]], "ruled": [TWICE["text"]]})
    assert "which Integrator ruled false" in third.stderr


def test_a_ruling_that_arrives_with_the_change_does_not_count(branch, monkeypatch, tmp_path):
    first = review(branch, TWICE, TAX)
    rule_false(branch, first, "Tax")
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("XDG_STATE_HOME", str(tmp_path / "author"))
        rule_false(branch, first, "Refunds")
    branch.git("add", "-f", "--", "dives", ":!*/raw/*")
    branch.git("commit", "-qm", "Keep the review")
    second = review(branch)
    assert (second.status, titles(second)) == (5, {"still": [TWICE["text"]], "ruled": [TAX["text"]]})

    shutil.rmtree(branch.root / "dives" / second.json["dive"])
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "runner"))
    branch.run("trust")
    third = review(branch, TWICE)
    assert (third.status, third.json["follows"]) == (5, None)


def test_a_spent_budget_is_incomplete_and_the_same_command_finishes_the_review(branch):
    stopped = review(branch, options=("--token-budget", "1"))
    assert (stopped.status, "Gate not passed: a did not file" in stopped.stderr) == (3, True)
    finished = review(branch, options=("--token-budget", "1000000"))
    assert (finished.status, finished.json["dive"]) == (0, stopped.json["dive"])
    assert branch.run("review", "--written-by", "antropic").status == 2


def test_a_new_problem_in_the_same_file_is_not_taken_for_an_old_one(branch):
    review(branch, problem("The refund total is rounded down on the invoice.", 4, "minor"))
    branch.commit({"pay.sh": CODE.replace("tax lost", "tax was lost")})
    again = problem("The refund total on the invoice is rounded down.", 3, "minor")
    other = problem("The refund total on the invoice is charged to the wrong card.", 2)
    assert titles(review(branch, other, again)) == {"still": [again["text"]], "new": [other["text"]]}


def test_a_branchs_name_means_its_newest_review_and_other_clashes_say_what_each_dive_is(branch):
    branch.git("checkout", "-qb", "fix/pay")
    review(branch, TWICE)
    branch.commit({"pay.sh": "echo once\n"})
    second = review(branch).json["dive"]
    branch.git("checkout", "-q", "pay")
    other = review(branch).json["dive"]
    assert [branch.run("show", name, "--json").json["dive"] for name in ("fix/pay", "pay")] == [second, other]
    clash = branch.run("show", "review")
    assert clash.status == 2 and f"{other}  Review of pay  Ship" in clash.stderr


def test_views_that_git_ignores_are_mended_without_a_word_about_committing(branch):
    review(branch, TWICE)
    behind = (branch.folder / "summary.json").read_bytes()
    branch.then("plan write")
    (branch.folder / "summary.json").write_bytes(behind)
    assert "Commit" not in branch.then("show").stderr
    assert (branch.folder / "summary.json").read_bytes() != behind


def test_one_seats_verdict_is_given_as_its_own(branch):
    branch.provider.script("a", files(packet("o2", TWICE)))
    assert "**Hold, says the only seat.** 1 blocker" in branch.run("review").stdout


def test_a_clean_ship_raises_no_doubt_asks_for_no_plan_and_needs_no_comparing(branch):
    branch.seat("ab")
    branch.commit({"macprobe.toml": (branch.root / "macprobe.toml").read_text()})
    branch.git("branch", "-f", "main")
    branch.commit({"pay.sh": CODE + "echo more\n"})
    branch.provider.script("b", files(packet("o1")))
    review(branch, TWICE, TAX)
    branch.commit({"pay.sh": "echo once\n"})
    branch.provider.script("a", files(packet("o1")))
    with patch.object(type(branch.backends.encoder), "encode", side_effect=AssertionError):
        shipped = branch.run("review")
    assert "**Ship. 2 of 2 agree.** No problem stands." in shipped.stdout
    said = shipped.stdout + shipped.stderr
    assert [words for words in ("no citation found", "Next steps", "too clean") if words in said] == []
