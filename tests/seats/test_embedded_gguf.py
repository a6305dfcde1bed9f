"""Any GGUF file on the embedded server, from this machine or from a loopback stand-in for Hugging Face."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from macprobe.errors import SeatFailed
from macprobe.seats.embedded import EmbeddedServers
from macprobe.seats.embedded.weights import gguf_file
from macprobe.seats.wire import Fault, Request, Route
from tests.seats.test_embedded import GRANITE, chat, unwatched
from tests.seats.test_gateway import READ


@pytest.fixture
def servers():
    with closing(EmbeddedServers()) as servers:
        yield servers


@pytest.fixture
def granite():
    return gguf_file(GRANITE, lambda *_: None)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.files.get(self.path)
        self.send_response(404 if content is None else 200)
        for name, value in {"x-repo-commit": "a" * 40, "etag": '"e"', "content-length": len(content or b"")}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.files.get(self.path, b""))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The files that it serves, by path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        yield server.files
        server.shutdown()


@pytest.mark.parametrize(
    ("content", "words"), [(None, "There is no file"), (b"<html>", "not a GGUF file"), (b"GGUF?", "Could not load")]
)
async def test_a_bad_file_is_named(servers, tmp_path, content, words):
    if content:
        (tmp_path / "my model.gguf").write_bytes(content)
    with pytest.raises(SeatFailed, match=words) as raised:
        await servers.endpoint(f"gguf/{tmp_path}/my model.gguf", unwatched)
    assert "my model.gguf" in str(raised.value)


@pytest.mark.parametrize("place", ["owner/repo", "owner/repo/../../../x.gguf", "owner/repo/x.gguf@.."])
def test_a_malformed_hub_name_is_answered_with_the_form(hub, place):
    with pytest.raises(SeatFailed, match="OWNER/REPO/FILE"):
        gguf_file(f"gguf/hf:{place}", lambda *_: None)


@pytest.mark.parametrize(("file", "words"), [("absent", "Could not download.*404"), ("page", "not a GGUF file")])
async def test_a_bad_hub_file_is_not_kept(servers, hub, tmp_path, file, words):
    hub["/owner/repo/resolve/main/page.gguf"] = b"<html>"
    with pytest.raises(SeatFailed, match=words):
        await servers.endpoint(f"gguf/hf:owner/repo/{file}.gguf", unwatched)
    assert not list(tmp_path.rglob("*.gguf"))


async def test_every_part_of_a_split_model_is_fetched(servers, hub, tmp_path):
    names = [f"big-0000{number}-of-00002.gguf" for number in (1, 2)]
    hub |= {f"/owner/repo/resolve/v1/Q4/{name}": b"GGUF?" for name in names}
    with pytest.raises(SeatFailed, match="Could not load"):
        await servers.endpoint(f"gguf/hf:owner/repo/Q4/{names[0]}@v1", unwatched)
    assert sorted(path.name for path in tmp_path.rglob("Q4/*.gguf")) == names


@pytest.mark.real_model
async def test_a_local_file_calls_tools_within_its_context(servers, gateway, granite):
    endpoint = await servers.endpoint(f"gguf/{granite}", unwatched, context=1024)

    async def ask(words):
        messages = [{"role": "user", "content": words}]
        request = Request(model="openai/local", messages=messages, tools=[READ], max_tokens=60, temperature=0)
        return await gateway.complete(request, Route(**vars(endpoint)), lambda *_: None)

    [call] = (await ask("Read the file at the path main.py.")).tool_calls
    assert (call.name, json.loads(call.arguments)) == ("read", {"path": "main.py"})
    with pytest.raises(Fault) as raised:
        await ask("word " * 2000)
    assert raised.value.kind == "context"


@pytest.mark.real_model
async def test_a_hub_file_is_served_and_fetched_once(granite, servers, hub):
    hub["/owner/repo/resolve/main/granite.gguf"] = granite.read_bytes()
    for _ in range(2):
        endpoint = await servers.endpoint("gguf/hf:owner/repo/granite.gguf", unwatched, context=512)
        assert "Paris" in chat(endpoint, "What is the capital of France?")["message"]["content"]
        servers.close()
        hub.clear()
