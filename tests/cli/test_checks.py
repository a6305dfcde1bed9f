"""Code runs the checks that claims carry."""

import asyncio
import shutil

import pytest

from macprobe.engine import Project
from macprobe.method.checks import checking
from macprobe.method.tier2 import checks as bench
from tests.support.provider import Call
from tests.support.shop import BRIEF, IN_SETTLE, claim, files, packet

pytestmark = pytest.mark.sandboxed

CHANGE = BRIEF.replace("- path: app/orders/", "- diff: HEAD~1")


def problem(text, command, shows, severity="major"):
    return claim(text, IN_SETTLE, kind="problem", severity=severity, check={"command": command, "shows": shows})


NEW = problem("Refunds are paid twice.", "sh refund.sh", "paid twice", "blocker")
OLD = problem("The nightly job writes raw SQL.", "cat jobs/settle.py", "UPDATE orders", "blocker")
WRONG = problem("A table is dropped at midnight.", "cat jobs/settle.py", "DROP TABLE")


@pytest.fixture
def ran(monkeypatch):
    """The commands that reach the sandbox."""
    commands, real = [], bench.run_check

    async def noting(command, *arguments, **options):
        commands.append(command)
        return await real(command, *arguments, **options)

    monkeypatch.setattr(bench, "run_check", noting)
    return commands


def filed(shop, *claims, brief=CHANGE, top=""):
    shop.seat("a", top=top)
    shop.commit({"refund.sh": "echo paid twice\n"})
    shop.dive("--until", "freeze", brief=brief)
    return shop.file("x", packet("o1", *claims))


def mapped(shop):
    return shop.then("resume", "--seat", "x", "--until", "map")


def statuses(result):
    return [(each["check"]["status"], each["check"]["at_base"]) for each in result.json["claims"]]


def test_a_check_runs_on_the_change_and_its_base_and_every_view_says_how_it_came_out(shop, ran):
    assert statuses(filed(shop, WRONG, NEW, OLD)) == [
        ("not_reproduced", "not_reproduced"),
        ("reproduced", "not_reproduced"),
        ("reproduced", "reproduced"),
    ]
    dive = mapped(shop)
    assert sorted(ran) == ["cat jobs/settle.py"] * 2 + ["sh refund.sh"] * 2
    assert dive.json["answer"]["findings"].startswith(
        "2 blockers, both reproduced (1 new in this change, 1 already there). 1 other problem."
    )
    assert {dive.row(words)["bucket"] for words in ("paid twice", "raw SQL", "midnight")} == {"unknown"}
    name = shop.folder.name
    assert "reproduced, new" in shop.run("show", name).stdout
    assert "No such file" in shop.run("show", name, dive.row("paid twice")["id"]).stdout
    for kind in ("summary", "markdown", "html"):
        shop.run("export", kind, name, "--to", f"out.{kind}")
        text = (shop.root / f"out.{kind}").read_text()
        assert all(words in text for words in ("reproduced, new in this change", "already there", "not reproduced"))


def test_a_fix_is_accepted_once_the_text_is_gone_but_not_by_breaking_the_check(shop, provider):
    filed(shop, problem("Refunds are paid twice.", ". ./refund.sh", "paid twice"))
    row = mapped(shop).row("paid twice")["id"]
    shop.then("map rule", "decision", "--side", "o1", "--why", "Cheap.")
    provider.script("a", Call("submit_audit", {"borne_out": "true", "reasoning": "It pays once."}))
    shop.then("plan write")

    def done():
        return shop.then("plan done", f"w-{row}")

    assert "ends with exit 1" in done().stderr
    shop.commit({"refund.sh": "ehco paid once\n"})
    assert "false start" in done().stderr
    shop.commit({"refund.sh": "echo paid once\n"})
    assert done().status == 0


