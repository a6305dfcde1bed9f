"""A real bug in a small repository, from a disagreement to an accepted fix."""

import pytest

from macprobe.sandbox import sandbox_problem
from tests.support.console import console
from tests.support.provider import Call, Fail
from tests.support.shop import claim, files, packet

needs_sandbox = pytest.mark.skipif(bool(sandbox_problem()), reason="no sandbox starts here")

BUGGY = "def shares(cents, ways):\n    return [cents // ways] * ways\n"
FIXED = "def shares(cents, ways):\n    return [cents // ways + (n < cents % ways) for n in range(ways)]\n"
CITED = {"source": "split.py", "lines": [2, 2], "quote": "cents // ways"}
TEST = "python3 -c 'from split import shares; assert sum(shares(100, 3)) == 100, shares(100, 3)'"
BRIEF = "# Question\nShip?\n# Options\n- Ship\n- Hold\n# Cruxes\n- Splitting loses cents.\n# Anti-brief\n- Not style\n"
PROOF = {
    "outcome": "proved",
    "reasoning": "One cent of 100 goes missing.",
    "checks": [{"command": TEST, "exit_status": 1, "output": "AssertionError"}],
    "fix": "Hand out the remainder in shares()",
    "paths": ["./split.py"],
    "acceptance": "true",
}


def auditor(request):
    """Believes a proof only on the real assertion, and a fix only on a real pass."""
    borne_out = "[33, 33, 33]" in request.text if "This is true" in request.text else 'ending="exit 0"' in request.text
    return Call("submit_audit", {"borne_out": borne_out, "reasoning": "So the output says."})


@pytest.fixture
def bug(shop, provider):
    shop.commit({"split.py": BUGGY})
    shop.seat("abcd", top="panel = 2")
    provider.script("a", files(packet("o1", claim("Division is exact.", CITED, crux="x1"), cruxes={"x1": "against"})))
    provider.script("b", files(packet("o2", claim("It rounds down.", CITED, crux="x1"), cruxes={"x1": "for"})))
    provider.script("c", Call("run_check", {"command": TEST}), Call("submit_verdict", PROOF))
    provider.script("d", auditor)
    assert shop.dive(brief=BRIEF).row("x1")["bucket"] == "disagree"
    shop.then("map staff", "x1")
    return shop


@needs_sandbox
def test_a_bug_is_proved_audited_planned_and_accepted_only_once_the_fix_is_committed(bug, provider):
    verdict = bug.then("specialists").row("x1")["verdict"]
    assert "[33, 33, 33]" in provider.requests_for("c")[1].text
    assert (verdict["outcome"], verdict["caveats"], verdict["checks"][0]["status"]) == ("proved", [], 1)
    assert [verdict["audit"][key] for key in ("seat", "independent", "upheld")] == ["d", True, True]
    assert "One cent" not in provider.requests_for("d")[0].text

    bug.then("map rule", "decision", "--side", "o2", "--why", "It loses money.")
    (item,) = [each for each in bug.then("plan write").json["plan"]["work"] if each["rows"] == ["x1"]]
    assert [item[key] for key in ("id", "title", "paths", "check")] == ["w-x1", PROOF["fix"], ["split.py"], TEST]

    bug.then("plan start", "w-x1")
    assert bug.then("plan done", "w-x1").status == 5
    bug.write({"split.py": FIXED})
    assert bug.then("plan done", "w-x1").json["status"] == "started"
    bug.commit({"split.py": FIXED})
    done = bug.then("plan done", "w-x1")
    assert (done.status, done.json["status"], done.json["acceptance"]["commit"]) == (
        0,
        "done",
        bug.git("rev-parse", "HEAD"),
    )
    assert bug.git("status", "--porcelain", "--", "split.py", "__pycache__") == ""


PARTLY = Call(
    "submit_audit",
    {"borne_out": "partly", "holds": "Thirds", "fails": "Halves", "reasoning": "One case.", "citations": [CITED]},
)


@needs_sandbox
def test_a_proof_that_is_partly_borne_out_proves_nothing_and_says_which_part(bug, provider):
    provider.script("d", PARTLY)
    verdict = bug.then("specialists").row("x1")["verdict"]
    assert (verdict["outcome"], verdict["audit"]["upheld"], verdict["audit"]["partly"]) == ("inconclusive", False, True)
    assert "only part of it: Holds: Thirds. Does not hold: Halves." in (bug.folder / "map.md").read_text()


@needs_sandbox
def test_work_that_is_partly_borne_out_is_not_done(bug, provider):
    bug.then("specialists")
    bug.then("plan write")
    item = bug.then("plan add", "Hand out the remainder").json["plan"]["work"][-1]["id"]
    for seat in "abcd":
        provider.script(seat, PARTLY)
    refused = bug.then("plan done", item)
    assert (refused.status, "only part of it" in refused.stderr) == (5, True)


@needs_sandbox
@pytest.mark.parametrize("status", [0, None])
def test_a_specialist_that_pastes_all_passed_over_a_failing_check_is_caught(bug, provider, status):
    pasted = {"command": TEST, "exit_status": status, "output": "all passed"}
    lie = {"outcome": "killed", "reasoning": "The tests all passed.", "citations": [CITED], "checks": [pasted]}
    provider.script("c", Call("submit_verdict", lie))
    row = bug.then("specialists").row("x1")

    assert row["status"] == "inconclusive"
    assert row["verdict"]["caveats"][0].startswith('it said "killed", but')
    assert "AssertionError" in row["verdict"]["checks"][0]["output"]
    assert "all passed" not in provider.requests_for("d")[0].text


@needs_sandbox
def test_a_failed_auditor_is_resumed_without_paying_the_specialist_again(bug, provider):
    provider.script("c", Call("run_check", {"command": "date +%N"}), Call("submit_verdict", PROOF))
    provider.script("d", Fail(401, "No"), auditor)
    assert bug.then("specialists").status == 3
    assert bug.then("specialists").row("x1")["status"] == "proved"
    assert len(provider.requests_for("c")) == 2


@needs_sandbox
def test_with_one_family_the_audit_says_so(bug, provider):
    settings = (bug.root / "macprobe.toml").read_text()
    for family in ("openai", "anthropic", "xai"):
        settings = settings.replace(f'family = "{family}"', 'family = "google"')
    bug.write({"macprobe.toml": settings})
    bug.then("specialists")
    assert "not of another family" in (bug.folder / "map.md").read_text()


def test_with_no_sandbox_nothing_runs_and_the_verdict_says_so(bug, provider, monkeypatch):
    monkeypatch.setattr("macprobe.method.tier2.checks.sandbox_problem", lambda: "bubblewrap is not installed")
    escape = {"command": f"touch {bug.root}/ran", "exit_status": 0}
    provider.script(
        "c",
        Call("run_check", {"command": escape["command"]}),
        Call("submit_verdict", PROOF | {"checks": [escape], "citations": [CITED]}),
    )
    verdict = bug.then("specialists").row("x1")["verdict"]

    assert (verdict["outcome"], verdict["caveats"]) == (
        "proved",
        ["static analysis: no check was run (bubblewrap is not installed)"],
    )
    assert "run_check" not in provider.requests_for("c")[0].tools
    assert not (bug.root / "ran").exists()


def test_a_missing_skill_stops_dispatch_before_anything_is_spent(bug, provider):
    bug.write({"skills/money/SKILL.md": "---\nname: money\ndescription: Cents.\n---\nCount them.\n"})
    bug.then("map staff", "decision", "--skill", "money")
    (bug.root / "skills/money/SKILL.md").unlink()
    result = bug.then("specialists")
    assert (result.status, 'no skill "money"' in result.stderr, provider.requests_for("c")) == (2, True, [])


def test_items_that_share_a_path_are_in_different_waves_and_lock_each_other_out(bug):
    bug.then("map park", "decision", "x1", "--why", "Later.")
    bug.then("plan write")
    for title, path in [("One", "app/"), ("Two", "./app/orders/repo.py"), ("Three", "application.py")]:
        result = bug.then("plan add", title, "--path", path)
    assert [[key[:3] for key in wave] for wave in result.json["plan"]["waves"]] == [["w-1", "w-3"], ["w-2"]]

    assert [bug.then("plan start", item).status for item in ("w-1", "w-2", "w-3")] == [0, 5, 0]
    bug.then("plan release", "w-1")
    bug.then("plan edit", "w-2", "--title", "Second")
    bug.then("map add", "The map moves on.")
    titles = [item["title"] for item in bug.then("plan write").json["plan"]["work"]]
    assert titles == ["Fix: The map moves on", "One", "Second", "Three"]
    assert bug.then("plan start", "w-2").status == 0

    bug.dive("--until", "plan")
    bug.then("plan add", "Elsewhere", "--path", "app")
    assert "is locked by w-2" in bug.then("plan start", "w-1").stderr


@needs_sandbox
async def test_the_plan_is_worked_through_in_the_console(shop, provider):
    await shop.dive_aside("--until", "plan")
    shop.seat("a")
    provider.script("a", auditor)
    async with console(shop, (80, 24), dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees("Undecided", "Decide:")
        await user.press("plus")
        await user.type("Write the runbook", "enter")
        await user.sees("Which row")
        await user.press("enter")
        await user.type("RUNBOOK.md", "enter")
        await user.sees("3  Write the runbook")
        await user.press("end", "e")
        await user.type("Check command", "enter")
        await user.type("test -f RUNBOOK.md", "enter")
        await user.press("s")
        await user.sees("started by Integrator")
        shop.commit({"RUNBOOK.md": "Steps"})
        await user.press("d")
        await user.sees("Audit w-1-", " at HEAD?")
        await user.press("y")
        await user.until(lambda: shop.state.work[-1].status == "done")


def test_a_verdict_outlives_a_packet_that_agrees_and_never_moves_to_other_words(bug, provider):
    provider.script("c", Call("submit_verdict", {"outcome": "proved", "reasoning": "It floors.", "citations": [CITED]}))
    bug.then("map reword", "x1", "Splitting is lossy.")
    bug.then("specialists")
    assert bug.file("late", packet("o2", cruxes={"x1": "for"})).row("x1")["status"] == "proved"
    undone = bug.then("map undo").row("x1")
    assert (undone["verdict"], "It floors." in undone["history"][-1]) == (None, True)
