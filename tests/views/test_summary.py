"""Every export and listing leads with the answer, and counts what it leaves out."""

import re
import shutil

import pytest
from markdown_it import MarkdownIt

from macprobe.records.freeze import EXPORT_MARK
from tests.faults.test_format_1 import FIXTURES
from tests.support.shop import IN_SETTLE, claim, packet

RAW_SQL = claim(
    "The nightly job updates orders in raw SQL, so a second store would miss those writes.",
    IN_SETTLE,
    title="The nightly job bypasses the repository",
    kind="problem",
    severity="blocker",
    fix="Route the job through OrderRepo.",
    check={"command": "grep UPDATE jobs/settle.py", "shows": "UPDATE orders"},
)
RECALLED = claim("Binlogs expire after a week by default.", title="Binlogs expire", kind="problem", basis="recalled")


def mapped(shop, **packets):
    shop.seat("abc", top="live_checks = false")
    shop.dive("--until", "freeze")
    for seat, answer in packets.items():
        assert shop.file(seat, answer).status == 0
    assert shop.then("resume", "--until", "map", "--seat", next(iter(packets))).status == 0
    return shop


@pytest.fixture
def ruled(shop):
    mapped(
        shop,
        x=packet("o2", RAW_SQL, RECALLED, conditions=["Keep binlogs for a month."]),
        y=packet("o1", summary="Ask @octocat about #12: one writer is simple."),
    )
    shop.then("map rule", "decision", "--side", "o2", "--why", "Only the binlog sees every write.")
    return shop


def summary(shop):
    return shop.then("export summary").json["text"]


def part(text, heading):
    return re.search(rf"^\*\*{heading}.*\n((?:- .*\n)+)", text, re.MULTILINE)[1].splitlines()


def test_a_summary_has_the_decision_and_all_that_qualifies_it(ruled):
    text = summary(ruled)
    assert "**Change data capture. Ruled; 1 of 2 chose it, with 1 condition.** 1 blocker. 1 other problem." in text
    assert "Ruled by Integrator: Only the binlog sees every write." in text
    assert part(text, "Conditions") == ["- Keep binlogs for a month. (x)"]
    assert part(text, "Blockers") == ["- The nightly job bypasses the repository (from one seat)"]
    assert "one writer is simple." in part(text, "Dissent")[0]
    assert part(text, "Next steps")[0] == "- Route the job through OrderRepo."
    assert "2 of 2 findings not proved (2 from one seat, 1 recalled, 1 uncited). 1 proposed check not run." in text
    assert "gate not signed" in text
    assert not re.search(r"@\w|#\d", text)
    assert MarkdownIt().render(text).count("<ul>") == 5

    assert EXPORT_MARK not in text
    ruled.then("export summary", "--to", "summary.md")
    assert EXPORT_MARK in (ruled.root / "summary.md").read_text()[:200]


def test_a_blocker_that_is_set_aside_is_still_counted(ruled):
    (blocker,) = ruled.then("show").json["answer"]["blockers"]
    ruled.then("map park", blocker, "--why", "Later.")
    text = summary(ruled)
    assert "**Blockers" not in text
    assert "1 accepted risk, 1 other row marked blocker (1 parked)" in text


def test_a_long_dive_gets_a_short_summary_that_counts_the_rest(shop):
    def wordy(seat):
        faults = [
            claim(" ".join(f"{seat}{number}w{word}" for word in range(60)), kind="problem", severity="blocker")
            for number in range(10)
        ]
        return packet("o1" if seat == "p" else "o2", *faults, summary="Long words. " * 300)

    mapped(shop, **{seat: wordy(seat) for seat in "pqrs"})
    shop.then("map rule", "decision", "--side", "o1", "--why", "Cheap. " * 300)
    text = summary(shop)
    assert len(text.split()) <= 300
    for heading, total in {"Blockers": len(shop.then("show").json["answer"]["blockers"]), "Dissent": 3}.items():
        *shown, more = part(text, heading)
        assert shown
        assert more == f"- and {total - len(shown)} more"


def test_everything_leads_with_the_same_answer_and_keeps_the_texts_a_step_away(ruled):
    name, verdict = ruled.folder.name, "Change data capture. Ruled; 1 of 2 chose it, with 1 condition."
    ruled.then("plan write")
    shown, whole = (" ".join(ruled.run("show", name, *more).stdout.split()) for more in ([], ["--all"]))
    markdown, html = (ruled.then(f"export {kind}").json["text"] for kind in ("markdown", "html"))
    (listed,) = ruled.run("list").stdout.splitlines()
    for text in (shown, markdown, listed, (ruled.folder / "README.md").read_text()):
        assert verdict in text[:200]
    assert verdict in html.partition("<h2>")[2][:100]
    assert (RAW_SQL["title"] in shown, RAW_SQL["text"] in shown, RAW_SQL["text"] in whole) == (True, False, True)
    assert [markdown.partition("# Map")[2].count(each["text"]) for each in (RAW_SQL, RECALLED)] == [1, 1]


def test_json_says_what_each_claim_is_and_where_its_row_ends(shop):
    mapped(shop, x=packet("o1", RAW_SQL, claim("Replication lags by minutes.")), y=packet("o1"))
    report = shop.then("show").json
    told, untold = report["claims"]
    assert told["check"].items() >= (RAW_SQL["check"] | {"status": "not_run", "at_base": "not_run"}).items()
    assert [told[key] for key in ("title", "kind", "fix")] == [RAW_SQL[key] for key in ("title", "kind", "fix")]
    assert [untold[key] for key in ("title", "kind", "check")] == ["Replication lags by minutes.", None, None]

    (row,) = report["answer"]["unsorted"]
    assert shop.then("map sort", row, "--kind", "problem", "--option", "o2").status == 0
    shop.then("plan write")
    report = shop.then("show").json
    assert [report["claims"][1][key] for key in ("kind", "options")] == ["problem", ["o2"]]
    assert {each["claims"][0]: each["place"] for each in report["rows"] if each["claims"]} == {
        "x.c1": "work",
        "x.c2": "avoided",
    }


@pytest.mark.parametrize(
    ("name", "words"),
    [("dive", "**Dissent**"), ("audit", "1 tenet broken."), ("hardening", "(its change was rejected)")],
)
def test_every_kind_of_stored_dive_has_a_summary(shop, name, words):
    shutil.copytree(FIXTURES, shop.root / "dives")
    assert words in shop.run("export", "summary", name).stdout


def test_there_is_no_summary_before_the_map_or_of_a_round(shop):
    shop.dive("--until", "freeze")
    assert "no map yet" in shop.then("export summary").stderr
    shutil.copytree(FIXTURES / "hardening", shop.root / "dives/hardening")
    assert "Name the hardening" in shop.run("export", "summary", "hardening/1").stderr
    assert [shop.run("export", kind, "hardening/1").status for kind in ("html", "markdown")] == [0, 0]
