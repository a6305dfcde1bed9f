"""The verbs that put something right: unstaff, correct, drop, and reviewing a document's changes."""

import pytest

from tests.support.hardening import author, judge
from tests.support.shop import claim, files, packet

RFC = "# Caching\n\nCaches are always faster.\n\nWe will use Redis.\n"


def journal(shop):
    return (shop.folder / "journal.jsonl").read_text()


def refused(shop, verb, *arguments):
    """The complaint of a verb that must change nothing."""
    before = journal(shop)
    result = shop.then(verb, *arguments)
    assert (result.status, journal(shop)) == (2, before)
    return result.stderr


def test_an_unstaffed_row_is_open_again_and_no_specialist_is_asked(shop, provider):
    rollback = shop.dive().row("rehearsed")["id"]
    shop.then("map rule", "decision", "--side", "o2", "--why", "So.")
    shop.then("map staff", "x1", rollback)
    assert shop.then("map sign").status == 0
    provider.requests.clear()

    result = shop.then("map unstaff", "x1", rollback)
    assert [(result.row(row)["status"], result.row(row)["staffing"]) for row in ("x1", rollback)] == [
        ("open", None)
    ] * 2
    assert result.json["gate"]["status"] == "stale"
    assert shop.then("map sign").status == 5
    shop.then("specialists")
    assert not provider.requests
    assert shop.then("map undo").row("x1")["status"] == "staffed"


def test_unstaffing_a_row_with_no_specialist_records_no_edit(shop):
    rollback = shop.dive().row("rehearsed")["id"]
    shop.then("map park", "decision", rollback, "--why", "Later.")
    shop.then("map staff", "x1")
    shop.then("map sign")
    signed = journal(shop)

    result = shop.then("map unstaff", rollback)
    assert (result.json["gate"]["status"], journal(shop)) == ("signed", signed)
    assert "no specialist" in result.json["done"]
    assert "r99" in refused(shop, "map unstaff", "x1", "r99")
    assert shop.then("map unstaff", rollback, "x1").json["done"] == "unstaff x1"


def test_a_corrected_stance_moves_the_row_and_leaves_the_packet_alone(shop):
    assert shop.dive().row("x1")["stances"] == {"a": "for", "b": "against", "c": "against"}
    sealed = (shop.folder / "packets/a.json").read_bytes()

    row = shop.then("map correct", "x1", "a", "against", "--why", "It meant the reverse.").row("x1")
    assert (row["bucket"], row["stances"]) == ("agree", dict.fromkeys("abc", "against"))
    assert "It meant the reverse." in (shop.folder / "map.md").read_text()
    assert (shop.folder / "packets/a.json").read_bytes() == sealed
    assert shop.then("verify").status == 0
    assert shop.then("map undo").row("x1")["bucket"] == "disagree"


def test_a_stance_is_corrected_by_its_claim_or_to_another_option(shop):
    ids = shop.dive().row("Integer ids")["id"]
    assert shop.then("map correct", ids, "a.c2", "against", "--why", "Irony.").row(ids)["stances"] == {"a": "against"}
    assert shop.then("map correct", "decision", "c", "o2", "--why", "A slip.").row("decision")["stances"]["c"] == "o2"


def test_correct_refuses_a_silent_seat_and_a_side_that_the_row_has_not(shop):
    ids = shop.dive().row("Integer ids")["id"]
    assert "said nothing" in refused(shop, "map correct", ids, "b", "for", "--why", "So.")
    assert "true, false" in refused(shop, "map correct", "x1", "a", "o2", "--why", "So.")
    assert "o1" in refused(shop, "map correct", "decision", "a", "for", "--why", "So.")


def test_a_dropped_item_stays_off_the_plan_and_its_row_stays_in_the_record(shop):
    rollback = shop.dive("--until", "plan").row("rehearsed")["id"]
    work = shop.then("show").json["plan"]["work"]
    (item,) = [item for item in work if rollback in item["rows"]]

    rest = shop.then("plan drop", item["id"]).json["plan"]["work"]
    assert rest == [other for other in work if other != item]
    plan = (shop.folder / "plan.md").read_text()
    assert (item["id"] in plan, "rehearsed a rollback" in plan) == (False, True)
    shop.then("map add", "The map moves on.")
    assert item["id"] not in [each["id"] for each in shop.then("plan write").json["plan"]["work"]]
    assert item["id"] in refused(shop, "plan drop", item["id"])


def test_dropping_a_started_item_unlocks_its_paths_and_its_id_is_not_used_again(shop):
    shop.dive()
    assert "no plan yet" in refused(shop, "plan drop", "w-1")
    shop.then("resume", "--until", "plan")
    shop.then("plan add", "One", "--path", "app")
    shop.then("plan start", "w-1")
    shop.then("plan drop", "w-1")
    assert shop.then("plan add", "Two", "--path", "app").json["done"].startswith("add w-2-")
    assert shop.then("plan start", "w-2").status == 0


@pytest.fixture
def hardened(shop, provider):
    shop.write({"rfc.md": RFC})
    shop.seat("abcde")
    for seat, said in zip("abc", [["Misses cost time."], ["Nobody owns the invalidation."], []], strict=True):
        provider.script(seat, files(packet("o2", *map(claim, said))))
    provider.script("d", author())
    provider.script("e", judge(True))
    assert shop.run("harden", "rfc.md", "--not", "Not spelling", "--author", "d", "--rounds", "1").status == 0
    return shop


def test_changes_stand_beside_what_they_replaced_with_their_findings(hardened):
    hardened.then("document reject", "1.2")
    changes = hardened.then("document changes").json
    assert [(each["id"], each["old"], each["rejected"]) for each in changes] == [
        ("1.1", "# Caching", False),
        ("1.2", "Caches are always faster.", True),
    ]
    assert sorted(each["findings"] for each in changes) == [["Misses cost time."], ["Nobody owns the invalidation."]]
    printed = hardened.run("document", "changes", hardened.folder.name).stdout
    for words in ("Change 1.1", "Change 1.2, rejected", "Mended f1", "Misses cost time."):
        assert words in printed


def test_accepting_keeps_a_change_or_brings_back_a_rejected_one(hardened):
    document = hardened.folder / "document.md"
    whole = document.read_text()
    assert (hardened.then("document accept", "1.2").json, document.read_text()) == (
        {"done": "accept change 1.2"},
        whole,
    )
    hardened.then("document reject", "1.1")
    assert "Mended f1" not in document.read_text()
    hardened.then("document accept", "1.1")
    assert document.read_text() == hardened.then("document save").json["text"] == whole
    assert (hardened.root / "rfc.md").read_text() == RFC


def test_accept_refuses_a_change_that_is_not_there(hardened):
    for change in ("1.3", "1.0", "2.1", "0.1", "1", "one.1"):
        assert "change" in refused(hardened, "document accept", change)


def test_a_dive_has_no_document(shop):
    shop.dive("--until", "freeze")
    assert "not the hardening" in refused(shop, "document changes")
    assert "not the hardening" in refused(shop, "document accept", "1.1")
