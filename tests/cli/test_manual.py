"""What the manual and the shell are told."""

import re
from pathlib import Path

import pytest
from click.shell_completion import BashComplete
from click.testing import CliRunner

from macprobe.cli import FIRST_STEPS, main
from macprobe.records.seat import Seat
from macprobe.records.settings import Settings

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("typed", "start", "offered"),
    [(["map", "staff", "x", "r1", "--skill"], "sec", ["security"]), (["dive", "b.md", "--seat"], "", ["a", "b", "c"])],
)
def test_completion_knows_skills_and_seats(shop, typed, start, offered):
    completions = BashComplete(main, {}, "macprobe", "").get_completions(typed, start)
    assert [completion.value for completion in completions] == offered


def listed(text):
    return set(re.findall(r"(?m)^  ([a-z][a-z-]*)  ", text))


def test_the_first_help_fits_a_small_terminal_and_the_rest_is_one_step_away(shop):
    first = CliRunner().invoke(main, ["--help"], prog_name="macprobe", terminal_width=78).stdout
    assert len(first.splitlines()) < 24 and "macprobe help" in first
    assert listed(first) == set(FIRST_STEPS) < set(main.commands)
    assert listed(shop.run("help").stdout) == set(main.commands) - {"help"}
    completions = BashComplete(main, {}, "macprobe", "").get_completions([], "")
    assert {each.value for each in completions} == set(main.commands)


@pytest.mark.parametrize("names", [["review"], ["map"], ["map", "rule"]])
def test_help_explains_a_command(shop, names):
    assert shop.run("help", *names).stdout == shop.run(*names, "--help").stdout != ""


@pytest.mark.parametrize("names", [["reveiw"], ["review", "more"]])
def test_help_names_a_command_that_is_not_there(shop, names):
    result = shop.run("help", *names)
    assert result.status == 2 and repr(names[-1]) in result.stderr


def test_completion_knows_dives(shop):
    shop.dive("--until", "freeze")
    assert [each.value for each in BashComplete(main, {}, "macprobe", "").get_completions(["show"], "2")] == [
        shop.folder.name
    ]
    assert "_MACPROBE_COMPLETE" in shop.run("completion", "zsh").stdout


def test_the_settings_page_names_every_setting_and_its_example_loads(shop):
    page = (ROOT / "docs/reference.md").read_text()
    assert [name for name in (*Settings.model_fields, *Seat.model_fields) if f"`{name}`" not in page] == []
    shop.write({"example.toml": re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]})
    assert shop.run("config", "--config", "example.toml", "--json").json["panel"]["value"] == 3


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_in_the_manual_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks/README.md"]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text())]
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []
