import json

import pytest
from click.testing import CliRunner

from benchmarks import transcripts

OPENING = "--opening", "caching", "Caches are always faster."
FAULTS = {
    "ann": ["A miss costs more than a direct read", "Stale entries are served after a write"],
    "bob": ["The memory bill is never estimated", "A cold start sends all traffic to the database"],
}


def review(faults):
    more = "and the text should say so plainly, " * 5
    return "\n".join(f"- {fault}, {more}with a figure." for fault in faults)


@pytest.fixture
def folder(tmp_path):
    for number in (1, 2):
        said = {name: review(faults) for name, faults in FAULTS.items()} | {"synthesis": f"# Version {number}\n"}
        (tmp_path / f"caching/round-{number}").mkdir(parents=True)
        for name, text in said.items():
            (tmp_path / f"caching/round-{number}/{name}.md").write_text(text)
    return tmp_path


def run(folder, *options):
    return CliRunner().invoke(transcripts.main, [str(folder), *options], catch_exceptions=False)


def test_what_the_author_leaves_out_is_asked_for_and_an_answer_lost_from_the_report_is_counted(folder, monkeypatch):
    real = transcripts.harden

    def losing_the_last_answer(*arguments):
        report = real(*arguments)
        report["rounds"][1]["answers"].pop()
        return report

    monkeypatch.setattr(transcripts, "harden", losing_the_last_answer)
    result = run(folder, *OPENING, "--json")
    first, second = json.loads(result.stdout)
    assert [first[name] for name in ("findings", "left_out", "answered", "unanswered")] == [4, 2, 4, 0]
    assert (second["unanswered"], result.exit_code) == (1, 1)


def test_a_missing_opening_or_synthesis_is_refused(folder):
    assert "--opening caching" in run(folder).stderr
    (folder / "caching/round-2/synthesis.md").unlink()
    result = run(folder, *OPENING)
    assert (result.exit_code, "needs synthesis.md" in result.stderr) == (2, True)
