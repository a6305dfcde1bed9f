import asyncio
import json
import subprocess
import sys
import tempfile
import tomllib
import uuid
from pathlib import Path

import pytest

from macprobe.records.seat import Seat
from macprobe.records.vendors import AGENT_LABS
from macprobe.sandbox import sandbox_problem
from macprobe.seats.agents import Workplace, agent_problem, ask_agent
from macprobe.seats.agents.presets import presets
from macprobe.seats.agents.transcripts import READERS
from macprobe.seats.wire import Fault
from tests.support.processes import eventually, running

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
sandboxed = pytest.mark.skipif(sys.platform != "linux" or bool(sandbox_problem()), reason="needs bubblewrap")
either_way = pytest.mark.parametrize("walls", [pytest.param(True, marks=sandboxed), False], indirect=True)

KEY = "the-seats-own-key"
FROZEN = ["app/main.py", "app/environment.py", "CLAUDE.md", "app/agents.md", "a/.claude/settings.json", "a/b/.env"]
FROZEN += [".codex/config.toml", ".gemini/x", ".opencode/plugin/x.js", "opencode.json", ".mcp.json", "GEMINI.md"]

# Each agent's events, cut down to the fields that are read: a look at a file, then the answer.
EVENTS = {
    "claude-code": [
        {"type": "assistant", "message": {"model": "m-1", "content": [{"type": "text", "text": "Looking."}]}},
        {
            "type": "result",
            "result": "Yes.",
            "total_cost_usd": 0.25,
            "usage": {"input_tokens": 70, "cache_read_input_tokens": 30, "output_tokens": 20},
        },
    ],
    "codex": [
        {"type": "item.completed", "item": {"type": "agent_message", "text": "Looking."}},
        {"type": "error", "message": "Reconnecting"},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "Yes."}},
        {"type": "turn.completed", "usage": {"input_tokens": 100, "cached_input_tokens": 30, "output_tokens": 20}},
    ],
    "copilot": [
        {"type": "assistant.message", "data": {"model": "m-1", "content": "Looking."}},
        {"type": "assistant.message", "data": {"model": "m-1", "content": "Yes."}},
        {"type": "result", "exitCode": 0},
    ],
    "gemini-cli": [
        {"type": "message", "role": "assistant", "content": "Looking."},
        {"type": "tool_use", "tool_name": "read_file"},
        {"type": "message", "role": "assistant", "content": "Ye"},
        {"type": "message", "role": "assistant", "content": "s."},
        {"type": "result", "stats": {"input_tokens": 100, "cached": 30, "output_tokens": 20, "models": {"m-1": {}}}},
    ],
    "opencode": [
        {"type": "text", "part": {"text": "Looking."}},
        {"type": "step_finish", "part": {"reason": "tool-calls", "cost": 0, "tokens": {"input": 70, "output": 5}}},
        {"type": "step_start"},
        {"type": "text", "part": {"text": "Yes."}},
        {"type": "step_finish", "part": {"reason": "stop", "tokens": {"output": 15, "cache": {"read": 30}}}},
    ],
}


