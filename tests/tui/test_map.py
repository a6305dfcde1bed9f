import asyncio

import pytest

from macprobe.tui.screens.map.screen import MapScreen
from tests.support.console import console
from tests.support.provider import Call
from tests.support.shop import IN_SETTLE, PACKETS, claim, files, packet

SIZES = [(80, 24), (160, 45)]
ALIKE = ["The rollback must be rehearsed before the cutover.", "Rehearse the rollback before the cutover."]


def on_map(shop, size=(160, 45)):
    return console(shop, size, dive=shop.workspace.open_dive(shop.folder.name))


async def find(user, words):
    await user.press("slash")
    await user.sees("Show only rows with")
    await user.type(words, "enter")
    await user.sees("esc clears")


@pytest.mark.parametrize("size", SIZES)
async def test_eight_seats_fit_and_the_most_opposed_stand_side_by_side(shop, provider, size):
    shop.seat("abcdefgh")
    for seat in "defgh":
        provider.script(seat, files(packet("o1", summary="Me too.")))
    await shop.dive_aside()
    async with on_map(shop, size) as user:
        await user.sees("A B C D E F G H", "1 2 1 1 1 1 1 1")
        await user.press("home")
        await user.until(lambda: any("A a openai" in line and "B b anthropic" in line for line in user.lines))
        await user.press("down", "enter")
        await user.sees("▶ 4", "def save(self, order):")
        await user.press("escape", "v")
        await user.sees("Packets, as they were sealed", "Only the binlog")


@pytest.mark.parametrize("size", SIZES)
async def test_model_text_is_shown_as_typed(shop, provider, size):
    hostile = "[/etc/hosts] list[str] [@click=app.quit]注文 \x1b[2J"
    provider.script(
        "a", files(packet("o1", claim(hostile, IN_SETTLE | {"source": "[/x]"}, severity="minor"), summary=hostile))
    )
    await shop.dive_aside()
    async with on_map(shop, size) as user:
        await find(user, "hosts minor")
        for key in ["enter", "e", "r", "m", "t", "v"]:
            await user.press(key)
            await user.sees("[/etc/hosts] list[str]", "注文")
            assert "\x1b" not in user.text
            await user.press("escape")
            await user.until(lambda: isinstance(user.app.screen, MapScreen))


async def test_one_key_confirms_look_alikes_and_undo_survives_a_restart(shop, provider):
    for seat, words in zip("ab", ALIKE, strict=True):
        provider.script(seat, files(PACKETS[seat] | {"claims": [claim(words)]}))
    await shop.dive_aside()
    async with on_map(shop, (80, 24)) as user:
        await find(user, "rollback")
        await user.sees("Same point")
        await user.press("equals_sign")
        await user.sees("AGREE 1", "2 of 3")
    async with on_map(shop) as user:
        await user.sees("AGREE 1")
        await user.press("z")
        await user.sees("look-alikes not yet confirmed")
        await user.press("x")
        await user.sees("one seat only")
        await user.press("L")
        await user.sees("Integrator", "undo: confirm", "split")


async def test_rows_are_added_reworded_merged_corrected_and_parked_together(shop):
    await shop.dive_aside()
    async with on_map(shop) as user:
        await user.press("plus")
        await user.type("Integer ids are too small.", "enter")
        await user.sees("no seat spoke to it")
        await user.press("e")
        await user.type(" Surely.", "enter")
        await user.sees("✓ reword")
        await user.press("m")
        await user.sees("Merge with which row?")
        await user.press("enter")
        await user.sees("The same point")
        await user.press("enter")
        await user.sees("✓ merge", "Integer ids are too small. Surely.")
        await user.press("t", "enter")
        await user.sees("What is it really?")
        await user.press("down", "enter")
        await user.type("Misread.", "enter")
        await user.sees("FALSE", "was read as true")
        await user.press("home", "space", "space")
        await user.sees("2 rows selected")
        await user.press("p")
        await user.type("Not this quarter.", "enter")
        await user.sees("OUT 2")
    assert [row.id for row in shop.state.map.rows.values() if row.bucket == "out"] == ["decision", "x1"]


async def test_the_mouse_the_help_and_the_palette_reach_the_same_actions(shop):
    await shop.dive_aside()
    async with on_map(shop, (80, 24)) as user:
        await user.sees("UNKNOWN", "Nobody has rehearsed")
        await user.click("Integer ids")
        await user.sees("one seat only")
        await user.press("question_mark")
        await user.sees("Type to search")
        await user.type("wording", "enter")
        await user.sees("Reword the row")
        await user.press("escape", "ctrl+p", *"Whole packets")
        await user.press(*["backspace"] * 13, *"Packets")
        await user.sees("Read whole packets")
        await user.press("enter")
        await user.sees("as they were sealed")


async def test_the_clerk_is_shown_before_launch_and_can_be_dropped(shop, provider):
    shop.seat("abcd", top="panel = 3", clerk="true")
    provider.script("d", Call("submit_groups", {"groups": []}))
    async with console(shop, brief=shop.root / "briefs/orders.md") as user:
        await user.sees("See who sits")
        await user.press("enter")
        await user.sees("d (xai) at")
        await user.press("c")
        await user.type("Nobody", "enter")
        await user.sees("You confirm the look-alikes")
        await user.press("enter")
        await user.sees("DISAGREE 2", "No clerk")
    assert not provider.requests_for("d")


async def test_a_crash_prints_no_key(shop, monkeypatch, capsys):
    def crash(_screen):
        local = "shop-key-" + "93kd82jd"
        raise RuntimeError(f"Broke with {in_message}" + local[:0])

    in_message = "sk-ant-api03-" + "Zq8x" * 12
    await shop.dive_aside()
    monkeypatch.setattr(MapScreen, "action_packets", crash)
    with pytest.raises(RuntimeError):
        async with on_map(shop) as user:
            await user.sees("DISAGREE")
            await user.press("v")
    printed = capsys.readouterr().err
    assert "macprobe crashed" in printed
    assert "Zq8x" not in printed
    assert "shop-key-93kd82jd" not in printed
    assert user.app.return_code == 1


async def test_a_row_that_has_not_changed_still_shows_a_new_comment_and_a_late_seat(shop):
    await shop.dive_aside()
    async with on_map(shop) as user:
        await user.sees("A B C ")
        assert "✎1" not in user.text
        await user.press("i")
        await user.type("We tried this.", "enter")
        await user.sees("✎1")
        crux = next(line for line in user.lines if "Every write" in line[:40])
        await asyncio.to_thread(shop.file, "late", packet("o1"))
        await user.sees("A B C D ")
        marks = [line.partition("│")[0].split() for line in (crux, *user.lines) if "Every write" in line[:40]]
        assert marks[1][-4:] == [*marks[0][-3:], "·"]
