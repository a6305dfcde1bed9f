"""The journal's brief is the truth, whatever today's reader makes of brief.md."""

import shutil

import pytest

from tests.faults.test_format_1 import FIXTURES

# The first release read each of these as the brief that is in the fixture's journal.
STORED = {
    "refused now": lambda text: "---\nwithhold: notes/plan.md\n---\n" + text,
    "a comment that Markdown does not end": lambda text: text.replace("capture", "capture <!-- or\n\n- not -->"),
    "read otherwise now": lambda text: text.replace("- repo: .\n- path:", "### Files\n- repo: .\n### Files\n-"),
}


def stored(shop, spell):
    shutil.copytree(FIXTURES / "dive", shop.root / "dives/dive")
    path = shop.root / "dives/dive/brief.md"
    path.write_text(spell(path.read_text()))
    return path


@pytest.mark.parametrize("case", STORED)
def test_a_format_1_brief_opens_and_verifies(shop, case):
    stored(shop, STORED[case])
    verified = shop.run("verify", "dive", "--json")
    assert (verified.status, verified.json["problems"]) == (0, [])
    assert any("journal's copy" in note for note in verified.json["notes"])
    assert shop.run("show", "dive").status == 0
    assert shop.workspace.open_any("dive").state.brief.evidence.paths == ("app/orders/",)


@pytest.mark.parametrize(("old", "new"), [("Not an ORM", "An ORM"), ("- Change data capture", ""), ("orders/", "x/")])
def test_a_change_to_it_is_still_found(shop, old, new):
    stored(shop, lambda text: STORED["refused now"](text).replace(old, new))
    (problem,) = shop.run("verify", "dive", "--json").json["problems"]
    assert "not the brief that the seats were given" in problem


def test_a_new_brief_is_sealed_against_additions_but_not_against_line_ends(shop):
    shop.dive("--until", "freeze")
    path = shop.folder / "brief.md"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert shop.then("verify").json["problems"] == []
    path.write_text(path.read_text().replace("## Cruxes", "- Do nothing\n## Cruxes"))
    assert "not the brief" in shop.then("verify").json["problems"][0]
