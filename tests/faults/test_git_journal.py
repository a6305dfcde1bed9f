"""A journal through what git really does to it."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from macprobe.engine.verify import verify
from macprobe.method.gate.editor import MapEditor
from macprobe.records.base import digest
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep
from tests.support.forks import lines, note, notes

FIXTURES = Path(__file__).parents[1] / "fixtures"


class Repository:
    """A format 1 dive on the branches main and other."""

    def __init__(self, shop, fixture):
        self.shop, self.folder = shop, shutil.copytree(FIXTURES / fixture, shop.root / "dives" / "dive")
        self.journal = self.folder / "journal.jsonl"
        self.commit()

    @property
    def dive(self):
        return DiveFolder(self.folder, "Ada")

    def git(self, command):
        return subprocess.run(f"git {command}", shell=True, cwd=self.folder, capture_output=True).returncode

    def commit(self):
        assert self.git("add -A . && git commit -qm Change") == 0

    def add(self, *texts):
        for text in texts:
            note(self.dive, text)
            self.commit()

    def add_as_the_first_release_did(self, **what):
        data = {"at": "2027-01-01T00:00:00Z", "by": "Old", "what": what or {"kind": "searching", "allowed": True}}
        data["hash"] = digest([json.loads(lines(self.dive)[-1])["hash"], data])[:16]
        self.journal.write_text(self.journal.read_text() + json.dumps(data) + "\n")
        self.commit()

    def fork(self, theirs=None, ours=None):
        self.git("checkout -qb other")
        theirs() if theirs else self.add("Theirs 1", "Theirs 2")
        self.git("checkout -q main")
        ours() if ours else self.add("Ours")

    def verified(self):
        return verify(self.shop.workspace, "dive")

    def sound_notes(self):
        assert self.verified().problems == []
        return sorted(notes(self.dive))


@pytest.fixture
def repository(shop, monkeypatch, request):
    monkeypatch.setattr(upkeep, "writer", lambda _: [])
    return Repository(shop, getattr(request, "param", "format-1/dive"))


BOTH = ["Ours", "Theirs 1", "Theirs 2"]
EACH_FIXTURE = pytest.mark.parametrize("repository", ["format-1/dive", "format-1-four-seats"], indirect=True)


@pytest.mark.parametrize(
    "command",
    [
        "merge --no-commit other",
        "rebase other",
        "merge --squash other && git commit -m Squashed",
        "cherry-pick other~1 && git merge other",
        "branch ours && git merge other && git checkout other && git merge ours && git merge main",
    ],
)
def test_an_honest_join_keeps_everything_and_verifies(repository, command):
    repository.fork()
    assert repository.git(command) == 0
    assert repository.sound_notes() == BOTH


def test_a_stash_is_popped_onto_a_pull(repository):
    repository.add("Shared")
    repository.fork(ours=lambda: note(repository.dive, "Ours"))
    assert repository.git("stash && git merge other && git stash pop") == 0
    assert repository.sound_notes() == sorted([*BOTH, "Shared"])


@EACH_FIXTURE
def test_two_clones_each_migrate_and_no_old_line_changes(repository):
    before = repository.journal.read_bytes()
    repository.fork()
    assert repository.git("merge other") == 0
    assert repository.sound_notes() == BOTH
    assert repository.journal.read_bytes().startswith(before)


@EACH_FIXTURE
@pytest.mark.parametrize("command", ["merge other", "checkout other && git merge main"])
def test_a_teammate_goes_on_with_the_first_release(repository, command):
    """Their clone has no attributes yet, so merging there leaves markers."""
    entries = repository.dive.entries
    repository.fork(theirs=repository.add_as_the_first_release_did)
    conflicted = repository.git(command) != 0
    assert conflicted == (b"<<<<<<<" in repository.journal.read_bytes()) == ("checkout" in command)
    assert any("conflict markers" in each for each in repository.verified().notes) == conflicted
    repository.add("Next")
    assert (repository.sound_notes(), repository.dive.entries) == (["Next", "Ours"], entries + 3)


def test_the_first_releases_undo_takes_back_only_what_its_writer_saw(repository):
    def theirs():
        for row in ("r6", "r7"):
            repository.add_as_the_first_release_did(kind="edited", edit={"kind": "add", "rows": [row], "text": row})
        for kind in ("undone", "undone", "redone"):
            repository.add_as_the_first_release_did(kind=kind)

    def ours():
        editor = MapEditor(repository.dive)
        for text in "ABCD":
            editor.add(text, "")
        repository.commit()

    repository.fork(theirs, ours)
    assert repository.git("merge other") == 0
    assert {row.text for row in repository.dive.state.map.rows.values() if len(row.text) < 3} == {*"ABCD", "r6"}


def test_a_torn_line_is_committed_and_merged(repository):
    def killed():
        note(repository.dive, "Ours"), note(repository.dive, "Torn")
        repository.journal.write_bytes(repository.journal.read_bytes()[:-40])
        repository.commit()

    repository.fork(ours=killed)
    assert repository.git("merge other") == 0
    assert repository.sound_notes() == BOTH


def test_a_cherry_pick_without_its_parent_is_explained(repository):
    repository.add("Shared")
    repository.fork(ours=lambda: None)
    repository.git("show other:./journal.jsonl | tail -1 >> journal.jsonl")
    repository.commit()
    (problem,) = repository.verified().problems
    assert "merge the branch that it came from" in problem
    assert repository.git("merge other") == 0
    assert repository.sound_notes() == ["Shared", "Theirs 1", "Theirs 2"]


@pytest.mark.parametrize(
    "command",
    [
        "merge --no-commit other && git checkout HEAD -- .",
        "merge -s ours other && git commit --allow-empty -m Later",
        "-c merge.union.driver=false rebase main other; git checkout --ours .",
    ],
)
def test_a_dropped_side_is_found_and_its_remedy_works(repository, command):
    repository.fork(theirs=lambda: repository.add("Theirs"))
    assert repository.git(command) == 0
    (problem,) = repository.verified().problems
    assert "lacks 1 line by Ada" in problem
    repository.git(problem.partition("\ngit ")[2])
    assert repository.sound_notes() == ["Ours", "Theirs"]


def test_a_side_dropped_as_the_first_release_advised_is_a_note(repository):
    repository.fork(theirs=repository.add_as_the_first_release_did)
    repository.git("merge -s ours other")
    assert repository.sound_notes() == ["Ours"]
    assert any("lacks 1 line by Old" in each for each in repository.verified().notes)


def test_another_dive_that_had_the_folder_is_not_missed(repository):
    repository.add("Of the first dive")
    shutil.rmtree(repository.folder)
    shutil.copytree(FIXTURES / "format-1/audit", repository.folder)
    repository.commit()
    assert repository.sound_notes() == []
