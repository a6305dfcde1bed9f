import json

import pytest

from macprobe.records.seat import Seat
from macprobe.sandbox import sandbox_problem
from macprobe.seats.agents import Workplace, ask_agent
from macprobe.seats.wire import Fault


def send(**message):
    return f"echo '{json.dumps({'jsonrpc': '2.0', **message})}'\n"


def answer(**outcome):
    """Reads a request and answers it under its id."""
    rest = json.dumps({"jsonrpc": "2.0", **outcome})[1:]
    return f"""id=$(echo "$line" | sed 's/.*"id": *\\([0-9]*\\).*/\\1/'); echo '{{"id":'$id',{rest}'\n"""


def update(**fields):
    return send(method="session/update", params={"sessionId": "s", "update": fields})


def say(text):
    return update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": text})


def request(method, expecting, **params):
    asked = send(id=method, method=method, params={"sessionId": "s", **params})
    return f'{asked}read -r got; echo "$got" | grep -q {expecting} || exit 9\n'


READ = "read -r line\n"
START = READ + answer(result={"protocolVersion": 1}) + READ
SESSION = START + answer(result={"sessionId": "s"}) + READ
END = answer(result={"stopReason": "end_turn"}) + "sleep 60"


async def ask(script, collect=None, **fields):
    seat = Seat(name="s", command=("sh", "-c", script), acp=True, timeout=30, **fields)
    return await ask_agent(seat, "Well?", Workplace(None, (), collect), None, lambda _: None, search=False)


async def test_it_is_refused_all_that_it_asks_and_its_last_words_are_the_answer(tmp_path):
    options = [{"optionId": kind, "name": kind, "kind": kind} for kind in ("allow_once", "reject_once")]
    asks = [
        request("session/request_permission", "reject_once", toolCall={"toolCallId": "t"}, options=options),
        request("session/request_permission", "cancelled", toolCall={"toolCallId": "t"}, options=options[:1]),
        request("fs/write_text_file", "error", path=str(tmp_path / "written"), content="x"),
        request("fs/read_text_file", "error", path=__file__),
    ]
    look = say("Looking.") + update(sessionUpdate="tool_call", toolCallId="t", title="Read")
    reply = await ask(SESSION + look + "".join(asks) + say("Ye") + say("s.") + END)
    assert (reply.text, reply.defect) == ("Yes.", None)
    assert not (tmp_path / "written").exists()


@pytest.mark.sandboxed
async def test_a_builder_is_allowed_to_edit_and_nothing_else():
    options = [{"optionId": kind, "name": kind, "kind": kind} for kind in ("allow_once", "reject_once")]
    asks = [
        request("session/request_permission", given, toolCall={"toolCallId": "t", "kind": kind}, options=options)
        for kind, given in (("edit", "allow_once"), ("execute", "reject_once"))
    ]
    written = []
    await ask(SESSION + "".join(asks) + "touch new\n" + END, lambda folder: written.extend(folder.iterdir()))
    assert [file.name for file in written] == ["new"]


async def test_an_error_and_an_early_exit_are_faults_that_give_the_cause():
    with pytest.raises(Fault, match="Authentication required"):
        await ask(START + answer(error={"code": -32000, "message": "Authentication required"}) + "sleep 60")
    with pytest.raises(Fault, match=r"status 2.*unknown flag"):
        await ask(READ + "echo unknown flag >&2; exit 2")


@pytest.mark.skipif(bool(sandbox_problem()), reason="needs a sandbox")
async def test_of_the_users_home_it_sees_only_what_the_seat_names(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("login", "diary"):
        (tmp_path / name).write_text("mine")
    look = f"grep -q mine ~/login && ! cat {tmp_path}/diary && ! touch ~/login && touch ~/session || exit 9\n"
    assert (await ask(look + SESSION + say("Yes.") + END, folders=("~/login",))).text == "Yes."
