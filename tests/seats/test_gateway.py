"""The gateway, through real litellm, against a loopback provider in each wire format."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from email.utils import formatdate

import pytest

from macprobe.seats.gateway import Gateway
from macprobe.seats.spawning import worker_environment
from macprobe.seats.wire import Fault, ModelFacts, Request, Route
from tests.support.provider import Call, Cut, Fail, Provider, Say, Stall
from tests.support.provider.steps import SIGNATURE

PATIENCE = 60  # Only so that a broken test ends.
KEY = "seat-key-0123456789"
QUESTION = {"role": "user", "content": "Which option?"}
PARAMETERS = {"type": "object", "properties": {"path": {"type": "string"}}}
READ = {"type": "function", "function": {"name": "read", "description": "Read a file.", "parameters": PARAMETERS}}
FORMATS = {
    "chat": ("openai/", "/v1", "gpt-4o"),
    "anthropic": ("anthropic/", "", "claude-sonnet-4-5"),
    "gemini": ("gemini/", "/v1beta", "gemini-2.5-pro"),
    "responses": ("openai/responses/", "/v1", "gpt-4o"),
}


def only(*formats):
    return pytest.mark.parametrize("seat", formats, indirect=True)


@dataclass
class Seat:
    gateway: Gateway
    provider: Provider
    prefix: str = "openai/"
    path: str = "/v1"
    priced_model: str = ""

    async def ask(self, step, model="m", key=KEY, on_text=lambda _: None, **fields):
        self.provider.script(model, step)
        request = Request(**{"model": self.prefix + model, "messages": [QUESTION], "max_tokens": 64, **fields})
        return await self.gateway.complete(request, Route(api_base=self.provider.url + self.path, api_key=key), on_text)

    async def fault(self, step, **fields):
        with pytest.raises(Fault) as raised:
            await self.ask(step, **fields)
        return raised.value

    async def stalled_call(self):
        arrived = threading.Event()
        call = asyncio.create_task(self.ask(lambda _: arrived.set() or Stall(), model="slow"))
        assert await asyncio.to_thread(arrived.wait, PATIENCE)
        return call


@pytest.fixture(params=FORMATS)
def seat(request, gateway, provider):
    return Seat(gateway, provider, *FORMATS[request.param])


@pytest.fixture
def chat(gateway, provider):
    return Seat(gateway, provider)


class TestReplies:
    async def test_text_streams_and_is_counted(self, seat):
        deltas = []
        reply = await seat.ask(Say("Dual-write, café", usage=(120, 7), cached=40), on_text=deltas.append)
        assert deltas == ["Dual-wri", "te, café"]
        assert (reply.text, reply.defect) == ("Dual-write, café", None)
        assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (120, 40, 7)

    async def test_tool_call_and_reasoning_stream(self, seat):
        deltas = []
        reply = await seat.ask(Call("read", {"path": "a.py"}, thinking="Hmm."), tools=[READ], on_text=deltas.append)
        [call] = reply.tool_calls
        assert (call.name, json.loads(call.arguments), reply.defect) == ("read", {"path": "a.py"}, None)
        assert "".join(deltas) == "Hmm." + call.arguments
        assert seat.provider.requests[0].tools == ["read"]

    @only("anthropic", "gemini", "responses")
    async def test_replayed_message_keeps_its_thinking_signature(self, seat):
        first = await seat.ask(Call("read", {"path": "a.py"}, thinking="Hmm."), tools=[READ])
        result = {"role": "tool", "tool_call_id": first.tool_calls[0].id, "content": "print(1)"}
        await seat.ask(Say("Done"), tools=[READ], messages=[QUESTION, first.message, result])
        sent = seat.provider.requests[1].text.splitlines()
        assert sent.count(SIGNATURE) == 1
        assert "print(1)" in sent

    @pytest.mark.parametrize(("named", "recorded"), [("another", "another"), ("", None)])
    async def test_answered_by_is_the_providers_word(self, seat, named, recorded):
        assert (await seat.ask(Say("Yes", answered_by=named))).answered_by == recorded

    async def test_unknown_price_is_not_zero(self, seat):
        assert (await seat.ask(Say("Yes"))).cost is None

    async def test_cost_follows_the_known_price(self, seat):
        facts = await seat.gateway.facts(seat.prefix + seat.priced_model)
        reply = await seat.ask(Say("Yes", usage=(1000, 50)), model=seat.priced_model)
        assert reply.cost == pytest.approx(1000 * facts.input_price + 50 * facts.output_price)

    @pytest.mark.parametrize("model", ["openai/never-heard-of", "nonsense", "hosted_vllm/gpt-4o"])
    async def test_facts_of_an_unknown_model_are_unknown(self, gateway, model):
        assert await gateway.facts(model) == ModelFacts()

    @pytest.mark.parametrize(("model", "price"), [("codestral/codestral-latest", None), ("ollama_chat/llama3", 0)])
    async def test_a_zero_on_the_map_is_believed_only_of_a_free_model(self, gateway, model, price):
        facts = await gateway.facts(model)
        assert facts.context_tokens
        assert facts.input_price == price

    async def test_only_what_was_asked_for_is_sent(self, chat):
        await chat.ask(Say("Yes"))
        await chat.ask(Say("{}"), temperature=0, response_schema=PARAMETERS)
        plain, constrained = (received.body for received in chat.provider.requests)
        assert not plain.keys() & {"temperature", "response_format", "tools", "tool_choice"}
        assert (plain["max_tokens"], plain["stream_options"]) == (64, {"include_usage": True})
        assert (constrained["temperature"], constrained["response_format"]["json_schema"]["schema"]) == (0, PARAMETERS)


class TestDefects:
    @pytest.mark.parametrize(
        ("step", "words"),
        [
            (Say(""), ["empty"]),
            (Say("", thinking="On and on", finish="length"), ["token limit before"]),
            (Say("Half a", finish="length"), ["token limit"]),
            (Say("Half a", finish="filter"), ["filter", "refused"]),
            (Say("I will not", finish="refusal"), ["filter", "refused"]),
            (Say("Half a", finish="error"), ["error"]),
        ],
    )
    async def test_a_bad_ending_is_named(self, seat, step, words):
        reply = await seat.ask(step)
        assert any(word in reply.defect for word in words)

    @only("chat", "anthropic", "responses")
    async def test_tool_call_cut_at_the_limit(self, seat):
        reply = await seat.ask(Call("read", '{"path": "a', finish="length"), tools=[READ])
        assert "token limit" in reply.defect
        assert reply.output_tokens == 20

    @pytest.mark.parametrize("prefix", ["xai/", "deepseek/", "openrouter/"])
    async def test_an_error_that_litellm_calls_a_stop(self, gateway, provider, prefix):
        assert "error" in (await Seat(gateway, provider, prefix).ask(Say("Half a", finish="error"))).defect

    @only("anthropic")
    async def test_a_paused_turn_is_not_the_token_limit(self, seat):
        assert "pause_turn" in (await seat.ask(Say("Searching", finish="pause_turn"))).defect


class TestFaults:
    @pytest.mark.parametrize(
        ("status", "kind", "remedy", "passing"),
        [
            (400, "rejected", "settings", False),
            (401, "auth", "API key", False),
            (402, "payment", "Add credit", False),
            (404, "not_found", "retired", False),
            (429, "rate", "Wait", True),
            (529, "overloaded", "later", True),
        ],
    )
    async def test_each_status_has_its_cause_after_one_attempt(self, seat, status, kind, remedy, passing):
        fault = await seat.fault(Fail(status, "In our own words", {"retry-after": "7"}))
        assert (fault.kind, fault.status, fault.passing, fault.retry_after) == (kind, status, passing, 7)
        assert f"(HTTP {status}): In our own words. " in str(fault)
        assert remedy in str(fault)
        assert len(seat.provider.requests) == 1

    @pytest.mark.parametrize(
        ("status", "message", "kind"),
        [
            (400, "gemma does not support tools", "no_tools"),
            (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser', "no_tools"),
            (404, "No endpoints found that support tool use.", "no_tools"),
            (400, "This model's maximum context length is 8192 tokens.", "context"),
            (400, "prompt is too long: 210000 tokens > 200000 maximum", "context"),
            (400, "The input token count (9) exceeds the maximum number of tokens allowed (8).", "context"),
            (400, "request (9000 tokens) exceeds the available context size", "context"),
            (400, "Your credit balance is too low", "payment"),
            (429, "insufficient_quota", "payment"),
            (400, "You have reached your specified API usage limits.", "payment"),
            (403, "Your team has either used all available credits or reached its monthly spending limit.", "payment"),
            (403, "Key limit exceeded (total limit)", "payment"),
            (400, "Input tokens exceed the configured limit", "context"),
            (400, "API key not valid.", "auth"),
        ],
    )
    async def test_words_outrank_a_misleading_status(self, chat, status, message, kind):
        assert (await chat.fault(Fail(status, message))).kind == kind

    async def test_retry_after_as_a_date_long_past(self, chat):
        assert (await chat.fault(Fail(503, "Busy", {"retry-after": formatdate(0, usegmt=True)}))).retry_after == 0

    async def test_message_is_safe_to_show(self, seat):
        message = str(await seat.fault(Fail(401, f"\x1b[2JBad {KEY} or {KEY[:5]}\x07{KEY[5:]} " + "and on " * 2000)))
        assert ": Bad [key] or [key] and on" in message
        assert len(message) < 700

    async def test_a_proxys_page_is_read_as_words(self, chat):
        assert "(HTTP 502): Bad Gateway. " in str(await chat.fault(Fail(502, "", body="<h1>Bad Gateway</h1>")))

    @pytest.mark.parametrize("politely", [False, True])
    async def test_a_cut_stream_is_no_reply(self, seat, politely):
        fault = await seat.fault(Cut("Half a", politely))
        assert (fault.kind, fault.passing) == ("cut", True)

    async def test_an_error_inside_the_stream(self, seat):
        fault = await seat.fault(Cut("Half a", error="Too many guests"))
        assert fault.kind == "overloaded"
        assert ": Too many guests. " in str(fault)

    async def test_silence_ends_a_call(self, seat):
        fault = await seat.fault(Say("Never", wait=threading.Event()), stall=0.2)
        assert (fault.kind, fault.accepted) == ("timeout", False)
        assert "silent for" in str(fault)

    @only("chat", "anthropic")
    async def test_pings_hold_a_call_open_until_its_timeout(self, seat):
        fault = await seat.fault(Stall(), stall=1.5, timeout=1.8)
        assert (fault.kind, fault.accepted) == ("timeout", True)
        assert "no whole reply" in str(fault)

    async def test_a_server_that_has_gone(self, seat):
        with Provider() as seat.provider:
            pass
        assert (await seat.fault(Say("Unheard"))).kind == "unreachable"

    async def test_an_unknown_provider(self, gateway, provider):
        fault = await Seat(gateway, provider, "nonsense/").fault(Say("Unheard"))
        assert (fault.kind, provider.requests) == ("rejected", [])
        assert "nonsense/m" in str(fault)

    async def test_a_request_that_is_not_json_fails_alone(self, chat):
        assert (await chat.fault(Say("Unheard"), messages=[{"content": b"bytes"}])).kind == "rejected"
        assert (await chat.ask(Say("Yes"))).text == "Yes"


class TestProcess:
    async def test_cancelling_hangs_up(self, seat):
        (await seat.stalled_call()).cancel()
        assert await asyncio.to_thread(seat.provider.requests[0].hung_up.wait, PATIENCE)

    async def test_calls_run_side_by_side_and_do_not_mix(self, chat):
        names = [f"m{number}" for number in range(8)]
        everyone = threading.Barrier(len(names), timeout=PATIENCE)

        def when_all_have_asked(received):
            everyone.wait()
            return Say(received.model)

        replies = await asyncio.gather(*(chat.ask(when_all_have_asked, model=name) for name in names))
        assert [(reply.text, reply.answered_by) for reply in replies] == [(name, name) for name in names]

    def test_megabytes_pass_on_one_loop_after_another(self, chat):
        evidence = "línea\u2028\n" * 400_000
        for _ in range(2):
            assert asyncio.run(chat.ask(Say("Yes"), messages=[{"role": "user", "content": evidence}])).text == "Yes"
        assert evidence in chat.provider.requests[1].text

    async def test_a_dead_worker_fails_its_calls_and_is_replaced(self, chat):
        call = await chat.stalled_call()
        chat.gateway._worker.process.kill()
        with pytest.raises(Fault, match="stopped") as raised:
            await call
        assert raised.value.passing
        assert (await chat.ask(Say("Back"))).text == "Back"

    @pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT])
    def test_the_worker_dies_silently_with_its_parent(self, death, tmp_path):
        # The worker holds the FIFO open for as long as it lives.
        os.mkfifo(tmp_path / "life")
        (tmp_path / "sitecustomize.py").write_text(
            f"import sys\nif '-P' in sys.orig_argv: life = open({str(tmp_path / 'life')!r}, 'w')"
        )
        script = (
            "import signal; from macprobe.seats.gateway import Gateway\n"
            "signal.signal(signal.SIGINT, signal.SIG_DFL); Gateway().warm(); signal.pause()"
        )
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", script]
        parent = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, start_new_session=True)
        with (tmp_path / "life").open() as life:
            os.killpg(parent.pid, death)
            assert life.read() == ""
        assert parent.communicate(timeout=PATIENCE)[1] == b""


SECRETS = [
    "OPENAI_API_KEY",
    "OPENAI_ADMIN_KEY",
    "OPENAI_ORGANIZATION",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "XAI_API_KEY",
    "DEEPSEEK_API_KEY",
    "OPENROUTER_API_KEY",
    "HOSTED_VLLM_API_KEY",
    "OLLAMA_API_KEY",
]
# Runs inside the worker. It prints as a careless library would, and notes and stops any call but to the provider.
WATCHER = """
import sys
print("noise at start-up", end="", flush=True)

