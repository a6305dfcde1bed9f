"""What a person typed into a file of ours is never lost, and views follow the journal by themselves."""

import json
import shutil
import time

import pytest

from macprobe.records.journal import Amended
from macprobe.store.upkeep import upkeep
from macprobe.views.documents import DOCUMENTS
from macprobe.views.markdown import writing
from tests.faults.test_format_1 import FIXTURES

NOTE = "Ask Legal first."


@pytest.fixture
def old(shop):
    shutil.copytree(FIXTURES, shop.root / "dives")
    return shop


def change(shop, words="A new row"):
    done = shop.run("map", "add", "dive", words)
    assert done.status == 0
    return done


def add_note(path):
    path.write_text(path.read_text() + f"{NOTE}\n")


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_an_export_is_replaced_only_while_untouched(old, kind):
    def export(*options):
        return old.run("export", kind, "dive", "--to", "out", *options).status

    out, words = old.root / "out", "macprobe show" if kind == "sarif" else "Change data capture"
    assert export() == 0
    first = out.read_text()
    out.write_bytes(first.replace("\n", "\r\n").encode())  # as a teammate's git may check it out
    change(old)
    assert (export(), out.read_text() != first) == (0, True)

    out.write_text(edited := out.read_text().replace(words, "CDC", 1))
    assert (export(), out.read_text()) == (2, edited)
    assert (export("--force"), out.read_text() != edited) == (0, True)
    assert kind != "json" or json.loads(out.read_text())["generator"] == "macprobe-export"


def test_an_export_with_no_checksum_is_held_against_the_dives_past(old):
    for name in ("kept.md", "edited.md"):
        (old.root / name).write_text(old.run("export", "adr", "dive").stdout)
    (old.root / "kept.md").write_text((old.root / "kept.md").read_text().replace("False: ", ""))  # as 0.1.0 had it
    add_note(old.root / "edited.md")
    change(old)
    assert [old.run("export", "adr", "dive", "--to", name).status for name in ("kept.md", "edited.md")] == [0, 2]


def test_one_edited_issue_stops_them_all(old):
    first, *others = [
        old.root / name for name in old.run("export", "issues", "dive", "--to", "i", "--json").json["files"]
    ]
    add_note(others[-1])
    first.unlink()
    refused = old.run("export", "issues", "dive", "--to", "i")
    assert (refused.status, others[-1].name in refused.stderr, first.exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["plan.md", "map.md", "README.md", "packets/a.md"])
@pytest.mark.parametrize("from_format_1", [True, False])
def test_a_note_in_a_view_is_kept(old, name, from_format_1):
    folder = old.root / "dives/dive"
    if not from_format_1:
        change(old, "An earlier row")
    add_note(folder / name)
    said = change(old).stderr + old.run("plan", "write", "dive").stderr

    (holder,) = [path for path in folder.rglob("*.md") if NOTE in path.read_text()]
    assert holder == folder / name or str(holder.parent if from_format_1 else holder) in said
    assert "A new row" in (folder / "map.md").read_text()
    assert old.run("verify", "dive").status == 0


def test_untouched_views_are_replaced_in_silence(old):
    folder = old.root / "dives/dive"
    assert change(old).stderr.count("\n") == 1  # those from 0.1.0 have no checksum
    assert (folder / "edited/map-1.md").read_bytes() == (FIXTURES / "dive/map.md").read_bytes()
    shutil.rmtree(folder / "edited")
    for path in folder.rglob("*.md"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert change(old, "Another row").stderr == ""
    assert not (folder / "edited").exists()


def test_only_the_old_views_that_git_lacks_are_copied(old):
    folder = old.root / "dives/dive"
    old.git("add", "dives")
    old.git("commit", "-qm", "Decide")
    add_note(folder / "map.md")
    assert "git's last commit" in change(old).stderr
    assert [(path.name, NOTE in path.read_text()) for path in folder.glob("edited/*")] == [("map-1.md", True)]


def test_an_edit_to_the_hardened_text_is_kept(old):
    folder = old.root / "dives/hardening"
    assert old.run("document", "accept", "hardening", "2.1").status == 0
    assert not (folder / "edited/document-1.md").exists()
    add_note(folder / "document.md")
    assert "edited/document-1.md" in old.run("document", "reject", "hardening", "2.1").stderr
    assert NOTE in (folder / "edited/document-1.md").read_text()
    assert (folder / "document.md").read_text() == (FIXTURES / "hardening/document.md").read_text()


def test_views_follow_a_run_of_entries_unasked_and_not_once_for_each(old, monkeypatch):
    writings, write = [], writing.write_views
    monkeypatch.setattr(writing, "write_views", lambda folder: writings.append(folder) or write(folder))
    dive = old.workspace.open_dive("dive")
    for number in range(200):
        dive.record(Amended(thin=False, consequences=f"Thought {number}"))
    for _ in range(600):
        if "Thought 199" in (dive.folder / "plan.md").read_text():
            break
        time.sleep(0.05)
    assert "Thought 199" in (dive.folder / "plan.md").read_text()
    assert len(writings) < 50


def test_views_that_a_kill_left_behind_are_mended_on_opening(old, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(upkeep, "fell_behind", lambda folder: None)
        change(old)
    assert "A new row" not in (old.root / "dives/dive/map.md").read_text()
    old.run("show", "dive")
    assert "A new row" in (old.root / "dives/dive/map.md").read_text()
