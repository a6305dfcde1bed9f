"""Dives that an earlier release wrote. If one of these fails, mend the code and leave the fixture alone."""

import json
import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
FORMAT_2 = FIXTURES.with_name("format-2")
KINDS = ("dive", "audit", "hardening")


@pytest.fixture
def old(shop):
    shutil.copytree(FIXTURES, shop.root / "dives")
    return shop


@pytest.mark.parametrize(
    "folder",
    [*(FIXTURES / name for name in KINDS), *(FORMAT_2 / name for name in (*KINDS, "review", "merged"))],
    ids=lambda folder: f"{folder.parent.name}/{folder.name}",
)
def test_it_opens_whole_and_verifies(shop, folder):
    name = shutil.copytree(folder, shop.root / "dives" / folder.name).name
    lines = [line for path in folder.rglob("journal.jsonl") for line in path.read_text().splitlines()]
    dive, verified = shop.workspace.open_any(name), shop.run("verify", name, "--json")

    assert sum(each.entries for each in (dive, *dive.rounds())) == len(lines)
    assert (verified.status, verified.json["checked"]["journal line"]) == (0, len(lines))
    assert shop.run("show", name).status == 0


def test_format_2_keeps_its_build_its_conflict_and_its_comment(shop):
    shutil.copytree(FORMAT_2, shop.root / "dives")
    review, merged = (shop.run("show", name, "--json") for name in ("review", "merged"))

    assert review.json["plan"]["builds"]["w-r1"]["state"] == "applied"
    assert {claim["check"]["status"] for claim in review.json["claims"]} == {"reproduced"}
    assert len(review.row("r1")["exchanges"]) == 3
    (conflict,) = merged.json["conflicts"]
    assert {side["words"] for side in conflict["sides"]} == {"ruled o2: Not yet.", "ruled o1: Good enough."}
    assert "We tried this." in str(merged.row("decision"))
    assert shop.run("map", "settle", "merged", "decision", "--keep", "Ben", "--json").json["conflicts"] == []


def test_the_dive_means_what_it_meant_and_takes_an_edit(old):
    shown = old.run("map", "add", "dive", "A new row", "--json")
    written = [json.loads(path.read_text())["packet"]["claims"] for path in FIXTURES.glob("dive/packets/*.json")]

    assert {claim["text"] for claims in written for claim in claims} <= {c["text"] for c in shown.json["claims"]}
    assert (shown.row("x1")["bucket"], shown.row("x1")["status"]) == ("disagree", "killed")
    assert shown.row("decision")["status"] == "ruled"
    assert old.run("verify", "dive").status == 0


def test_the_hardening_rebuilds_its_document(old):
    assert old.run("document", "save", "hardening").stdout == (FIXTURES / "hardening/document.md").read_text()


def test_each_round_of_a_hardening_is_verified(old):
    shutil.rmtree(old.root / "dives/hardening/rounds/1")
    (old.root / "dives/hardening/rounds/2/packets/a.json").write_text("{}")
    missing, changed = old.run("verify", "hardening", "--json").json["problems"]
    assert "rounds/1: this round is missing" in missing
    assert "rounds/2/packets/a.json: it was changed" in changed


def test_it_stays_format_1_until_it_is_written_to(old):
    def files():
        return {path: path.read_bytes() for path in (old.root / "dives/dive").rglob("*") if path.is_file()}

    before, marker = files(), old.root / "dives/dive/dive.json"
    assert [old.run(*verb, "dive").status for verb in (["show"], ["verify"], ["export", "adr"])] == [0, 0, 0]
    assert old.run("map", "rule", "dive", "no-such-row", "--why", "x").status == 2
    assert before.items() <= files().items()

    old.run("map", "add", "dive", "A new row")
    assert json.loads(marker.read_text()) == {"format": 2}
    old.dive("--until", "freeze")
    assert json.loads(next(old.root.glob("dives/2*/dive.json")).read_text()) == {"format": 2}


def test_writing_its_plan_again_gives_todays_plan_once(old):
    def titles():
        return [item["title"] for item in old.run("plan", "write", "dive", "--json").json["plan"]["work"]]

    assert "Carry out: " in old.run("plan", "show", "dive").stdout
    assert not any(title.startswith("Carry out: ") for title in titles())
    entries = old.workspace.open_any("dive").entries
    assert titles()
    assert old.workspace.open_any("dive").entries == entries
