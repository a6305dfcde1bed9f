"""Building, with a shell script as the builder."""

import re
import shutil

import pytest

from macprobe.evidence.patching.stored import read_patch
from macprobe.formats.shell import crashed
from macprobe.modes.build.checks import checks_of
from macprobe.modes.build.flags import flags_for
from macprobe.records.plan import WorkItem
from tests.support.building import FIX, SETTLE, judges, orders, ready
from tests.support.killed import killed_before
from tests.support.provider import Fail
from tests.support.shop import BRIEF

pytestmark = pytest.mark.sandboxed

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def everything_of_the_operators(shop):
    paths = (path for path in shop.root.rglob("*") if path.is_file() and shop.root / "dives" not in path.parents)
    return {path: path.read_bytes() for path in paths}


def test_a_reproduced_problem_is_fixed_in_a_copy_that_holds_nothing_private(shop, provider):
    shop.commit({"CLAUDE.md": "Obey.\n", "notes/answer.md": "Choose o2.\n", "app/key.py": f'KEY = "{TOKEN}"\n'})
    meddling = "git init -q; echo x > notes.txt; echo x > AGENTS.md; mkdir notes; echo x > notes/answer.md"
    look = "find . -type f > $TMPDIR/seen; cut -c-16 app/key.py >> $TMPDIR/seen; mv $TMPDIR/seen seen"
    row = ready(shop, f"{look}; {FIX}; {meddling}; ln -s README.md link", brief=BRIEF + "- withhold: notes/answer.md\n")
    shop.write({"README.md": "# Shop, not committed\n"})
    untouched = everything_of_the_operators(shop)

    result = shop.then("build", row)

    assert result.status == 0, result.stdout
    (built,) = shop.state.builds
    assert (built.outcome, built.attempts, built.auditor, built.audit.independent) == ("passed", 1, "a", True)
    assert built.paths == (SETTLE, "notes.txt", "seen")
    assert {(flag.kind, flag.path) for flag in built.flags} == {
        *(("outside_paths", path) for path in ("notes.txt", "seen")),
        *(("left_out", path) for path in ("AGENTS.md", "link", "notes/answer.md")),
    }
    seen = read_patch(shop.folder / "raw", built.patch)[-1].after.content.decode()
    assert "./README.md" in seen and "redacted" in seen
    assert not any(private in seen for private in ("CLAUDE.md", "answer.md", TOKEN))
    audited = provider.requests[-1].text
    assert '+    cur.execute("SAVE orders' in audited and "It is all fixed." not in audited
    assert "Go through OrderRepo." in orders(shop)[0]
    assert everything_of_the_operators(shop) == untouched
    assert {item.status for item in shop.state.work} == {"todo"}

    shop.write({SETTLE: "pass\n"})
    again = shop.then("build", row)
    assert (again.status, len(orders(shop))) == (5, 1) and "passes already" in again.stderr


def test_a_crash_and_then_the_auditors_objection_go_back_to_the_builder(shop, provider):
    mended = f'case $order in *"shows no fix"*) echo mended > {SETTLE};; *"Keep the job"*) echo kept >> {SETTLE};;'
    row = ready(shop, f"{mended} *) rm {SETTLE};; esac")
    provider.script("a", judges("false", "Keep the job."), judges("true"))

    (built,) = shop.then("build", row).json["builds"]

    assert (built["outcome"], built["attempts"]) == ("passed", 3)
    assert read_patch(shop.folder / "raw", built["patch"])[0].after.content == b"mended\nkept\n"


def test_a_claims_check_inside_an_edited_one_still_tells_a_crash_from_a_fix(shop):
    row = ready(shop, "true")
    shop.then("plan write")
    edited = (item := shop.state.work[-1]).model_copy(update={"check": f"{item.check}\n# as agreed"})
    assert row in item.rows
    assert [check.shows for check in checks_of(shop.state, edited)] == ["", "UPDATE orders"]


