import json
import tomllib
from pathlib import Path

import pytest

from macprobe.records.seat import Seat
from macprobe.records.vendors import AGENT_LABS
from macprobe.seats.agents import agent_problem
from macprobe.seats.agents.presets import presets
from macprobe.seats.agents.transcripts import READERS
from macprobe.seats.wire import Fault
from tests.support.coding_agents import EVENTS, KEY, either_way, printing


def test_every_agent_has_a_preset_and_a_reader():
    assert presets().keys() == READERS.keys() == AGENT_LABS.keys()


@pytest.mark.parametrize(
    ("agent", "model", "cost"),
    [("claude-code", "m-1", 0.25), ("codex", None, None), ("gemini-cli", "m-1", None), ("opencode", None, None)],
)
async def test_the_answer_and_its_price_are_read_from_the_events(ask, install, agent, model, cost):
    install(agent, printing(EVENTS[agent]))
    reply = await ask(Seat(name="s", agent=agent))
    assert (reply.text, reply.answered_by, reply.cost, reply.defect) == ("Yes.", model, cost, None)
    assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (100, 30, 20)
    install(agent, printing(EVENTS[agent][:-1] if agent != "codex" else EVENTS[agent][:1]))
    assert "before the end" in (await ask(Seat(name="s", agent=agent))).defect


async def test_an_error_event_is_a_fault_whatever_the_status(ask, install):
    install("claude-code", printing([{"type": "result", "is_error": True, "result": "Not logged in"}]))
    with pytest.raises(Fault, match=r"Not logged in.*claude auth login"):
        await ask(Seat(name="s", agent="claude-code"))


@pytest.mark.parametrize("agent", AGENT_LABS)
def test_a_preset_passes_the_route_keeps_the_key_in_the_environment_and_searches_only_when_asked(agent, tmp_path):
    preset, seat = presets()[agent], Seat(name="s", agent=agent, model="lab/m-1", api_base="http://gateway.test")
    quiet, searching = (preset.setup(seat, KEY, search, Path("/room")) for search in (False, True))
    assert "--model=lab/m-1" in quiet.args
    assert "http://gateway.test" in str(quiet)
    assert KEY in quiet.env.values()
    assert KEY not in str([quiet.args, quiet.settings])
    assert "web" in str(searching).lower()
    assert "web" not in str(quiet).lower().replace("'web_search': 'disabled'", "")
    preset.write_settings(quiet.settings, tmp_path)
    if preset.settings_file:
        parse = tomllib.loads if agent == "codex" else json.loads
        assert parse((tmp_path / preset.settings_file).read_text()) == quiet.settings


@pytest.mark.parametrize(
    ("agent", "effort", "told", "recorded"),
    [
        ("claude-code", None, "--effort=high", "high"),
        ("codex", "low", 'model_reasoning_effort = "low"', "low"),
        ("copilot", "max", "--reasoning-effort=max", "max"),
        ("gemini-cli", "max", '"thinkingLevel": "HIGH"', "high"),
        ("opencode", "low", "--variant=low", "low"),
    ],
)
async def test_effort_is_given_in_the_agents_own_terms_and_recorded(ask, install, agent, effort, told, recorded):
    look = f"""(echo "$@"; cat ~/{presets()[agent].settings_file}) | grep -qF -e '{told}' || exit 9"""
    install(agent, f"{look}\n{printing(EVENTS[agent])}")
    assert (await ask(Seat(name="s", agent=agent, effort=effort))).effort == recorded


def test_geminis_ended_personal_login_is_said_before_launch(install, monkeypatch):
    install("gemini-cli", "exit 9")
    assert agent_problem(Seat(name="s", agent="gemini-cli")) is None
    monkeypatch.delenv("GOOGLE_CLOUD_PROJECT")
    assert "GEMINI_API_KEY" in agent_problem(Seat(name="s", agent="gemini-cli"))
    assert agent_problem(Seat(name="s", agent="gemini-cli", api_key_env="GEMINI_API_KEY")) is None


@either_way
async def test_codex_drops_its_sandbox_only_inside_one_that_cannot_nest(ask, install, walls, monkeypatch):
    install("codex", 'echo "$@" >&2; exit 1')
    for nests in (True, False):
        monkeypatch.setattr("macprobe.seats.agents.launch.SANDBOXES_NEST", nests)
        with pytest.raises(Fault, match="=danger-full-access" if walls and not nests else "=read-only"):
            await ask(Seat(name="s", agent="codex"))


async def test_claude_code_is_told_where_it_may_write(ask, install):
    install("claude-code", f'test "$CLAUDE_CODE_TMPDIR" = "$TMPDIR" || exit 9\n{printing(EVENTS["claude-code"])}')
    assert (await ask(Seat(name="s", agent="claude-code"))).text == "Yes."