def test_a_seat_that_examines_the_row_is_shown_the_real_output(shop, provider):
    filed(shop, NEW)
    row = mapped(shop).row("paid twice")["id"]
    provider.script("a", Call("submit_verdict", {"outcome": "inconclusive", "reasoning": "Hard to say."}))
    with Project.open(shop.root, backends=shop.backends) as project:
        asyncio.run(project.dive(shop.folder.name).step.specialist([row]).run())
    assert "<printed>paid twice</printed><printed_at_base>sh: " in shop.sent
    assert "Nobody has tried" not in shop.sent


def test_the_base_withholds_and_redacts_as_the_head_does(shop):
    secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    plans = "".join(f"We will buy rival number {number}.\n" for number in range(20))
    shop.commit({"old-plans.md": plans, "deploy.sh": f"TOKEN={secret}\n", ".env": "MODE=classified\n"})
    shop.git("mv", "old-plans.md", "plans.md")
    shop.git("rm", "-q", "deploy.sh", ".env")
    peek = problem("It shows all.", "cat *.md *.sh .env", "Shop")
    check = filed(shop, peek, brief=CHANGE + "- withhold: plans.md\n").json["claims"][0]["check"]
    assert "TOKEN=[redacted" in check["base"]["output"]
    journal = (shop.folder / "journal.jsonl").read_text()
    assert not any(words in journal for words in (secret, "rival", "classified"))


def test_results_reach_a_clone_and_checks_that_came_with_it_wait_for_trust(shop, ran, tmp_path, monkeypatch):
    filed(shop, NEW)
    shop.seat("a", top="live_checks = false")
    assert "1 check not run: live_checks is off" in shop.file("y", packet("o1", OLD)).json["caveats"]
    shop.root = shutil.copytree(shop.root, tmp_path / "clone", ignore=shutil.ignore_patterns("raw"))
    monkeypatch.chdir(shop.root)
    shop.seat("a")
    ran.clear()
    waiting = mapped(shop)
    assert statuses(waiting) == [("reproduced", "not_reproduced"), ("not_run", "not_run")]
    assert not ran and "1 check not run: waiting for trust" in waiting.json["caveats"]
    assert "cat jobs/settle.py" in shop.run("trust", shop.folder / "brief.md").stdout
    assert statuses(mapped(shop))[1] == ("reproduced", "reproduced")
    assert set(ran) == {"cat jobs/settle.py"}


def test_without_a_sandbox_the_headline_says_that_nothing_was_run(shop, ran, monkeypatch):
    monkeypatch.setattr(checking, "sandbox_problem", lambda: "There is no sandbox.")
    assert "nothing was run: no sandbox" in filed(shop, NEW).json["caveats"]
    assert not ran


def test_the_gravest_run_first_and_the_limits_leave_out_the_least(shop, ran, monkeypatch):
    monkeypatch.setattr(checking, "AT_ONCE", 1)
    monkeypatch.setattr(checking, "PER_PACKET", 2)
    monkeypatch.setattr(checking, "WAIT_SECONDS", -1)
    claims = [problem(f"It is {weight}.", f"ls {weight}", "x", weight) for weight in ("minor", "major", "blocker")]
    assert "nothing was run: out of time" in filed(shop, *claims, brief=BRIEF).json["caveats"]
    monkeypatch.setattr(checking, "WAIT_SECONDS", 300)
    assert "gravest" in mapped(shop).json["claims"][0]["check"]["why"]
    assert ran == ["ls blocker", "ls major"]


async def test_checks_run_while_a_slower_seat_is_still_at_work(shop, provider, monkeypatch):
    from macprobe.method.tier1 import review

    shop.seat("ab")
    provider.script("a", files(packet("o1", OLD)))
    await shop.dive_aside("--until", "freeze")
    dive, sit = Project.open(shop.root, backends=shop.backends).dive(shop.folder.name), review._sit

    async def slowly(run, name, adapt):
        while name == "b" and not dive.state.checks:
            await asyncio.sleep(0.05)
        await sit(run, name, adapt)

    monkeypatch.setattr(review, "_sit", slowly)
    await asyncio.wait_for(dive.step.tier1().run(), 120)
    assert [outcome.label for outcome in dive.state.checks.values()] == ["reproduced"]
    assert "raw SQL" not in provider.requests_for("b")[-1].text
