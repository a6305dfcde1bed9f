"""A dive through git's merges and rebases. `--seeds 200` runs the long form."""

import json
import random
from pathlib import Path

import pytest

from macprobe.engine.verify import verify
from macprobe.formats.brief import parse_draft
from macprobe.records.hardening import Change, Charter, Closed, Decided, Revision
from macprobe.records.journal import Opened
from macprobe.records.seat import Panelist
from macprobe.records.settings import Budget
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep
from macprobe.views.json import report
from tests.support.clones import Clone, Worker

FORMAT_1 = Path(__file__).parents[1] / "fixtures/format-1"
BRIEF = "# Refunds\n\n## Question\n\nShould refunds be retried?\n"


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("seeds")))


@pytest.fixture(autouse=True)
def no_earlier_notes():
    upkeep.catch_up()
    upkeep.notes()


def upgraded(root):
    ann = Clone.first(root / "Ann", "Ann", FORMAT_1 / "dive")
    ann.open().map.add("The cutover needs a rehearsal.")
    ann.commit()
    for old in ann.folder.glob("edited/*"):
        old.unlink()
    ann.commit()
    ann.project.view_notes()
    return ann


def set_aside(clone):
    return [path.read_text() for path in clone.folder.glob("**/edited/*")]


def test_random_work_in_three_clones_comes_to_one_dive(tmp_path, seed):
    chance = random.Random(seed)
    ann = upgraded(tmp_path) if seed % 2 else Clone.first(tmp_path / "Ann", "Ann", FORMAT_1 / "dive")
    team, worker = [ann, ann.clone("Ben", skew=-900), ann.clone("Integrator", skew=900)], Worker(chance)
    for clone in team:
        worker.work(clone, chance.randint(1, 5))
    for _ in range(5):
        clone, other = chance.sample(team, 2)
        clone.pull(other, chance.choice(["--rebase", "--no-rebase"]))
        if chance.random() < 0.7:  # or the mixed views are passed on
            worker.work(clone, chance.randint(0, 5))
    chance.shuffle(team)
    for other in team[1:]:
        team[0].pull(other)
    for clone in team[1:]:
        clone.pull(team[0], chance.choice(["--rebase", "--no-rebase"]))

    for clone in team:
        clone.read()
        assert verify(clone.project.workspace, "dive").problems == []
        assert json.dumps(report(clone.open().state)) == json.dumps(report(team[0].open().state))
        assert clone.files() == team[0].files()
    last = team[-1]
    last.commit()
    assert (last.read(), last.git("status", "--porcelain")) == ([], "")
    check_that_nothing_is_lost(last, worker)
    # A copy with no checksum is of a format 1 view.
    assert all("NOTE" in text or "macprobe-checksum" not in text for text in set_aside(last))

    journal = last.folder / "journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    place = chance.randrange(len(lines))
    lines[place] = lines[place].replace('"by": "', '"by": "Not ', 1)
    journal.write_text("".join(lines))
    assert verify(last.project.workspace, "dive").problems


def check_that_nothing_is_lost(clone, worker):
    dive = clone.open()
    state, rows = dive.state, dive.state.map.rows.values()
    assert worker.entries == {each.id for each in dive.stored._journal.entries}
    claims = {key: each.text for key, each in state.statements.items() if each.text in worker.claims}
    assert sorted(claims.values()) == sorted(worker.claims)
    assert claims.keys() <= {position.statement for row in rows for position in row.positions}
    assert {each.said.text for said in state.team.comments.values() for each in said} == worker.comments
    for ids in ([row.id for row in rows], [item.id for item in state.work]):
        assert len(ids) == len(set(ids))
    written = b"".join(clone.files().values()).decode()
    assert [note for note in worker.typed if note not in written] == []


@pytest.mark.parametrize("both_worked", [False, True])
def test_a_pull_is_told_once_if_it_left_the_views_behind(tmp_path, both_worked):
    ann = upgraded(tmp_path)
    ben = ann.clone("Ben")
    for clone in (ann, ben)[: 1 + both_worked]:
        clone.open().map.add(f"{clone.name} has a doubt.")
        clone.commit()
    ben.pull(ann)
    ben.project.workspace.summaries()
    assert ben.git("status", "--porcelain") == ""
    assert ["were behind" in note for note in ben.read()] == [True] * both_worked
    assert (ben.read(), set_aside(ben), bool(ben.git("status", "--porcelain"))) == ([], [], both_worked)
    assert "Ann has a doubt" in (ben.folder / "map.md").read_text()


def test_reading_a_format_1_dive_changes_nothing(tmp_path):
    ann = Clone.first(tmp_path / "Ann", "Ann", FORMAT_1 / "dive")
    ann.project.workspace.summaries()
    assert (ann.read(), ann.git("status", "--porcelain")) == ([], "")


@pytest.mark.parametrize("typed", ["", "NOTE Ask billing.\n"])
def test_two_revisions_of_a_document_merge_and_only_typing_is_set_aside(tmp_path, typed):
    seat, opened = Panelist(name="a", family="a"), Opened(brief=parse_draft(BRIEF, "brief.md"), budget=Budget())
    charter = Charter(text="Retry twice.\n", file=None, author=seat, reviewers=(seat,), judge=None, rounds=3)
    DiveFolder.lay_out(tmp_path / "new", opened, BRIEF, "Ann", charter)
    upkeep.catch_up()
    ann = Clone.first(tmp_path / "Ann", "Ann", tmp_path / "new")
    ben = ann.clone("Ben")
    for clone, word in ((ann, "Attempt"), (ben, "Send")):
        whole = DiveFolder(clone.folder, clone.name)
        DiveFolder.lay_out(whole.round_folder(1), opened.model_copy(update={"round": 1}), BRIEF, clone.name)
        whole.record(Revision(round=1, changes=(Change(start=0, end=5, new=word, answers=()),), answers=()))
        whole.record(Closed(round=1, filed=0, findings=0, new=0, ready=0, converged=False, reasoning="", caveats=()))
        whole.record(Decided(round=1, change=0, accepted=True))
        clone.commit()
    ben.pull(ann)
    document = ben.folder / "document.md"
    assert document.read_text() == "Send twice.\nAttempt twice.\n"
    document.write_text(mixed := document.read_text() + typed)
    ben.project.workspace.open_any("dive")
    assert len(ben.project.view_notes()) == 1 + bool(typed)
    assert document.read_text() in ("Send twice.\n", "Attempt twice.\n")
    assert set_aside(ben) == [mixed] * bool(typed)