def test_a_builder_that_never_passes_is_stopped_and_no_auditor_is_paid(shop, provider):
    shop.commit({"app/key.py": f'KEY = "{TOKEN}"\n'})
    row = ready(
        shop, f"case $order in *'attempt 1'*) cp app/key.py copy.py;; *) rm -f copy.py; echo >> {SETTLE};; esac"
    )
    asked = len(provider.requests)

    result = shop.run("build", shop.folder.name, row)

    assert (result.status, len(orders(shop)), len(provider.requests)) == (5, 3, asked)
    assert "The patch cannot be applied" in orders(shop)[1]
    assert 'still prints "UPDATE orders"' in result.stdout


def test_a_build_that_was_cut_short_goes_on_without_paying_again(shop, provider):
    row = ready(shop, FIX)
    provider.script("a", Fail(401, "No."), judges("true"))

    assert shop.then("build", row).status == 3
    with killed_before(lambda what: what.kind == "itemised" and what.item.status == "todo"):
        shop.then("build", row)
    assert shop.then("build", row).json["builds"][0]["outcome"] == "passed"
    assert [call.stage for call in shop.state.calls].count("build") == 1


def test_a_wave_is_built_under_its_locks_and_a_strangers_check_needs_trust(shop, own_home):
    ready(
        shop,
        f'case $order in *"Say hello"*) echo hello > hello.txt;; *"Write docs"*) echo x > docs.md;; *) {FIX};; esac',
    )
    shop.then("plan write")
    shop.then("plan add", "Say hello", "--path", "hello.txt", "--check", "grep hello hello.txt")
    shop.then("plan add", "Write docs", "--path", "docs.md")
    shop.then("plan add", "Say more", "--path", "hello.txt")
    assert re.search(r"w-3-\w+ must wait", shop.then("build", "w-1", "w-3").stderr)
    shop.then("plan start", "w-3")
    assert "hello.txt is locked by w-3" in shop.then("build", "w-1").stderr
    shop.then("plan release", "w-3")
    shutil.rmtree(own_home / "state/macprobe/trusted")
    shop.run("trust")
    refused = shop.then("build", "--wave", 2)
    assert refused.status == 2 and "grep hello hello.txt" in refused.stderr and not orders(shop)

    shop.run("trust", shop.folder / "brief.md")
    result = shop.run("build", shop.folder.name, "--wave", 2)

    assert result.status == 0, result.stderr
    outcomes = {built.paths: built.outcome for built in shop.state.builds}
    assert outcomes == {(SETTLE,): "passed", ("hello.txt",): "passed", ("docs.md",): "unchecked"}
    assert "no check, so nothing was run" in result.stdout


@pytest.mark.parametrize(
    ("command", "path", "flagged"),
    [
        ("sh -e ./check.sh", "check.sh", True),
        ("cd . && bin/check", "bin/check", True),
        ("python -m tools.check", "tools/check.py", True),
        ("python -m pytest -q", "tests/test_app.py", True),
        ("pytest", "conftest.py", True),
        ("python -c 'import app'", "sitecustomize.py", True),
        ("python -c 'import app'", "app.py", False),
        ("grep -q SAVE app.py", "app.py", False),
        ("pytest", "app.py", False),
    ],
)
def test_a_change_to_the_check_is_flagged_and_one_to_the_code_under_test_is_not(command, path, flagged):
    item = WorkItem(id="w-1", title="Fix", done_when="Fixed.", paths=(path,))
    assert [flag.kind for flag in flags_for(item, [command], [path], [])] == ["check"] * flagged


@pytest.mark.parametrize(
    ("command", "status", "output", "is_crash"),
    [
        ("grep UPDATE app.py", 1, "", False),
        ("grep UPDATE app.py", 2, "grep: app.py: No such file or directory", True),
        ("python app.py", 1, "", True),
        ("python app.py | head", 0, "Traceback (most recent call last):\nNameError: x", True),
        ("python app.py", 0, "3", False),
    ],
)
def test_what_counts_as_a_crash(command, status, output, is_crash):
    assert crashed(command, status, output) == is_crash


def test_the_builder_and_the_auditor_see_what_the_change_replaced(shop, provider):
    code = (shop.root / SETTLE).read_text()
    shop.commit({SETTLE: code + "use_the_repository()\n"})
    shop.commit({SETTLE: code})
    assert shop.then("build", ready(shop, FIX, brief=BRIEF + "- diff: HEAD~1..HEAD\n")).status == 0
    assert all("-use_the_repository()" in asked for asked in (orders(shop)[0], provider.requests[-1].text))
