"""Keys that the user has remapped."""

import ast
import re
from pathlib import Path

import pytest

from macprobe.errors import BadInput, Remedy
from macprobe.tui.keys import KEY_ID, KEYS
from macprobe.tui.keys.remapping import user_keymap
from macprobe.tui.remedies import worded
from tests.support.console import console

SOURCE = Path(__file__).parents[2] / "macprobe" / "tui"


@pytest.fixture
def remap(own_home):
    def write(*lines):
        path = own_home / "config" / "macprobe" / "macprobe.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(["[keys]", *lines]))

    return write


async def test_a_remapped_key_acts_and_is_named_wherever_the_old_one_was(shop, remap):
    await shop.dive_aside()
    of_map = 'map = { rule = "s", staff = "f5", challenge = "f8" }'
    remap(of_map, 'dialog.cancel = "ctrl+g"', 'list.down = "f6"', 'app.palette = "f2"')
    async with console(shop) as user:
        await user.press("enter")
        await user.sees(" s  Rule on it  or f8 to challenge it", "s Rule f8 Challenge")
        await user.press("home", "r", "j", "f6", "s")
        await user.sees("Which side stands?", "│ Every write goes through OrderRepo.", "ctrl+g cancel")
        await user.press("escape")
        assert "Which side stands?" in user.text
        await user.press("ctrl+g", "question_mark", *"staff")
        await user.sees("f5    Staff")
        await user.press("ctrl+g", "f2", *"staff")
        await user.sees("to run later (f5)")


async def test_a_letter_is_still_typed_into_a_field(shop, remap):
    remap('app.quit = "Q"', 'app.help = ["Z", "f3"]')
    async with console(shop) as user:
        await user.sees("Z Help", "Q Quit")
        await user.press("n", *"ZQ?")
        await user.sees("ZQ?", "f3 Help")
        assert "Quit" not in user.text


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ('"map.undo" = "Ctrl+Z"', "ctrl+z"),
        ('map = { undo = "shift+z" }', "Z"),
        ('map.undo = "Z, ctrl+alt+z"', "Z,alt+ctrl+z"),
        ('map.undo = [",", "Del", "percent_sign", "ö"]', "comma,delete,percent_sign,ö"),
        ('map.undo = "ctrl++"', "ctrl+plus"),
        ('map.undo = "z"', "z"),
    ],
)
def test_a_key_is_read_as_people_write_it(remap, line, keys):
    remap(line)
    assert user_keymap() == {"map.undo": keys}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('map.rul = "R"', 'no key has the id "map.rul". Did you mean map.rule?'),
        ('map.undo = "zz"', 'map.undo: "zz" is not a key'),
        ('map.undo = "cmd+z"', 'map.undo: "cmd+z" is not a key'),
        ('map.undo = ""', 'map.undo: "" is not a key'),
        ("map.undo = []", "map.undo needs a key"),
        ('map.undo = "ctrl+i"', "a terminal sends ctrl+i as tab"),
        ('map.undo = "ctrl+q"', "always quits"),
        ('map.undo = "r"', 'map.rule and map.undo would both be "r"'),
        ('map.undo = "?"', 'app.help and map.undo would both be "?"'),
        ('plan.add = "j"', 'list.down and plan.add would both be "j"'),
        ('choose.up = "ctrl+p"', "app.palette and choose.up"),
        ('brief.next = "n"', 'brief.next is used beside a text field, which needs "n"'),
        ('brief.save = "ctrl+w"', 'which needs "ctrl+w"'),
    ],
)
async def test_the_console_does_not_start_with_keys_that_cannot_work(shop, remap, line, complaint):
    remap(line)
    with pytest.raises(BadInput, match=rf"macprobe\.toml: \[keys\]: .*{re.escape(complaint)}"):
        async with console(shop):
            pass


@pytest.mark.parametrize(("line", "complaint"), [("retro.unrate = 9", "in quotes"), ("budget = 3", "above [keys]")])
def test_a_value_that_is_no_key_is_refused_with_the_settings(shop, remap, line, complaint):
    remap(line)
    assert complaint in shop.run("config").stderr


async def test_a_repository_cannot_remap(shop):
    shop.write({"macprobe.toml": '[keys]\nhome.new = "x"\n'})
    assert "only your own settings" in shop.run("trust").stderr
    async with console(shop) as user:
        await user.sees("n New", "only your own settings")


def test_hints_name_ids_that_exist():
    named = {key_id for path in SOURCE.rglob("*.py") for key_id in _ids_in_plain_strings(path)}
    assert "map.challenge" in named
    assert named <= KEYS.keys()


def _ids_in_plain_strings(path):
    strings = (node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant))
    return KEY_ID.findall(" ".join(map(str, strings)))


async def test_a_remedy_names_the_key_of_the_screen_in_front_and_else_the_command(shop, remap):
    await shop.dive_aside("--token-budget", 1)
    remap('tier1.budget = "f7"')
    async with console(shop, size=(400, 45), dive=shop) as user:
        await user.sees("f7 Budget")
        await user.press("enter")
        await user.sees("are used. Press f7 to raise it.")
        assert "macprobe resume" not in user.text
        await user.press("escape")
        await user.sees("n New")
        at_home = worded("Spent.", Remedy("raise_budget", "d"))
        assert at_home == "Spent. Raise it with: macprobe resume d --budget DOLLARS"
