"""Telling a reproduction from what only looks like one. The commands are really run, by the system's shell."""

import subprocess
import sys

import pytest

from macprobe.formats.shell import passing_without
from macprobe.method.checks.reproducing import KEPT_CHARS, judge, refusal
from macprobe.records.map.appendix import CheckRun
from macprobe.records.packet import ClaimCheck

PYTHON = f"{sys.executable} -S"


@pytest.fixture
def sh(tmp_path):
    def ran(command):
        done = subprocess.run(
            ["/bin/sh", "-c", command], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        return CheckRun(command=command, status=done.returncode, output=done.stdout)

    return ran


def script(*lines):
    return "\n".join(["cat > t.py <<'E'", *lines, "E", f"{PYTHON} t.py"])


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ('echo "it leaks"', "not_run"),
        ("false; echo it leaks", "not_run"),
        ("false\nprintf 'it leaks\\n'", "not_run"),
        ("python3 -c \"print('it leaks')\"", "not_run"),
        ('true && echo "it leaks"', "reproduced"),
        ('false && echo "it leaks"', "not_reproduced"),
        ("if true; then\n echo it leaks\nfi", "reproduced"),
        ("echo it leaks | grep -v leaks", "not_reproduced"),
        ("set -x; test a = 'it leaks'", "not_reproduced"),
        (script("print('it leaks' if 1 / 0 else 'fine')"), "not_reproduced"),
        (script("print('it leaks' if 1 else 'fine')"), "reproduced"),
        (script("assert 0, 'it leaks'"), "reproduced"),
        (script("assert 1 / 0, 'it leaks'"), "not_reproduced"),
        (script("import no_such_module"), "not_run"),
        ("no-such-program | cat", "not_run"),
        ("'it leaks'", "not_run"),
        ("true && (", "not_run"),
    ],
)
def test_only_what_the_evidence_made_it_print_counts(sh, command, status):
    check = ClaimCheck(command=command, shows="it leaks")
    assert (refusal(check) or judge(check, sh(command))).status == status


def test_what_the_base_lacks_is_not_reproduced_there_but_a_timeout_is_no_answer(sh):
    check = ClaimCheck(command=script("import new_module"), shows="it leaks")
    assert judge(check, sh(check.command), at_base=True).status == "not_reproduced"
    stopped = CheckRun(command=check.command, status=None, output="it leaks", problem="stopped: too long")
    assert {judge(check, stopped, at_base=at_base).account for at_base in (True, False)} == {
        "not run: stopped: too long"
    }


def test_a_long_output_is_cut_around_the_text(sh):
    check = ClaimCheck(command="seq 5000", shows="2500")
    output = judge(check, sh(check.command)).output
    assert "2499\n2500\n2501" in output and len(output) <= KEPT_CHARS + 2
    without_its_middle = CheckRun(command=check.command, status=0, output="1\n5000", cut=True)
    assert judge(check, without_its_middle).status == "not_run"


@pytest.mark.parametrize("text", ["it's [a] *leak* $(id)", "two\nlines"])
def test_an_acceptance_command_passes_only_once_the_text_is_gone(sh, tmp_path, text):
    command = passing_without("cat >&2 - out <<'E'\nfirst )\nE\nexit 3 # it fails either way", text)
    (tmp_path / "out").write_text(f"before {text} after")
    assert sh(command).status == 1
    (tmp_path / "out").write_text("two a leak")
    assert (sh(command).status, sh(command).output) == (0, "first )\ntwo a leak\n")
