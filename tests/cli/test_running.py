"""Seats run commands, each in a copy of its own, and see a diff's base."""

import pytest

from tests.support.processes import eventually
from tests.support.provider import Call, Fail
from tests.support.shop import BRIEF, FILES, files, packet


def runs(command, **more):
    return Call("run_check", {"command": command, **more})


def results(provider, seat):
    messages = provider.requests_for(seat)[-1].body["messages"]
    return [message["content"].strip() for message in messages if message["role"] == "tool"]


@pytest.fixture
def copies(monkeypatch):
    from macprobe.method.tier2 import checks

    made, export = [], checks.export_runnable

    def noting(evidence, tree, only):
        made.append(tree)
        export(evidence, tree, only)

    monkeypatch.setattr(checks, "export_runnable", noting)
    return made


@pytest.mark.sandboxed
def test_a_seat_keeps_its_own_files_and_no_other_seat_sees_them(shop, provider, copies):
    look = runs("cat note /tmp/note /tmp/*/tree/note 2>/dev/null")
    provider.script("a", runs("echo from-a | tee note /tmp/note"), look, files(packet()))

    def after_a(request):
        eventually(lambda: len(provider.requests_for("a")) > 1)
        return look

    provider.script("b", after_a, files(packet()))
    assert shop.dive().status == 0
    assert (results(provider, "a")[1], results(provider, "b")) == ("exit 1\nfrom-a", ["exit 1"])
    assert len(copies) in (1, 2)  # the third seat ran nothing, and the first may have handed its copy back
    assert not any(path.exists() for path in (*copies, shop.root / "note"))


@pytest.mark.sandboxed
def test_a_resumed_seat_sees_what_it_saw_and_still_has_its_files(shop, provider):
    first = runs("echo kept > note; date +%N$$")
    provider.script("a", first, Fail(401, "Incorrect API key"))
    shop.dive("--seat", "a")
    saw, asked = results(provider, "a"), len(provider.requests_for("a"))
    provider.script("a", runs("cat note"), files(packet()))
    assert shop.then("resume", "--seat", "a").status == 0
    assert results(provider, "a") == [*saw, "exit 0\nkept"]
    assert len(provider.requests_for("a")) == asked + 2


@pytest.mark.sandboxed
def test_output_is_redacted_and_commands_and_time_run_out(shop, provider, monkeypatch):
    monkeypatch.setattr("macprobe.method.shell.MAX_COMMANDS", 2)
    monkeypatch.setattr("macprobe.method.shell.MAX_SECONDS", 1)
    provider.script("a", runs("sleep 60"), runs("true"), files(packet()))
    shop.dive("--seat", "a")
    stopped, refused = results(provider, "a")
    assert (stopped, "used up" in refused) == ("stopped: it ran for more than 1 s", True)

    monkeypatch.setattr("macprobe.method.shell.MAX_SECONDS", 100)
    leak = runs("printf 'postgres://app:%s%s@db/orders' Zq8vT2 mXw9Lk4")
    provider.script("a", leak, runs("true"), runs("true"), files(packet()))
    shop.dive("--seat", "a")
    printed, allowed, refused = results(provider, "a")
    assert ("app:[redacted" in printed, allowed, "used up" in refused) == (True, "exit 0", True)


@pytest.mark.sandboxed
def test_on_a_diff_a_seat_reads_searches_and_runs_the_base(shop, provider):
    shop.commit({"jobs/settle.py": FILES["jobs/settle.py"].replace("nightly", "hourly")})
    grep = "grep -o 'Runs.*' jobs/settle.py"
    lookups = Call("read_base", {"source": "jobs/settle.py"}), Call("search_base", {"text": "hourly"})
    provider.script("a", *lookups, runs(grep, at_base=True), runs(grep), files(packet()))
    assert shop.dive("--seat", "a", brief=f"{BRIEF}- diff: HEAD~1..HEAD\n").status == 0
    read, *rest = results(provider, "a")
    assert "Runs nightly" in read
    assert rest == ["No match.", "exit 0\nRuns nightly.", "exit 0\nRuns hourly."]


@pytest.mark.parametrize("top", ["live_checks = false", ""])
def test_where_nothing_can_run_seats_hear_nothing_of_it(shop, provider, monkeypatch, top):
    if not top:
        monkeypatch.setattr("macprobe.method.tier2.checks.sandbox_problem", lambda: "There is no sandbox.")
    shop.seat("a", top=top)
    assert shop.dive().status == 0
    sent = str(provider.requests_for("a")[0].body)
    assert not [words for words in ("run_check", "FRESH", "read_base") if words in sent]


UNITTEST = "import unittest, {}\nclass T(unittest.TestCase):\n    def test(self): self.fail()\n"


@pytest.mark.sandboxed
@pytest.mark.parametrize(
    ("imported", "status", "words"),
    [("jobs.settle", "ok", "unittest loads its tests"), ("absent_lib", "note", "No module named 'absent_lib'")],
)
async def test_the_doctor_says_whether_the_tests_can_start_without_running_them(shop, imported, status, words):
    from macprobe.engine.doctor import examine

    shop.write({"macprobe.toml": ""})
    shop.commit({"setup.py": "", "tests/test_jobs.py": UNITTEST.format(imported)})
    (tests,) = [each for each in await examine(shop.workspace, shop.backends) if each.part == "tests"]
    assert (tests.status, words in tests.finding) == (status, True), tests.finding