def export(folder, skip):
    for name in FROZEN:
        if not skip(name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("frozen")


def shell(script, **fields):
    return Seat(name="s", command=("sh", "-c", script), **fields)


def lingering(mark):
    """Leaves a child in a session of its own. The whole mark is in that child's arguments alone."""
    return f'm={mark[:8]}; setsid sh -c "echo up; sleep 60; : ${{m}}{mark[8:]}" &'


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


def printing(events):
    return "cat <<'END'\nA banner\n[1]\n" + "\n".join(map(json.dumps, events)) + "\nEND"


@either_way
async def test_a_200_kb_prompt_arrives_whole_on_stdin_or_in_a_file(ask, walls):
    prompt, said = "é$(x)\n" * 30_000, []
    reply = await ask(shell("cat"), prompt, said=said.append)
    assert reply.text == "".join(said) == prompt
    assert (reply.cost, reply.defect, reply.exposed) == (None, None, not walls)
    assert reply.input_tokens == reply.output_tokens == 60_000
    assert (await ask(Seat(name="s", command=("cat", "-", "{prompt_file}")), prompt)).text == prompt
    assert (await ask(shell("echo unread"), prompt)).text == "unread\n"


async def test_the_export_holds_no_agent_configuration_and_is_removed(ask):
    folder, *found = (await ask(shell("pwd; find . -type f | sort"))).text.split()
    assert found == ["./app/environment.py", "./app/main.py"]
    assert not Path(folder).parent.exists()


async def test_the_export_is_not_made_beneath_agent_configuration(ask, tmp_path, monkeypatch):
    (tmp_path / "CLAUDE.md").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert not Path((await ask(shell("pwd"))).text).is_relative_to(tmp_path)


@sandboxed
async def test_only_the_seats_own_script_is_seen_of_the_workspace(ask, workspace):
    script = workspace / "review.sh"
    script.write_text(
        f"#!/bin/sh\nls {workspace}; for p in . app/main.py /usr $0 $TMPDIR; do test -w $p; echo $?; done"
    )
    script.chmod(0o755)
    for command in ((str(script),), ("sh", str(script))):
        assert (await ask(Seat(name="s", command=command))).text.split() == ["review.sh", "1", "1", "1", "1", "0"]


@sandboxed
async def test_the_workspaces_lib_is_not_taken_for_a_part_of_its_script(ask, workspace):
    for name in ("bin", "lib"):
        (workspace / name).mkdir()
    (workspace / "bin/review").write_text(f"#!/bin/sh\nls {workspace}")
    (workspace / "bin/review").chmod(0o755)
    assert (await ask(Seat(name="s", command=(str(workspace / "bin/review"),)))).text == "bin\n"


@sandboxed
async def test_a_folder_outside_the_temporary_one_is_hidden_too():
    here, look = Path(__file__).parent, shell(f"ls {Path(__file__).parent} 2>/dev/null; echo end")
    assert (await ask_agent(look, "", Workplace(None, (here,)), None, print, search=False)).text == "end\n"


@sandboxed
async def test_a_seat_cannot_see_anothers_room(ask):
    told = asyncio.Queue()
    other = asyncio.create_task(ask(shell("pwd; sleep 60"), said=told.put_nowait))
    room = Path((await told.get()).strip())
    assert room.exists()
    assert (await ask(shell(f"test -e {room.parent}; echo $?"))).text == "1\n"
    other.cancel()
    await asyncio.wait([other])


@either_way
async def test_only_named_variables_and_the_seats_key_reach_it(ask, walls, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another-vendors")
    monkeypatch.setenv("REGION", "north")
    reply = await ask(shell("env; echo ${#MINE}", env=("REGION",), api_key_env="MINE"), key=KEY)
    assert {"REGION=north", "MINE=[key]", str(len(KEY))} <= set(reply.text.split())
    assert "another-vendors" not in reply.text


async def test_a_failure_quotes_the_end_of_stderr_without_keys(ask):
    script = "seq 99999 >&2; echo 401 for $MACPROBE_API_KEY and sk-0123456789abcdefghij >&2; echo half; exit 7"
    with pytest.raises(Fault, match=r"status 7.*401 for \[key\] and \[key\].*Check its key") as raised:
        await ask(shell(script), key=KEY)
    assert raised.value.kind == "auth"
    assert len(str(raised.value)) < 900


async def test_no_output_is_a_defect_and_endless_output_a_fault(ask):
    assert "no answer" in (await ask(shell("echo"))).defect
    with pytest.raises(Fault, match="more than 2 MB"):
        await ask(shell("yes"))


@linux
@either_way
@pytest.mark.parametrize("ending", ["exit", "cancel", "timeout"])
async def test_no_child_is_left(ask, walls, ending):
    mark, up = uuid.uuid4().hex, asyncio.Event()
    script = lingering(mark) + (" sleep 0.2" if ending == "exit" else " wait")
    seat = shell(script, timeout=0.7 if ending == "timeout" else 30)
    task = asyncio.create_task(ask(seat, said=lambda _: up.set()))
    if ending == "cancel":
        await up.wait()
        assert running(mark)
        task.cancel()
    await asyncio.wait([task])
    assert not running(mark)
    if ending == "timeout":
        assert task.exception().kind == "timeout"


@linux
@either_way
def test_killing_macprobe_leaves_no_child_and_no_room(walls):
    mark = uuid.uuid4().hex
    code = f"""
import asyncio, sys
from macprobe.records.seat import Seat
from macprobe.seats.agents import Workplace, ask_agent, asking
asking.sandbox_problem = lambda: {None if walls else "none"!r}
seat = Seat(name="s", command=("sh", "-c", sys.argv[1]))
asyncio.run(ask_agent(seat, "", Workplace(None, ()), None, lambda text: print(text, flush=True), search=False))
"""
    command = [sys.executable, "-c", code, f"pwd; {lingering(mark)} wait"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        room = Path(parent.stdout.readline().strip())
        eventually(lambda: running(mark))
        assert room.exists()
        parent.kill()
    eventually(lambda: not running(mark) and not room.exists())


def test_a_program_that_cannot_start_is_named_with_its_remedy(tmp_path, monkeypatch):
    assert agent_problem(shell(":")) is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "npm install -g @openai/codex" in agent_problem(Seat(name="s", agent="codex"))
    assert "chmod" in agent_problem(Seat(name="s", command=(str(Path(tempfile.mkstemp(dir=tmp_path)[1])),)))
    assert "provider/model" in agent_problem(Seat(name="s", agent="opencode", api_key_env="KEY"))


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


async def test_copilot_borrows_its_login_and_cannot_change_it(ask, install, tmp_path, monkeypatch):
    monkeypatch.setenv("COPILOT_GITHUB_TOKEN", "subscription")
    saved = tmp_path / "home/.copilot/config.json"
    saved.parent.mkdir(parents=True)
    saved.write_text("// mine")
    lent = 'cd ~/.copilot; grep -q mine config.json && test "$COPILOT_GITHUB_TOKEN" = subscription || exit 9'
    install("copilot", f"{lent}\necho changed > config.json\n{printing(EVENTS['copilot'])}")
    reply = await ask(Seat(name="s", agent="copilot"))
    assert (reply.text, reply.answered_by, reply.effort, reply.defect) == ("Yes.", "m-1", None, None)
    assert saved.read_text() == "// mine"


def login(access="a1", refresh="r1", **more):
    return json.dumps({"tokens": {"access_token": access, "refresh_token": refresh, **more}})


@pytest.fixture
def saved_login(tmp_path):
    (tmp_path / "home/.codex").mkdir(parents=True)
    (tmp_path / "home/.codex/auth.json").write_text(login(scope="all"))
    return tmp_path / "home/.codex/auth.json"


saving = pytest.mark.parametrize("save", ["> auth.json", "> next; mv next auth.json"])


@either_way
@saving
async def test_an_agent_keeps_its_login_and_leaves_no_session(ask, install, saved_login, walls, save):
    saved_login.with_name("history").touch()
    checks = "cd ~/.codex && grep -q r1 auth.json && test ! -e history && touch session"
    install("codex", f"{checks} || exit 9\nprintf %s '{login('a2', 'r2')}' {save}\n{printing(EVENTS['codex'])}")
    assert (await ask(Seat(name="s", agent="codex"))).text == "Yes."
    assert (saved_login.read_text(), saved_login.stat().st_mode & 0o777) == (login("a2", "r2"), 0o600)
    assert sorted(path.name for path in saved_login.parent.iterdir()) == ["auth.json", "history"]


@saving
@pytest.mark.parametrize(
    "left", ["", " ", "{}", "null", "Error", login()[:-3], login("", ""), login("a2", None), '{"error": "expired"}']
)
async def test_a_failed_renewal_leaves_the_good_login(ask, install, saved_login, save, left):
    install("codex", f"cd ~/.codex; printf %s '{left}' {save}; exit 1")
    with pytest.raises(Fault):
        await ask(Seat(name="s", agent="codex"))
    assert saved_login.read_text() == login(scope="all")


async def test_a_renewal_reaches_the_user_and_other_seats_while_the_calls_run(ask, install, saved_login):
    renew = f"printf %s '{login('a2', 'r2')}' > auth.json; sleep 60"
    wait = "until grep -q r2 auth.json; do sleep 0.05; done"
    install("codex", f"cd ~/.codex; if grep -q renew; then {renew}; fi; {wait}\n{printing(EVENTS['codex'])}")
    seat = Seat(name="s", agent="codex", timeout=30)
    waiting, renewing = asyncio.create_task(ask(seat)), asyncio.create_task(ask(seat, "renew"))
    assert (await waiting).text == "Yes."
    assert saved_login.read_text() == login("a2", "r2")
    renewing.cancel()
    await asyncio.wait([renewing])


async def test_the_login_is_not_lent_to_a_seat_with_another_address(ask, install, tmp_path, monkeypatch):
    (tmp_path / "home/.claude").mkdir(parents=True)
    (tmp_path / "home/.claude/.credentials.json").touch()
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "subscription")
    lent = 'test -e ~/.claude/.credentials.json -o -n "$CLAUDE_CODE_OAUTH_TOKEN" && exit 9'
    install("claude-code", f"{lent}\n{printing(EVENTS['claude-code'])}")
    assert (await ask(Seat(name="s", agent="claude-code", api_base="http://gateway.test"))).text == "Yes."
    with pytest.raises(Fault, match="status 9"):
        await ask(Seat(name="s", agent="claude-code"))
