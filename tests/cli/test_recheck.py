"""What still holds at a later commit, and the rulings whose ground has moved."""

import asyncio
import shutil

import pytest

from macprobe.formats.breakage import breakage
from macprobe.records.journal import Examined
from macprobe.records.map.appendix import Staffing, Verdict
from macprobe.store import places
from tests.support.console import console
from tests.support.shop import BRIEF, FILES, IN_REPO, IN_SETTLE, claim, packet

SETTLE, REPO = "jobs/settle.py", "app/orders/repo.py"
SQL = claim("The nightly job writes raw SQL.", IN_SETTLE, kind="problem")
SAVE = claim("Saving has no transaction.", IN_REPO, kind="problem")


def checked(text, command, shows, *citations):
    return claim(text, *citations, kind="problem", check={"command": command, "shows": shows})


TWICE = checked("Refunds are paid twice.", "sh refund.sh", "paid twice")


def mapped(shop, *claims, brief=BRIEF):
    """The ids of the claims' rows."""
    shop.seat("a")
    shop.commit({"refund.sh": "echo paid twice\n"})
    shop.dive("--until", "freeze", brief=brief)
    shop.file("x", packet("o1", *claims))
    report = shop.then("resume")
    return [report.row(each["text"])["id"] for each in claims]


def now(shop, rows, *options):
    found = {row["id"]: row["now"] for row in shop.then("recheck", *options).json["rows"]}
    return [found[row] for row in rows]


def moved(shop):
    return shop.run("list", "--json").json[0]["moved"]


def test_lines_that_only_moved_hold_and_edited_ones_have_changed(shop):
    rows = mapped(shop, SQL, SAVE, claim("Ids will run out."))
    shop.git("mv", SETTLE, "jobs/nightly.py")
    shop.commit({REPO: "import db\n\n\n" + FILES[REPO]})
    assert now(shop, rows) == ["holds", "holds", "unchecked"]

    shop.commit({REPO: FILES[REPO].replace("save", "store")})
    shop.write({"jobs/nightly.py": "# not committed\n"})
    before = shop.git("status", "--porcelain"), shop.git("for-each-ref")
    assert now(shop, rows) == ["holds", "changed", "unchecked"]
    assert (shop.git("status", "--porcelain"), shop.git("for-each-ref")) == before

    journal = (shop.folder / "journal.jsonl").read_text()
    shop.commit({"README.md": "# Another shop\n"})
    now(shop, rows)
    assert (shop.folder / "journal.jsonl").read_text() == journal
    assert now(shop, rows, "--rev", "HEAD~2")[1] == "holds"
    assert shop.then("verify").status == 0


@pytest.mark.sandboxed
def test_only_a_check_that_reproduced_and_still_runs_can_say_gone(shop):
    shop.commit({"tax.sh": "echo negative tax\n", "fee.sh": "echo fee lost\n", "notes.txt": "Launch on Monday.\n"})
    claims = [
        TWICE,
        checked("Tax goes below zero.", "sh tax.sh", "negative tax"),
        checked("A table is dropped at midnight.", f"cat {SETTLE}", "DROP TABLE", IN_SETTLE),
        checked("The fee disappears.", "sh fee.sh", "fee lost"),
    ]
    rows = mapped(shop, *claims, brief=BRIEF + "- withhold: notes.txt\n")
    shop.git("mv", "notes.txt", "plans.txt")
    shop.commit(
        {"refund.sh": "echo paid once\n", "tax.sh": "exit 3\n", "fee.sh": "grep -qs Monday *.txt || echo fee lost\n"}
    )

    assert now(shop, rows) == ["gone", "unchecked", "holds", "holds"]
    assert shop.state.retro is None
    assert shop.then("retro", "--accept").status == 0
    assert shop.state.retro.outcomes == {rows[0]: "for"}


@pytest.mark.sandboxed
def test_commands_wait_for_trust_and_an_acceptance_command_can_say_gone(shop):
    rows = mapped(shop, TWICE, SAVE)
    staffing = Staffing(skill="data", seat="a")
    verdict = Verdict(
        staffing=staffing, statement=SAVE["text"], outcome="proved", reasoning="", acceptance="test -f tx"
    )
    shop.workspace.open_dive(shop.folder.name).record(Examined(row=rows[1], verdict=verdict))
    shop.commit({"refund.sh": "echo paid once\n", "tx": "begin\n"})
    shutil.rmtree(places.state_home() / "trusted")
    shop.run("trust")

    assert now(shop, rows) == ["unchecked", "holds"]
    assert "macprobe trust" in shop.run("recheck", shop.folder.name).stdout
    shop.run("trust", shop.folder / "brief.md")
    assert now(shop, rows) == ["gone", "gone"]

    shop.seat("a", top="live_checks = false")
    assert "Nothing was run" in shop.then("recheck").json["notes"][0]
    assert shop.state.rechecked[rows[0]].now == "gone"


@pytest.mark.sandboxed
def test_work_that_was_never_committed_is_not_gone(shop):
    shop.write({SETTLE: FILES[SETTLE] + "DROP TABLE orders\n"})
    cited = {"source": SETTLE, "quote": "DROP TABLE orders"}
    rows = mapped(shop, checked("A table is dropped.", f"cat {SETTLE}", "DROP TABLE", cited))

    assert now(shop, rows) == ["unchecked"]


@pytest.mark.parametrize(
    ("command", "status", "output", "broke"),
    [
        ("grep eval a.py", 1, "", False),
        ("python3 a.py 2>&1 | cat", 0, "closed=False", False),
        ("grep eval a.py", 2, "grep: a.py: No such file or directory", True),
        ("python3 a.py 2>&1 | cat", 0, "Traceback (most recent call last):\nKeyError: 1", True),
        ("python3 a.py 2>/dev/null && echo bad || echo good", 0, "good", True),
        ("python3 a.py 2>&1 | grep bad", 1, "", True),
        ("./tool --old", 1, "unknown flag", True),
    ],
)
def test_a_command_that_broke_is_told_from_one_that_found_nothing(command, status, output, broke):
    assert bool(breakage(command, status, output)) == broke


def test_a_ruling_names_its_ground_and_is_listed_when_that_moves(shop):
    (row,) = mapped(shop, SQL)
    ruling = ("map rule", "decision", "--side", "o1", "--why", "Cheap.")
    assert "no row of the map" in shop.then(*ruling, "--rests-on", "r99").stderr
    assert "not a date" in shop.then(*ruling, "--revisit", "3/4/27").stderr

    shop.then(*ruling, "--rests-on", row, "--rests-on", "./app/", "--revisit", "2999-01-01")
    shop.then("plan write")
    said = f"Rests on {row}, app. Revisit on 2999-01-01."
    assert said in shop.run("show", shop.folder.name, "decision").stdout
    assert said in shop.run("export", "adr", shop.folder.name).stdout
    shop.commit({"README.md": "# Another shop\n"})
    assert moved(shop) == {}

    shop.commit({REPO: "", SETTLE: "pass\n"})
    shop.then("recheck")
    assert moved(shop) == {"decision": [f"the lines that {row} cites changed", f"app, {SETTLE} changed"]}

    shop.then(*ruling, "--rests-on", row, "--revisit", "2020-01-01")
    assert "Ruling on decision: due for a revisit since 2020-01-01\n" in shop.run("list").stdout


@pytest.mark.sandboxed
async def test_from_a_ruling_to_the_retro_in_the_console(shop):
    (row,) = await asyncio.to_thread(mapped, shop, TWICE)
    async with console(shop, dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees("Refunds are paid twice")
        await user.press("r")
        await user.sees("rests on")
        await user.type("Seen.", "tab")
        await user.type("refund.sh", "enter")
        await user.sees("Rests on refund.sh.")
        shop.commit({"refund.sh": "echo paid once\n"})
        await user.press("escape")
        await user.sees("ground moved", "refund.sh changed")
        await user.press("C")
        await user.sees("1 gone", "1 outcome for the retro")
        await user.press("escape", "r")
        await user.sees("Accept 1 outcome")
        await user.press("a", "s")
        await user.sees("Retro recorded")

    assert shop.state.retro.outcomes == {row: "for"}
