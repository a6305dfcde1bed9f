import asyncio
import json
import shutil

import pytest

from macprobe.engine import Project
from tests.support.clerk import clerk
from tests.support.console import console
from tests.support.provider import Call
from tests.support.shop import BRIEF, FILES, IN_SETTLE, claim, files, packet

RAW_SQL = "The nightly job updates every order with raw SQL."
SAFE = "Settling is confined to the orders that are due."
IDS = "Integer ids will run out within two years."
EXPORTS = "Exports time out on large shops."
SWAPPED = BRIEF.replace(
    "- Dual-write from the application\n- Change data capture",
    "- Change data capture\n- Dual-write from the application",
).replace("## Cruxes\n", "## Cruxes\n- The binlog is kept for a week.\n")


def filed(shop, *claims, choice="o1", **fields):
    assert shop.file("a", packet(choice, *claims, **fields)).status == 0
    with Project.open(shop.root, backends=shop.backends) as project:
        asyncio.run(project.dive(shop.folder.name).step.map().run())
    return shop.then("show")


def following(shop, *arguments):
    result = shop.run("follow-up", shop.earlier, *arguments, "--until", "freeze", "--json")
    assert result.status == 0, result.stderr
    return result


def edit(shop, verb, *arguments):
    result = shop.then(f"map {verb}", *arguments)
    assert result.status == 0, result.stderr
    return result


@pytest.fixture
def ruled(shop):
    """A dive in which one row stands for "settling is safe", and has the problem as its denial."""
    shop.dive("--until", "freeze")
    shop.earlier = shop.folder.name
    shown = filed(
        shop,
        claim(SAFE, kind="fact"),
        claim(RAW_SQL, IN_SETTLE, kind="problem"),
        claim(IDS, kind="problem"),
        claim("Nobody has rehearsed a rollback.", kind="problem"),
        cruxes={"x1": "for"},
    )
    safe, raw, ids = (shown.row(words)["id"] for words in (SAFE, RAW_SQL, IDS))
    edit(shop, "merge", safe, raw, "--opposed")
    edit(shop, "rule", safe, "--side", "false", "--why", "There is no WHERE.")
    edit(shop, "sort", safe, "--kind", "problem", "--option", "o1", "--if-false")
    edit(shop, "park", ids, "--why", "Next year.")
    edit(shop, "rule", "x1", "--side", "false", "--why", "The job bypasses it.")
    edit(shop, "rule", "decision", "--side", "o2", "--why", "Marmalade is the reason.")
    return shop


@pytest.fixture
def followed(ruled):
    """With the options reordered, a crux put first, and the cited line moved down."""
    ruled.commit({"jobs/settle.py": "import db\n\n" + FILES["jobs/settle.py"]})
    ruled.write({"briefs/orders.md": SWAPPED})
    following(ruled)
    again = claim("Every order is updated by the nightly job's raw SQL.", IN_SETTLE | {"lines": [5, 5]}, kind="problem")
    ruled.shown = filed(ruled, again, claim(IDS, kind="problem"), claim(EXPORTS, kind="problem"), cruxes={"x2": "for"})
    return ruled


def test_the_maps_are_compared_and_nothing_is_carried_unasked(followed):
    shown, later = followed.shown, followed.folder.name
    since = shown.json["since"]

    assert since["new"] == [shown.row(EXPORTS)["id"]]
    assert [row["text"] for row in since["gone"]] == ["Nobody has rehearsed a rollback."]
    assert {(each["earlier"]["text"], each["by"], each["reversed"]) for each in since["still"]} == {
        (SAFE, "lines", True),
        (IDS, "likeness", False),
    }
    assert not any(row["ruling"] or row["overrule"] or row["sorting"] for row in shown.json["rows"])
    assert shown.json["follows"] == followed.earlier
    assert followed.run("show", followed.earlier, "--json").json["followed_by"] == [later]
    for page in (followed.run("show", later).stdout, (followed.folder / "README.md").read_text()):
        assert "1 new, 2 still there, 1 gone" in page
        assert "not that it is fixed" in " ".join(page.split())
    assert followed.then("verify").status == followed.run("verify", followed.earlier).status == 0


def test_a_call_is_taken_on_the_right_side_says_where_it_came_from_and_is_undone(followed):
    raw, ids = (followed.shown.row(words)["id"] for words in ("raw SQL", IDS))
    assert "worded the other way round" in followed.run("map", "carry", followed.folder.name).stdout

    taken = edit(followed, "carry", "decision", "x2", raw, ids)

    assert [taken.row(key)["held"] for key in ("decision", "x1", "x2", raw)] == ["o1", None, "against", "for"]
    assert taken.row(raw)["sorting"] == {"by": "Integrator", "reports": "problem", "options": ["o2"], "side": "for"}
    assert followed.earlier in taken.row(raw)["ruling"]["why"]
    assert taken.row(ids)["bucket"] == "out"
    assert taken.json["since"]["offers"] == []
    assert followed.then("map carry", raw).status == 2
    assert len(edit(followed, "undo").json["since"]["offers"]) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (claim(RAW_SQL, IN_SETTLE), claim(RAW_SQL.replace("updates", "never updates"), IN_SETTLE)),
        (claim("Settling is slow.", IN_SETTLE, kind="problem"), claim("Settling is fast.", IN_SETTLE, kind="benefit")),
        (claim(RAW_SQL, kind="problem", options=["o1"]), claim(RAW_SQL, kind="problem", options=["o2"])),
    ],
)
def test_opposite_claims_are_not_the_same(shop, before, after):
    shop.dive("--until", "freeze")
    shop.earlier = shop.folder.name
    filed(shop, before)
    following(shop)

    since = filed(shop, after).json["since"]

    assert (len(since["new"]), since["still"], len(since["gone"])) == (1, [], 1)


