"""Other makers' MCP clients against the server, registered by `connect`. docs/automation.md says how to run them."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from macprobe.records.seat import Seat
from macprobe.seats.agents.launch import prepared
from macprobe.seats.agents.presets import presets
from macprobe.seats.agents.room import empty_room
from tests.support.provider import Call, Provider, Say
from tests.support.shop import IN_SETTLE, claim, files, packet

FINDING = "The nightly job marks every order as paid."
SKILL = "Get a blind review of a change"
UNATTENDED = ("default_tools_approval_mode=approve", "required=true")
MODELS = {"claude-code": "claude-opus-5-5", "codex": "coder", "gemini-cli": "coder", "opencode": "anthropic/coder"}
ARGUMENTS = {
    "claude-code": ["--allowedTools=mcp__macprobe", "--model=claude-opus-5-5", "--print"],
    "codex": ["exec", "--model=coder", *(f"-cmcp_servers.macprobe.{each}" for each in UNATTENDED)],
    "gemini-cli": ["--model=coder", "--skip-trust", "--yolo", "--prompt"],
    "opencode": ["run", "--model=anthropic/coder", "--title=review"],
}


@pytest.fixture
def clients(request):
    if not (folder := request.config.getoption("clients")):
        pytest.skip("it needs --clients=FOLDER")
    return request.config.invocation_params.dir / folder


@pytest.fixture
def user(clients, shop, own_home, monkeypatch):
    """Someone with a branch to review, a key in a variable, and nothing else of this machine's."""
    (programs := own_home / "bin").mkdir()
    for name in ("node", "git", "sh", "bwrap"):
        if found := shutil.which(name):
            (programs / name).symlink_to(found)
    for name in [name for name in os.environ if not name.startswith(("XDG_", "PYTEST_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{clients}/node_modules/.bin:{programs}")
    monkeypatch.setenv("HOME", str(own_home))
    monkeypatch.setenv("HOUSE_KEY", "made-up-key")
    shop.seat("ab", each='api_key_env = "HOUSE_KEY"')
    shop.git("switch", "-qc", "settling")
    shop.commit({"jobs/settle.py": (shop.root / "jobs/settle.py").read_text() + "    cur.close()\n"})
    for seat in "ab":
        shop.provider.script(seat, files(packet("o2", claim(FINDING, IN_SETTLE, kind="problem", severity="blocker"))))
    return shop


def offered(request):
    """How to call each of the server's tools, by its own name."""
    if "mcp__macprobe" in request.tools:
        return {name: partial(Call, name, namespace="mcp__macprobe") for name in ("start_review", "wait", "read")}
    return {re.sub(".*macprobe_+", "", name): partial(Call, name) for name in request.tools if "macprobe" in name}


class Model(Provider):
    """The coding agent's own. Its requests are not ours to hold to the vendors' rules."""

    def refusal(self, request):
        return None

    def step_for(self, received):
        self.requests.append(received)
        tools = offered(received)
        results = re.findall(r'"dive":\s*"([^"]+)",\s*"status":\s*"(\w+)"', received.text)
        if "ToolSearch" in received.tools and "still connecting" in json.dumps(received.body["messages"][-1]):
            return Call("ToolSearch", {"query": "macprobe", "max_results": 10})
        if not tools:
            return Say("There is no macprobe.")
        if not results:
            return tools["start_review"]({"author_family": "anthropic"})
        dive, statuses = results[0][0], [status for _, status in results]
        if set(statuses) == {"running"}:
            return tools["wait"]({"dive": dive})
        return tools["read"]({"dive": dive, "row": "all"}) if statuses.count("done") == 1 else Say("Read it.")


@pytest.fixture
def model(clients):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("a coding agent is run only where loopback is the only network")
    with Model() as model:
        yield model


def register(user, agent, model):
    """Returns the variables that point the agent at the scripted model."""
    preset = presets()[agent]
    if not shutil.which(preset.program):
        pytest.skip(f"{preset.package} is not installed there")
    address = model.url + "/v1" * (agent in ("codex", "opencode"))
    seat = Seat(name="coder", agent=agent, model=MODELS[agent], api_base=address)
    setup = preset.setup(seat, "made-up", search=False, tmp=Path.home())
    kept = {"model_provider", "model_providers", "provider", "security", "privacy", "analytics"}
    preset.write_settings({name: value for name, value in setup.settings.items() if name in kept}, Path.home())
    if agent == "opencode":
        shutil.copytree(Path.home() / ".config", os.environ["XDG_CONFIG_HOME"], dirs_exist_ok=True)
    for outcome in ("written", "current"):
        installed = user.run("connect", agent, "--install", "--json").json["agents"][0]["installed"]
        assert installed == {"server": outcome, "skill": outcome}
    return setup.env | {"XDG_CACHE_HOME": str(Path.home() / "cache")} if agent == "opencode" else setup.env


def run(*command, **options):
    ran = subprocess.run(command, input="", capture_output=True, text=True, timeout=180, check=False, **options)
    assert ran.returncode == 0, ran.stderr + ran.stdout
    return ran.stdout


def test_the_typescript_client_reviews_waits_and_reads(clients, user):
    if not (clients / "node_modules/@modelcontextprotocol/sdk").is_dir():
        pytest.skip("@modelcontextprotocol/sdk is not installed there")
    registration = user.run("connect", "other", "--json").json["agents"][0]["registration"]
    said = json.loads(run("node", Path(__file__).parent / "support/client.mjs", clients, registration))
    assert said["errors"] == [] and {"start_review", "wait", "read"} <= set(said["tools"])
    assert (said["started"]["status"], said["waited"]["status"]) == ("running", "done")
    assert FINDING[:-1] in json.dumps(said["read"]) and said["refused"]["isError"]


@pytest.mark.parametrize("agent", MODELS)
def test_a_coding_agent_finds_the_skill_and_reviews_waits_and_reads(user, model, agent):
    variables = register(user, agent, model)
    printed = run(presets()[agent].program, *ARGUMENTS[agent], "Review my branch.", env=os.environ | variables)
    assert "Read it." in printed
    assert FINDING[:-1] in (last := model.requests[-1].text)
    assert ("macprobe/SKILL.md" if agent == "codex" else SKILL) in last  # Codex lists only the files of skills.
    assert [user.tier1_requests(seat)[0].headers["authorization"] for seat in "ab"] == ["Bearer made-up-key"] * 2


def test_claude_code_as_a_command_seat_loads_the_users_settings_and_gets_no_tool(user, model):
    variables = register(user, "claude-code", model)
    seat = Seat(name="coder", command=["claude", *ARGUMENTS["claude-code"], "Review."], family="anthropic")
    with empty_room(()) as room, prepared(seat, None, room, search=False, exposed=True) as launch:
        assert "There is no macprobe." in run(*launch.command, env=launch.env | variables, cwd=room.evidence)
    assert SKILL in model.requests[-1].text and len(model.requests) > 1


def test_the_server_refuses_a_seat_even_with_only_its_path(tmp_path):
    seat = Seat(name="coder", command=[sys.executable, "-m", "macprobe", "mcp"], family="meta")
    with empty_room(()) as room, prepared(seat, None, room, search=False, exposed=True) as launch:
        stripped = {name: os.environ[name] for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME")}
        stripped["PATH"] = launch.env["PATH"]
        ran = subprocess.run(launch.command, env=stripped, cwd=tmp_path, input=b"", capture_output=True, check=False)
    assert (ran.returncode, ran.stdout) == (2, b"") and b"A seat cannot call macprobe" in ran.stderr
