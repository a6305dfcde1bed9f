"""Nothing that came with a clone acts before it is trusted, by whatever route."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macprobe.records.seat import Seat
from tests.support.provider import Call
from tests.support.shop import BRIEF, PACKETS, claim, files, packet


@given(st.sampled_from(["trial/granite-4.0-350m", "gguf/a.gguf", "openai/a"]), st.booleans(), st.booleans())
def test_every_command_that_a_seat_can_run_is_asked_about(model, has_command, has_key_command):
    commands = {"command": "review-it"} if has_command else {}
    commands |= {"api_key_command": "fetch-it"} if has_key_command else {}
    asked = "\n".join(Seat(name="a", model=model, **commands).permissions())
    assert all(command in asked for command in commands.values())


def as_a_teammate(shop, own_home, settings=""):
    shutil.rmtree(shop.folder / "raw")
    shutil.rmtree(own_home / "state")
    (own_home / "config/macprobe").mkdir(parents=True)
    (own_home / "config/macprobe/macprobe.toml").write_text(settings)
    shop.run("trust")


def test_a_frozen_dive_from_a_clone_reads_no_other_repository(shop, provider, own_home):
    shop.git("clone", "-q", ".", "../other")
    shop.write({"briefs/orders.md": BRIEF.replace("repo: .\n- path: app/orders/", "repo: ../other")})
    shop.run("trust", "briefs/orders.md")
    assert shop.dive("--until", "freeze").status == 0
    as_a_teammate(shop, own_home)
    assert ("outside the workspace" in shop.then("resume").stderr, provider.requests) == (True, [])


@pytest.mark.parametrize(("theirs", "mine"), [("9000", ""), ("5", "budget = 0")])
def test_a_dive_from_a_clone_brings_no_budget_with_it(shop, provider, own_home, theirs, mine):
    shop.dive("--until", "freeze", "--budget", theirs)
    as_a_teammate(shop, own_home, mine)
    assert f"Spend up to ${theirs}" in shop.then("resume", "--token-budget", "500000").stderr
    assert not provider.requests


@pytest.mark.parametrize("line", ["withhold: ..", "audits: /somewhere/else"])
def test_withholding_and_auditing_outside_the_workspace_need_trust(shop, line):
    assert "outside the workspace" in shop.dive(brief=f"{BRIEF}- {line}\n").stderr


def test_a_tilde_that_names_nobody_is_only_a_missing_file(shop):
    assert shop.dive(brief=f"{BRIEF}- file: ~Documents/x.md\n").status == 2


def test_a_model_that_only_reports_its_cost_is_held_to_the_budget(shop, provider):
    seat = f'[[seat]]\nname = "a"\nmodel = "openrouter/a"\napi_base = "{provider.url}/v1"'
    shop.write({"macprobe.toml": seat})
    provider.script("a", Call("list_evidence", {}, billed=4.0), files(PACKETS["a"], billed=4.0))
    result = shop.dive("--config", "macprobe.toml", "--budget", "5")
    assert (result.status, result.json["cost"]) == (4, 4.0)


def test_a_secret_in_a_filed_packet_is_not_kept(shop):
    shop.dive()
    result = shop.file("z", packet("o1", claim("It leaks ghp_" + "Zq8x" * 9)))
    assert "Zq8x" not in json.dumps(result.json) + (shop.folder / "packets/z.json").read_text()
