"""Registering the server and the skill with coding agents, in a home of the test's making."""

import json
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from macprobe.cli import main
from macprobe.formats import jsonc
from macprobe.store.checksums import with_checksum
from macprobe.store.skills import find_skills

STARTS = [sys.executable, "-P", "-m", "macprobe", "mcp"]
SKILL = ".agents/skills/macprobe/SKILL.md"
FILES = {
    "codex": ".codex/config.toml",
    "gemini-cli": ".gemini/settings.json",
    "opencode": "config/opencode/opencode.jsonc",
}
THEIRS = {
    "codex": '# Mine\nmodel   = "x"  # why\n\n[mcp_servers.other]\ncommand = "é"',
    "gemini-cli": '{\n\t// "mcpServers": {\n\t"a": {"mcpServers": {}},\n'
    '\t"mcpServers": { "other": {"env": {"K": "$K"}}, }\n}',
    "opencode": '/* { */ {"$schema": "https://opencode.ai/config.json"} // mine',
}


@pytest.fixture
def home(own_home, tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(own_home))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return own_home


def connect(*arguments):
    return CliRunner().invoke(main, ["connect", *arguments], catch_exceptions=False)


def installed(agent):
    return json.loads(connect(agent, "--install", "--json").stdout)["agents"][0]["installed"]


def put(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def program(name, script=""):
    put(Path(name), f"#!/bin/sh\n{script}").chmod(0o755)


def is_within(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


def test_it_prints_for_the_agents_on_path_and_writes_nothing(home):
    assert '"mcpServers"' in connect().stdout
    assert connect("--install").exit_code == 2
    program("codex")
    printed = connect().stdout
    assert "[mcp_servers.macprobe]" in printed and "## When it is not" in printed and "mcpServers" not in printed
    assert [path.name for path in home.iterdir() if path.name != "state"] == []


@pytest.mark.parametrize("saved", [str, lambda text: text.replace("\n", "\r\n"), "\ufeff".__add__, lambda _: ""])
@pytest.mark.parametrize("agent", FILES)
def test_installing_only_inserts_and_can_be_repeated(home, agent, saved):
    real = put(home / "dotfiles/file", before := saved(THEIRS[agent]))
    real.chmod(0o600)
    (link := home / FILES[agent]).parent.mkdir(parents=True)
    link.symlink_to(real)
    assert installed(agent) == {"server": "written", "skill": "written"}
    after = real.read_bytes().decode()
    assert is_within(before, after) and link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert after.count("\r\n") in (0, after.count("\n"))
    read = tomllib.loads(after.removeprefix("\ufeff")) if agent == "codex" else jsonc.loads(after)
    entry = read[{"codex": "mcp_servers", "gemini-cli": "mcpServers", "opencode": "mcp"}[agent]]["macprobe"]
    assert STARTS in (entry["command"], [entry["command"], *entry.get("args", [])])
    assert installed(agent) == {"server": "current", "skill": "current"}
    assert real.read_bytes().decode() == after


def test_a_seats_key_is_passed_on_by_name_and_never_by_value(home, monkeypatch):
    monkeypatch.setenv("HOUSE_KEY", "made-up-value")
    file = put(home / "seats.toml", '[[seat]]\nname = "a"\nmodel = "openai/a"\napi_key_env = "HOUSE_KEY"')
    for agent, named in (("codex", '"HOUSE_KEY",'), ("gemini-cli", '"HOUSE_KEY": "$HOUSE_KEY"')):
        assert connect(agent, "--install", "--config", file).exit_code == 0
        written = (home / FILES[agent]).read_text()
        assert named in written and str(file) in written and "made-up-value" not in written


@pytest.mark.parametrize(
    ("agent", "content"),
    [("codex", "mcp_servers = {}"), ("codex", "= 1"), ("gemini-cli", '{"a": '), ("gemini-cli", "[]"),
     ("opencode", '{"mcp": null}'), ("opencode", "{}".encode("utf-16"))],
)  # fmt: skip
def test_a_file_that_cannot_take_it_is_named_and_left_alone(home, agent, content):
    before = put(file := home / FILES[agent], content).read_bytes()
    refused = connect(agent, "--install")
    assert refused.exit_code == 2 and str(file) in refused.stderr and file.read_bytes() == before


def test_the_users_own_entry_and_skill_are_kept_and_an_old_skill_is_renewed(home):
    file = put(home / FILES["codex"], theirs := '[mcp_servers.macprobe]\ncommand = "mine"\n')
    put(home / SKILL, with_checksum("An earlier release's."))
    assert installed("codex") == {"server": "kept", "skill": "written"}
    skill = put(home / SKILL, edited := (home / SKILL).read_text().replace("risky", "large"))
    assert installed("codex") == {"server": "kept", "skill": "kept"}
    assert (file.read_text(), skill.read_text()) == (theirs, edited)


def test_claude_code_is_asked_to_add_it_itself(home):
    assert "not on PATH" in connect("claude-code", "--install").stderr
    program("claude", "echo locked >&2; exit 1")
    assert "failed: locked" in connect("--install").stderr
    program("claude", 'echo "$@" > "$HOME/asked"')
    assert installed("claude-code") == {"server": "written", "skill": "written"}
    assert (home / "asked").read_text() == f"mcp add --scope user macprobe -- {' '.join(STARTS)}\n"
    assert (home / ".claude/skills/macprobe/SKILL.md").is_file()


def test_the_skill_is_no_specialist_even_in_a_shared_folder(home, tmp_path):
    installed("codex")
    (home / "config/macprobe").mkdir(parents=True)
    (home / "config/macprobe/skills").symlink_to(home / ".agents/skills")
    shelf = find_skills(tmp_path)
    assert "macprobe" not in shelf.skills and not shelf.problems


WORDS = st.sampled_from(["mcp", "{", "}", '"', "//", "/*", ",}", "\\", '"mcp": {'])
OBJECTS = st.recursive(st.dictionaries(WORDS, WORDS), lambda inner: st.dictionaries(WORDS, inner), max_leaves=5)


@settings(max_examples=50)
@given(st.dictionaries(WORDS, OBJECTS), st.sampled_from([None, 2, "\t"]))
def test_a_member_is_added_and_nothing_else_changes(before, indent):
    after = json.loads(jsonc.with_member(json.dumps(before, indent=indent), "mcp", "new", [1]))
    assert after == before | {"mcp": before.get("mcp", {}) | {"new": [1]}}
