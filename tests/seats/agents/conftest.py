import pytest

from macprobe.seats.agents import Workplace, ask_agent
from macprobe.seats.agents.presets import presets

FROZEN = ["app/main.py", "app/environment.py", "CLAUDE.md", "app/agents.md", "a/.claude/settings.json", "a/b/.env"]
FROZEN += [".codex/config.toml", ".gemini/x", ".opencode/plugin/x.js", "opencode.json", ".mcp.json", "GEMINI.md"]


def export(folder, skip):
    for name in FROZEN:
        if not skip(name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("frozen")


@pytest.fixture
def walls(request, monkeypatch):
    if not request.param:
        monkeypatch.setattr("macprobe.seats.agents.asking.sandbox_problem", lambda: "There is no sandbox.")
    return request.param


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "workspace").mkdir()
    (tmp_path / "workspace/packet.json").write_text("another seat's words")
    return tmp_path / "workspace"


@pytest.fixture
def ask(workspace):
    def ask(seat, prompt="Well?", key=None, said=lambda _: None, search=False):
        return ask_agent(seat, prompt, Workplace(export, (workspace,)), key, said, search=search)

    return ask


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script on PATH under an agent's name, for a user with an empty home."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME", "CLAUDE_CODE_OAUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)

    monkeypatch.delenv("COPILOT_HOME", raising=False)
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "licensed")

    def install(agent, script):
        program = tmp_path / presets()[agent].program
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)

    return install
