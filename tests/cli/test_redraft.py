"""A clerk that failed is asked again, and nothing that the Integrator did is lost."""

import pytest

from tests.cli.test_map import CAREFUL, LONE, ORM, REHEARSE, SAFE, panel, row_of  # noqa: F401
from tests.support.console import console
from tests.support.provider import Fail
from tests.support.shop import claim, packet


@pytest.fixture
def failed(panel, provider):  # noqa: F811
    provider.script("d", Fail(500, "Oops"))
    panel.first = panel.dive()
    provider.script("d", CAREFUL)
    return panel


def layout(result):
    return sorted((row["bucket"], sorted(row["claims"])) for row in result.json["rows"])


def test_the_failure_is_on_the_headline_until_resume_gives_the_clerks_map(failed, provider):
    assert "clerk d failed: 500" in failed.first.json["caveats"]
    again = failed.then("resume")

    assert not [words for words in again.json["caveats"] + again.json["drafting"] if "failed" in words]
    for said in ("a.c1", "b.c2", "c.c2"):
        assert row_of(again, said)["id"] == row_of(failed.first, said)["id"]
    asked = len(provider.requests_for("d"))
    assert (failed.then("resume").json["rows"], len(provider.requests_for("d"))) == (again.json["rows"], asked)
    assert failed.then("verify").status == 0
    assert layout(again) == layout(failed.dive())


def test_edits_and_rulings_stay_and_can_still_be_undone(failed):
    alike, lone, orm = (row_of(failed.first, said)["id"] for said in ("a.c1", "c.c2", "b.c2"))
    safe = row_of(failed.first, "a.c2")["id"]
    failed.then("map reword", orm, "Replace the ORM.")
    failed.then("map add", "Backups are untested.")
    failed.then("map rule", alike, safe, lone, "--side", "for", "--why", "I checked.")
    again = failed.then("resume")

    assert [again.row(row)["ruling"]["why"] for row in (alike, safe, lone)] == ["I checked."] * 3
    assert (again.row(alike)["bucket"], again.row(safe)["bucket"]) == ("agree", "disagree")
    assert (again.row(orm)["text"], again.row("Backups")["claims"]) == ("Replace the ORM.", [])
    for _ in range(3):
        undone = failed.then("map undo")
    assert (undone.row(alike)["ruling"], undone.row(alike)["bucket"], undone.row(orm)["text"]) == (None, "agree", ORM)
    assert sum(len(row["claims"]) for row in undone.json["rows"]) == 6


def test_a_split_is_not_joined_up_again(failed):
    failed.then("map split", row_of(failed.first, "a.c1")["id"])
    again = failed.then("resume")
    assert row_of(again, "a.c1") != row_of(again, "b.c1")


def test_a_second_failure_changes_nothing(failed, provider):
    provider.script("d", Fail(503, "Busy"))
    assert failed.then("resume").json["rows"] == failed.first.json["rows"]


def test_a_failure_over_a_late_packet_is_made_up_for(panel, provider):  # noqa: F811
    panel.dive()
    provider.script("d", Fail(401, "No"))
    late = panel.file("late", packet("Wait a month", claim(REHEARSE[1] + " Really.")))
    assert "clerk d failed: 401" in late.json["caveats"]

    provider.script("d", CAREFUL)
    again = panel.then("resume")
    assert (row_of(again, "late.c1")["bucket"], again.row("decision")["bucket"]) == ("agree", "disagree")
    assert row_of(again, "late.c1")["id"] == row_of(late, "a.c1")["id"]


async def test_the_console_offers_it(failed):
    async with console(failed, dive=failed.workspace.open_dive(failed.folder.name)) as user:
        await user.sees("clerk d failed: 500", "Draft again")
        await user.press("R")
        await user.until(lambda: "clerk d failed" not in user.text)
    assert not failed.state.clerk_failure
