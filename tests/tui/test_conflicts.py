from macprobe.method.gate.editor import MapEditor
from macprobe.records.map.edits import Rule
from macprobe.store.dive import DiveFolder
from macprobe.views.json import report
from tests.support.console import console


async def test_a_second_ruling_is_shown_beside_the_first_and_settled_with_one_key(shop):
    await shop.dive_aside()
    dive = shop.workspace.open_dive(shop.folder.name)
    MapEditor(dive).apply(Rule(rows=("r1",), side="for", why="It reproduces."))
    MapEditor(DiveFolder(dive.folder, "Ben")).apply(Rule(rows=("r1",), side="against", why="Only on [b]Windows."))
    dive.refresh()
    assert [side["by"] for side in report(dive.state)["conflicts"][0]["sides"]] == [dive.operator, "Ben"]
    async with console(shop, (80, 24), dive=dive) as user:
        await user.press("slash")
        await user.type("conflict", "enter")
        await user.sees("ruled true: It reproduces.", "Ben ruled false: Only on [b]Windows.", "Settle it")
        await user.press("X")
        await user.sees("Which do you keep?")
        await user.press("down", "enter")
        await user.sees("✓ settle r1")
    dive.refresh()
    assert (dive.state.map.row("r1").ruling.by, dive.state.map.row("r1").held) == ("Ben", "against")


async def test_a_colleague_comments_objects_and_cosigns(shop):
    await shop.dive_aside()
    dive = shop.workspace.open_dive(shop.folder.name)
    MapEditor(dive).apply(Rule(rows=("x1",), side="against", why="The nightly job."))
    MapEditor(dive).apply(Rule(rows=("decision",), side="o2", why="It sees every write."))
    MapEditor(dive).park([row.id for row in dive.state.map.holding_gate], "Later.")
    shop.git("config", "user.name", "Ben")
    async with console(shop, (80, 24), dive=dive) as user:
        await user.press("slash")
        await user.type("Every write", "enter", "i")
        await user.type("We tried this.", "enter", "O")
        await user.sees("Integrator ruled: The nightly job.")
        await user.type("It is being removed.", "enter", "Y")
        await user.sees("Co-sign as Ben?")
        await user.press("y")
        await user.sees("co-signed by Ben")
    state = shop.state
    assert [(each.by, each.said.text) for each in state.team.objections] == [("Ben", "It is being removed.")]
    assert ([each.by for each in state.team.cosignatures], state.gate) == (["Ben"], "unsigned")
    assert "We tried this." in shop.then("show").stdout


async def test_a_colleague_is_not_asked_to_cosign_a_map_that_cannot_be_signed(shop):
    await shop.dive_aside()
    shop.git("config", "user.name", "Ben")
    async with console(shop, (80, 24), dive=shop) as user:
        await user.sees("O to object")
        assert "co-sign" not in user.text
        await user.press("Y")
        await user.sees("Staff, rule on or park")
        assert "Co-sign as" not in user.text