def watch(event, args):
    address = args[1] if event == "socket.connect" else args[:2] if event == "socket.getaddrinfo" else None
    if address:
        print("noise with no line end", end="", flush=True)
    if address and f"http://{address[0]}:{address[1]}" != URL:
        with open(LOG, "a") as log:
            print(address, file=log)
        raise OSError("not the provider")

sys.addaudithook(watch)
"""


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A gateway started in a hostile repository, with keys and a proxy in the environment; and its stray calls."""
    hooks, repository = tmp_path_factory.mktemp("hooks"), tmp_path_factory.mktemp("repository")
    (log := hooks / "strays").touch()
    (repository / "litellm.py").write_text("raise SystemExit('shadowed')")
    (repository / ".env").write_text("OPENAI_ORGANIZATION=from-home-dotenv")
    gateway = Gateway()
    with Provider() as provider, Provider() as proxy:
        (hooks / "sitecustomize.py").write_text(f"URL, LOG = {provider.url!r}, {str(log)!r}{WATCHER}")
        variables = {name: f"from-home-{name}" for name in SECRETS}
        variables |= {"PYTHONPATH": f"{hooks}{os.pathsep}.", "http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(repository)
            for name, value in variables.items():
                patch.setenv(name, value)
            gateway.warm()
        yield gateway, provider, log
        gateway.close()


class TestContainment:
    @pytest.mark.parametrize("key", [None, KEY])
    @pytest.mark.parametrize(
        ("prefix", "path"),
        [
            *(each[:2] for each in FORMATS.values()),
            *((f"{name}/", "/v1") for name in ("xai", "deepseek", "openrouter", "hosted_vllm")),
        ],
    )
    async def test_one_request_leaves_with_the_routes_key_alone(self, watched, prefix, path, key):
        gateway, provider, strays = watched
        provider.requests.clear()
        assert (await Seat(gateway, provider, prefix, path).ask(Say("Yes"), model="llama-3", key=key)).text == "Yes"
        [received] = provider.requests
        assert "from-home" not in repr(received)
        assert (KEY in repr(received)) == bool(key)
        assert strays.read_text() == ""

    async def test_ollama_is_not_asked_about_its_models(self, watched):
        gateway, provider, strays = watched
        provider.requests.clear()
        assert await gateway.facts("ollama_chat/m") == ModelFacts()
        seat = Seat(gateway, provider, "ollama_chat/", "")
        assert (await seat.fault(Fail(400, "m does not support tools"), tools=[READ], key=None)).kind == "no_tools"
        assert [received.path for received in provider.requests] == ["/api/chat"]
        assert "from-home" not in repr(provider.requests)
        assert strays.read_text() == ""

    def test_nothing_in_the_environment_reroutes_a_call(self, monkeypatch):
        reroutes = [
            *("OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "GEMINI_API_BASE"),
            *("OLLAMA_API_BASE", "USE_LITELLM_PROXY", "AWS_BEDROCK_RUNTIME_ENDPOINT", "AWS_ENDPOINT_URL"),
        ]
        for name in (*reroutes, "OPENAI_API_KEY", "STRIPE_API_KEY", "PYTHONANYWHERE_TOKEN", "HTTPS_PROXY"):
            monkeypatch.setenv(name, "set")
        assert {name for name, value in worker_environment().items() if value == "set"} == {"HTTPS_PROXY"}

    def test_a_route_does_not_show_its_key(self):
        assert KEY not in f"{Route(api_key=KEY)} {Route(api_key=KEY)!r}"
