import json

import pytest
from click.testing import CliRunner

from benchmarks.regressions import main
from tests.support.provider import Say
from tests.support.shop import IN_SETTLE, claim, files, packet

FAULT = "Unpaid orders are marked as paid."
BLOCKER = "The nightly job settles every order."
CASE = '[[case]]\nname = "{}"\nclone = "shop"\nbase = "HEAD~"\nhead = "HEAD"\n'
CASES = CASE.format("faulty") + f'fault = "{FAULT}"\n' + CASE.format("clean")


def judge(received):
    if FAULT in received.text:
        return Say(json.dumps({"why": "So it says.", "found": BLOCKER in received.text}))
    return Say(json.dumps({"why": "So it reads.", "verdict": "false" if BLOCKER in received.text else "unsure"}))


@pytest.fixture
def run(shop, tmp_path):
    shop.commit({"jobs/settle.py": (shop.root / "jobs/settle.py").read_text() + "    cur.commit()\n"})
    shop.seat("abcd", top="panel = 2", trusted=False)

    def run(cases, *options):
        (tmp_path / "cases.toml").write_text(cases)
        usual = [tmp_path / "cases.toml", "--config", shop.root / "macprobe.toml", "--keep", tmp_path / "kept"]
        return CliRunner().invoke(main, list(map(str, [*usual, *options])), obj=shop.backends, catch_exceptions=False)

    return run


def test_panel_and_baseline_are_scored_and_a_failed_run_goes_on_unpaid(run, shop, provider, tmp_path):
    for seat in "ab":
        provider.script(seat, files(packet("o2", claim(BLOCKER, IN_SETTLE, severity="blocker", kind="problem"))))
    provider.script("c", Say(json.dumps({"findings": [{"text": "It commits twice.", "severity": "blocker"}]})))
    provider.script("d", Say("Hard to say."), judge)
    options = ["--baseline", "c", "--judge", "d", "--json", tmp_path / "out.json"]
    before = sorted(shop.root.rglob("*"))

    first = run(CASES, *options)
    assert (first.exit_code, "Not counted" in first.stdout) == (3, True)
    asked = len(provider.requests)
    second = run(CASES, *options)

    assert (second.exit_code, len(provider.requests)) == (0, asked + 1)
    totals = json.loads((tmp_path / "out.json").read_text())["totals"]
    both = {"faults": 1, "blockers": 2, "clean_blockers": 1, "reproduced": 0}
    assert totals["baseline"] == both | {"found": 0, "false_blockers": 0, "tokens": 240, "calls": 2}
    assert totals["panel"].items() >= (both | {"found": 1, "false_blockers": 1}).items()
    assert "total 1 of 1 0 of 2 1 of 1" in " ".join(second.stdout.split())
    assert {each.model for each in provider.requests if FAULT in each.text} == {"d"}
    for each in provider.requests_for("c"):
        assert ("+    cur.commit()" in each.text, "OrderRepo" in each.text, each.tools) == (True, False, [])
    assert sorted(shop.root.rglob("*")) == before
    assert "holds another change" in run(CASES.replace("HEAD~", "HEAD^"), "--only", "clean").stderr


@pytest.mark.sandboxed
def test_only_a_blocker_whose_check_showed_it_counts_as_reproduced(run, provider):
    checks = {BLOCKER: "cur.commit()", "Refunds are charged to the wrong card.": "refund"}
    claims = [
        claim(text, severity="blocker", kind="problem", check={"command": "cat jobs/settle.py", "shows": shows})
        for text, shows in checks.items()
    ]
    for seat in "ab":
        provider.script(seat, files(packet("o2", *claims)))
    assert "total ? of 1 1 of 2 -" in " ".join(run(CASES, "--only", "faulty").stdout.split())


@pytest.mark.parametrize(
    ("cases", "options", "words"),
    [
        (CASES.replace("fault =", "falt ="), [], "falt: unknown name"),
        (CASE.format("one") * 2, [], 'two cases are named "one"'),
        (CASES, ["--judge", "z"], 'no seat "z"'),
    ],
)
def test_bad_input_is_named_before_anything_is_sent(run, provider, cases, options, words):
    result = run(cases, *options)
    assert (result.exit_code, provider.requests) == (2, [])
    assert words in result.stderr
