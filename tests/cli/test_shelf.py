"""Renaming, archiving, superseding and deleting dives, and the numbered log."""

import asyncio
import shutil

import pytest

from macprobe.engine import Project
from macprobe.records.shelving import Archived, Renamed, Superseded
from macprobe.store import keeping
from macprobe.store.dive import DiveFolder
from tests.support.built import planned
from tests.support.console import console
from tests.support.forks import fork, pull

OLD, NEW = "a-first", "b-second"


@pytest.fixture
def two(shop):
    planned(shop)
    first = shop.folder.rename(shop.folder.with_name(OLD))
    assert shop.run("map", "rule", OLD, "decision", "--side", "o2", "--why", "It is cheaper.").status == 0
    with Project.open(shop.root, backends=shop.backends) as project:
        project.dive(OLD).plan.write()
    shutil.copytree(first, first.with_name(NEW))
    return first


def shelf(shop, *words, **options):
    return shop.run("shelf", *words, **options)


def listed(shop, *options):
    return {dive["dive"]: dive for dive in shop.run("list", "--json", *options).json}


def test_each_change_shows_and_has_a_way_back(shop, two):
    shelf(shop, "rename", OLD, "Zebra", "crossing")
    assert "Zebra crossing" in shop.run("show", "zebra-cross").stdout
    assert (two / "README.md").read_text().count("# Zebra crossing") == 1
    shelf(shop, "archive", "zebra")
    shelf(shop, "supersede", OLD, "--by", NEW)
    assert list(listed(shop)) == [NEW]
    assert listed(shop, "--archived")[NEW]["supersedes"] == [OLD]
    assert f"superseded by {NEW}  archived" in shop.run("search", "zebra").stdout
    assert "circle" in shelf(shop, "supersede", NEW, "--by", OLD).stderr
    for way_back in ("rename", "unarchive", "reinstate"):
        assert shelf(shop, way_back, OLD).status == 0
    assert listed(shop)[OLD] | {"dive": NEW, "new": {}} == listed(shop)[NEW] | {"new": {}}


def test_a_merge_shows_two_names_and_a_circle(shop, two, tmp_path):
    ours, other = DiveFolder(two, "Ada"), DiveFolder(two.with_name(NEW), "Ada")
    theirs, their_other = fork(ours, tmp_path / "ben", "Ben"), fork(other, tmp_path / "ben", "Ben")
    shelf(shop, "supersede", OLD, "--by", NEW)
    ours.record(Renamed(name="Ours"))
    for what in (Renamed(name="Theirs"), Archived(archived=True), Superseded(link="supersedes", dive=NEW)):
        theirs.record(what)
    their_other.record(Superseded(link="superseded_by", dive=OLD))
    pull(other, their_other)
    assert [each.about for each in pull(ours, theirs).state.conflicts] == ["name"]
    assert "A merge made a circle" in shop.run("show", OLD).stderr
    shelf(shop, "reinstate", OLD)
    assert "circle" not in shop.run("list").stderr


def test_a_deleted_dive_comes_back_whole_with_a_teammates_entries(shop, two, tmp_path):
    shelf(shop, "supersede", OLD, "--by", NEW)
    files = {file: file.read_bytes() for file in two.rglob("*") if file.is_file() and "locks" not in file.parts}
    ben = fork(DiveFolder(two, "Ada"), tmp_path / "ben", "Ben")
    with DiveFolder(two, "Ada").claimed("the map"):
        assert "is running" in shelf(shop, "delete", OLD).stderr
    assert shelf(shop, "delete", OLD, keys="n\n").status == 2
    assert shelf(shop, "delete", OLD, "--json").json["referred_to_by"] == [NEW]
    assert list(listed(shop)) == [NEW]
    assert ".trash" not in str(shop.git("status", "--porcelain", "-uall"))
    shelf(shop, "restore", "first")
    assert {file: file.read_bytes() for file in files} == files

    shelf(shop, "archive", OLD)
    shelf(shop, "delete", OLD)
    ben.record(Renamed(name="Kept by Ben"))
    shutil.copy(ben.folder / "journal.jsonl", two)  # as a modify/delete conflict leaves it
    shelf(shop, "restore", OLD)
    assert (listed(shop, "--archived")[OLD]["title"], list(listed(shop))) == ("Kept by Ben", [NEW])
    assert shop.run("verify", OLD).status == 0


def test_the_log_keeps_its_numbers_and_hand_edits(shop, two):
    shop.write({"docs/adr/0007-by-hand.md": "# Use | pipes\n\n## Status\n\nAccepted\n"})
    shelf(shop, "rename", OLD, "One")
    shelf(shop, "rename", NEW, "Two")
    log = shop.root / "docs/adr"
    assert shop.run("export", "log", "--json").json["written"] == ["0008-one.md", "0009-two.md", "index.md"]
    assert shop.run("export", "log", "--json").json["written"] == []
    shelf(shop, "rename", NEW, "Three")
    shelf(shop, "supersede", OLD, "--by", NEW)
    (log / "0008-one.md").write_text((log / "0008-one.md").read_text() + "My note.\n")
    assert shop.run("export", "log", "--json").json["edited"] == ["0008-one.md"]
    assert "My note." in (log / "0008-one.md").read_text()
    (log / "0009-two.md").unlink()
    shop.run("export", "log", "--force")
    assert "Superseded by [ADR-0009](0009-two.md)." in (log / "0008-one.md").read_text()
    assert "Supersedes [ADR-0008](0008-one.md)." in (log / "0009-two.md").read_text()
    index = (log / "index.md").read_text()
    assert "| [0007](0007-by-hand.md) | Use \\| pipes | Accepted |" in index
    assert "| [0008](0008-one.md) | One | superseded by ADR-0009 |" in index


def test_the_log_leaves_out_what_is_undecided_or_not_kept(shop, two):
    keeping.hide(two)  # as a review is until it is kept
    assert shop.run("map", "undo", NEW).status == 0
    assert shop.run("plan", "write", NEW).status == 0
    assert shop.run("export", "log", "--json").json["left_out"] == {OLD: "not kept", NEW: "undecided"}
    assert not list(shop.root.glob("docs/decisions/*"))
    shop.run("keep", OLD)
    assert shop.run("export", "log", "--json").json["written"] == ["0001-move-orders-to-postgres.md", "index.md"]


def test_home_archives_deletes_and_restores(shop, two):
    async def journey():
        async with console(shop, (80, 24)) as home:
            await home.press("s")
            await home.type("archive", "enter")
            await home.sees("1 archived")
            await home.press("A", "s")
            await home.type("delete", "enter")
            await home.sees("goes to dives/.trash")
            await home.press("y")
            await home.until(lambda: len(shop.workspace.dive_folders()) == 1)
            await home.press("s")
            await home.type("restore", "enter")
            await home.sees("Restore which")
            await home.press("enter")
            await home.sees("2 dives")

    asyncio.run(journey())
