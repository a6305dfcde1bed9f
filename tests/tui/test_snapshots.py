"""Every screen and main dialog, against tests/snapshots. To rewrite them: pytest tests/tui --update-snapshots"""

import asyncio
import shutil
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from macprobe.records.build import Flag
from tests.support import built
from tests.support.console import console
from tests.support.snapshots import Camera

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
# The provider's port, and an estimate that moves with every change to a prompt.
MASKS = {
    r"127\.0\.0\.1:\d{5}": "127.0.0.1:00000",
    r"at least \d,\d{3}": "at least 0,000",
    r"at least \d,": "at least 0,",
}


@pytest.fixture(autouse=True)
def same_everywhere():
    """It comes before the shop, whose commit then always has the same id."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        patch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
        patch.setenv("GIT_AUTHOR_DATE", "2026-12-31T11:00:00Z")
        patch.setenv("GIT_COMMITTER_DATE", "2026-12-31T11:00:00Z")
        patch.delenv("NO_COLOR", raising=False)
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(params=[(80, 24), (160, 45)], ids=["80x24", "160x45"])
def tour(request, shop):
    """Opens the console at Home. Gives a way to press keys, and one to compare the screen once it shows some words."""
    shop.seat("abcdef", top="panel = 3\nlive_checks = false", clerk='"f"')

    @asynccontextmanager
    async def opened():
        async with console(shop, request.param) as user:
            user.app.animation_level = "none"
            camera = Camera(user, request.config.getoption("update_snapshots"), MASKS)
            yield user.press, camera.take
        if camera.differences:
            pytest.fail("\n".join(["If you meant this, pass --update-snapshots.", *camera.differences]), pytrace=False)

    return opened


def stored(shop, name, entries=None):
    """Put a stored dive in the workspace, as it stood after so many entries of its journal."""
    folder = shutil.copytree(FIXTURES / name, shop.root / "dives" / name, ignore=shutil.ignore_patterns("summary.json"))
    journal = folder / "journal.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:entries]))


async def test_an_empty_workspace(shop, tour):
    (shop.root / "macprobe.toml").unlink()
    async with tour() as (press, take):
        await take("home-empty", "Start a new dive")
        await press("b")
        await take("home-briefs", "Which brief?")
        await press("escape", "h")
        await take("home-harden", "Harden what?")
        await press("escape", "n")
        await take("brief", "What must be decided?")
        await press("ctrl+s")
        await take("brief-refused", "is required")


async def test_a_workspace_with_a_past(shop, tour):
    for name in ("dive", "audit", "hardening"):
        stored(shop, name)
    async with tour() as (press, take):
        await take("home", "3 dives", "Question")
        await press("question_mark")
        await take("home-help", "Type to search")
        await press("escape", "w")
        await take("weights", "Weights", "scroll")
        await press("escape", "n")
        await take("brief-lessons", "Only what you accept")


async def test_before_launch(shop, tour):
    await shop.dive_aside("--until", "freeze")
    shop.folder.rename(shop.root / "dives" / "dive")
    async with tour() as (press, take):
        await press("enter")
        await take("launch", "Launch 3 seats")
        await press("c")
        await take("launch-clerk", "Who is the clerk?")
        await press("escape", "left_square_bracket")
        await take("freeze", "See who sits")
        await press("v")
        await take("evidence", "class OrderRepo")
        await press("escape", "left_square_bracket")
        await take("brief-saved", "See the frozen evidence")


async def test_tier_1_with_a_failed_seat(shop, tour):
    stored(shop, "dive", entries=15)
    async with tour() as (press, take):
        await press("enter")
        await take("tier1", "sealed")


async def test_a_fresh_map(shop, tour):
    stored(shop, "dive", entries=19)
    async with tour() as (press, take):
        await press("enter")
        await take("map", "DISAGREE")
        await press("v")
        await take("map-packets", "as they were sealed")
        await press("escape", "r")
        await take("map-rule", "Which side stands?")
        await press("escape", "s")
        await take("map-staff", "Which skill?")
        await press("escape", "g")
        await take("map-decide", "What do you decide?")
        await press("escape", "o")
        await take("map-options", "By option")
        await press("escape", "question_mark")
        await take("map-help", "Type to search")
        await press("escape", "enter")
        await take("map-cited", "Cited lines")
        await press("escape", "x")
        await take("map-split", "tick")
        await press("escape", "ctrl+t", "space")
        await take("map-light-selected", "1 row selected")


async def test_tier_2(shop, tour):
    stored(shop, "dive", entries=40)
    async with tour() as (press, take):
        await press("enter")
        await take("map-stressed", "DISAGREE")
        await press("right_square_bracket")
        await take("tier2", "Run 1 specialist")


async def test_a_finished_dive(shop, tour):
    stored(shop, "dive")
    async with tour() as (press, take):
        await press("enter")
        await take("map-done", "Read the plan")
        await press("L")
        await take("map-log", "Edits to this map")
        await press("escape", "dollar_sign")
        await take("spending", "Spending", "scroll")
        await press("escape", "right_square_bracket")
        await take("tier2-verdict", "KILLED")
        await press("right_square_bracket")
        await take("plan", "Change data capture")
        await press("x")
        await take("plan-export", "Issues, as files")
        await press("escape", "right_square_bracket")
        await take("retro", "turn out")


async def test_a_patch(shop, tour):
    await asyncio.to_thread(built.planned, shop)
    built.build(shop, flags=[Flag(kind="outside_paths", path="NOTES.md")])
    async with tour() as (press, take):
        await press("enter", "p")
        await take("patch", "Apply to your working tree")


async def test_an_audit(shop, tour):
    stored(shop, "audit", entries=13)
    async with tour() as (press, take):
        await press("enter")
        await take("audit-map", "AGREE")
        await press("D")
        await take("audit-doctrine", "Add doctrine")


async def test_a_hardening(shop, tour):
    stored(shop, "hardening")
    async with tour() as (press, take):
        await press("enter")
        await take("harden", "Export the document")
        await press("v")
        await take("harden-versions", "beside the one before it")
        await press("escape", "enter")
        await take("harden-cost", "Run round 4?")
        await press("escape", "m")
        await take("harden-map", "AGREE")
