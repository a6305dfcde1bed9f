import asyncio
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

from macprobe.records.seat import Seat
from macprobe.seats.agents import Workplace, agent_problem, ask_agent
from macprobe.seats.wire import Fault
from tests.support.coding_agents import KEY, either_way, sandboxed
from tests.support.processes import eventually, running

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def shell(script, **fields):
    return Seat(name="s", command=("sh", "-c", script), **fields)


def lingering(mark):
    """Leaves a child in a session of its own. The whole mark is in that child's arguments alone."""
    return f'm={mark[:8]}; setsid sh -c "echo up; sleep 60; : ${{m}}{mark[8:]}" &'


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