def test_no_seat_and_no_clerk_sees_the_earlier_dive_or_an_export_of_it(ruled, provider):
    folder = ruled.folder
    ruled.write(
        {
            "docs/summary.md": (folder / "README.md").read_text(),
            "docs/packet.json": (folder / "packets/a.json").read_text(),
            "notes/report.json": json.dumps(ruled.then("show").json),
            "notes/load.txt": "Peak load is 900 writes a second.\n",
        }
    )
    ruled.git("add", "docs", "dives")
    ruled.git("commit", "-qm", "Keep the record")
    ruled.seat("abd", clerk='"d"')
    provider.script("d", clerk())
    looking = [Call("search_evidence", {"text": words}) for words in ("Marmal", "rehears", "Integer id")]
    provider.script("a", *looking, files(packet("o2", claim(EXPORTS))))
    provider.script("b", files(packet("o2", claim("Large shops cannot export."))))

    named = ["notes/load.txt", "notes/report.json", "docs/summary.md", "docs/packet.json", f"dives/{folder.name}"]
    result = ruled.run("follow-up", folder.name, *named, "--seat", "a", "--seat", "b", "--json")

    assert result.status == 0, result.stderr
    assert provider.requests_for("d") and "900 writes a second" in ruled.sent
    for words in ("Marmalade", "rehearsed a rollback", "run out within", "no WHERE", folder.name):
        assert words not in ruled.sent


def test_other_settings_are_never_swapped_in_and_a_lost_earlier_dive_loses_no_map(shop):
    (shop.root / "other.toml").write_text((shop.root / "macprobe.toml").read_text())
    shop.dive("--until", "freeze", "--config", "other.toml")
    earlier = shop.folder
    shop.earlier = earlier.name
    refused = shop.run("follow-up", shop.earlier, "--json")
    assert refused.status == 2 and "other.toml" in refused.stderr

    following(shop, "--config", "other.toml")
    shutil.rmtree(earlier)
    shown = filed(shop, claim(EXPORTS))
    assert shown.row(EXPORTS) and "not compared with the earlier dive" in shown.json["caveats"]


def test_a_diff_keeps_its_base_and_moves_to_the_newer_head(shop):
    base = shop.git("rev-parse", "HEAD")
    shop.commit({"README.md": "# Shop, one\n"})
    first = shop.git("rev-parse", "HEAD")
    shop.dive("--until", "freeze", brief=f"{BRIEF}- diff: HEAD~1..{first}\n")
    shop.earlier = shop.folder.name
    shop.commit({"README.md": "# Shop, two\n"})
    head = shop.git("rev-parse", "HEAD")

    for arguments, wanted in {
        (): (base, head),
        ("--rev", first): (base, first),
        ("--rev", "HEAD~1..HEAD"): (first, head),
    }.items():
        following(shop, *arguments)
        assert (shop.state.freeze.commit.base, shop.state.freeze.commit.sha) == wanted

    refused = shop.run("follow-up", shop.earlier, "--rev", "nowhere", "--json")
    assert refused.status == 2 and "nowhere" in refused.stderr
    assert len(shop.run("show", shop.earlier, "--json").json["followed_by"]) == 3


@pytest.mark.parametrize("in_the_dive", [False, True])
def test_an_edited_brief_is_pointed_out_until_it_is_followed_up(ruled, in_the_dive):
    path = ruled.folder / "brief.md" if in_the_dive else ruled.root / "briefs/orders.md"

    def resumed():
        return ruled.run("resume", ruled.earlier, "--json")

    path.write_bytes(BRIEF.replace("\n", "\r\n\r\n").encode())
    assert "follow-up" not in resumed().stderr
    path.write_text(SWAPPED)
    result = resumed()
    assert f"macprobe follow-up {ruled.earlier}" in result.stderr
    assert (result.status, len(result.json["brief"]["cruxes"])) == (0, 1)
    assert ruled.run("verify", ruled.earlier).status == (5 if in_the_dive else 0)
    assert len(following(ruled).json["brief"]["cruxes"]) == 2
    assert "follow-up" not in resumed().stderr


async def test_the_console_takes_a_call_with_one_key(followed):
    async with console(followed, (80, 24), dive=followed) as user:
        await user.sees("1 new, 2 still there, 1 gone")
        await user.press("w")
        await user.sees("not that it is fixed")
        await user.press("home")
        await user.sees("Earlier, decision", "Rule o1: Change data capture")
        await user.press("r")
        await user.until(lambda: followed.state.map.row("decision").held == "o1")
        await user.press("z")
        await user.until(lambda: not followed.state.map.row("decision").ruling)


@pytest.mark.parametrize("edited", [True, False])
async def test_the_console_follows_up(ruled, edited):
    ruled.write({"briefs/orders.md": SWAPPED if edited else BRIEF})
    async with console(ruled, dive=ruled) as user:
        if edited:
            await user.sees("Follow up with the edited brief")
            await user.press("y")
        else:
            await user.sees("SETTLED")
            await user.press("F")
            await user.sees("more evidence?")
            await user.type("README.md", "enter")
            await user.sees("At which commit?")
            await user.press("enter")
        await user.until(lambda: ruled.workspace.open_any(ruled.earlier).state.followed)
    brief = ruled.state.brief
    assert (brief.follows, len(brief.cruxes), "README.md" in brief.evidence.paths) == (
        ruled.earlier,
        1 + edited,
        not edited,
    )
