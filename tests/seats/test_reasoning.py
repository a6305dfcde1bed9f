"""Effort, thoughts that go back, long thinking, and servers that refuse a part of a request."""

import json

import pytest

from macprobe.records.seat import Seat as Settings
from macprobe.seats.backends import Backends
from macprobe.seats.wire import Request, Route
from tests.seats.test_gateway import QUESTION, READ, Seat
from tests.support.provider import Call, Fail, Say
from tests.support.provider.formats import Format


@pytest.fixture
def seat(gateway, provider):
    paths = {"anthropic/": "", "gemini/": "/v1beta"}
    return lambda prefix: Seat(gateway, provider, prefix, paths.get(prefix, "/v1"))


def streamed(*events):
    return Fail(200, "", {"content-type": "text/event-stream"}, body="".join(map(Format.frame, events)))


def results(reply):
    return [{"role": "tool", "tool_call_id": call.id, "content": "x"} for call in reply.tool_calls]


@pytest.mark.parametrize(
    ("model", "asked", "sent", "tokens"),
    [
        ("anthropic/claude-opus-5-5", None, "high", 32_000),
        ("openai/gpt-6-sol", "max", "max", 32_000),
        ("openai/gpt-5", "max", "high", 32_000),
        ("openai/gpt-4o", "high", None, 16_000),
        ("xai/grok-4.20", None, None, 32_000),
        ("xai/grok-4.7", None, "high", 32_000),
        ("openai/unlisted", None, None, 16_000),
        ("openai/unlisted", "low", "low", 16_000),
    ],
)
async def test_a_model_gets_the_nearest_effort_that_it_takes(gateway, model, asked, sent, tokens):
    abilities = await Backends(gateway).abilities(Settings(name="a", model=model, effort=asked))
    assert (abilities.effort, abilities.max_tokens) == (sent, tokens)


@pytest.mark.parametrize(
    ("prefix", "model", "form"),
    [
        ("anthropic/", "claude-opus-5-5", '"output_config": {"effort": "high"}'),
        ("anthropic/", "claude-sonnet-4-5", '"budget_tokens": '),
        ("openai/", "gpt-6-sol", '"reasoning": {"effort": "high"'),
        ("openai/", "gpt-5", '"reasoning_effort": "high"'),
        ("openai/", "unlisted", '"reasoning_effort": "high"'),
        ("gemini/", "gemini-4-neon", '"thinkingLevel": "high"'),
        ("gemini/", "gemini-2.5-pro", '"thinkingBudget": '),
        ("xai/", "grok-4.7", '"reasoning_effort": "high"'),
        ("xai/responses/", "grok-4.7", '"reasoning": {"effort": "high"'),
        ("deepseek/", "deepseek-v4-pro", '"reasoning_effort": "high"'),
        ("openrouter/", "openai/gpt-6.2-sol", '"reasoning_effort": "high"'),
    ],
)
async def test_effort_arrives_in_the_vendors_form(seat, provider, prefix, model, form):
    reply = await seat(prefix).ask(Say("Yes"), model=model, effort="high", max_tokens=32_000, tools=[READ])
    [received] = provider.requests
    assert form in json.dumps(received.body)
    assert reply.effort == "high"


@pytest.mark.parametrize("field", ["stream_options", "reasoning_effort"])
async def test_a_refused_field_is_left_out(seat, provider, field):
    def refusing(received):
        return Fail(422, f"Extra inputs are not permitted: {field}") if field in received.body else Say("Yes")

    reply = await seat("openai/").ask(refusing, effort="low")
    assert (reply.text, len(provider.requests)) == ("Yes", 2)
    assert reply.effort == (None if field == "reasoning_effort" else "low")


@pytest.mark.parametrize("prefix", ["openai/", "openai/responses/", "anthropic/", "gemini/", "openrouter/", "ollama/"])
async def test_headers_go_with_their_own_call_alone(gateway, provider, prefix):
    provider.script("m", Say("Yes"))
    request = Request(model=f"{prefix}m", messages=[QUESTION], max_tokens=64)
    for headers in ({"X-Gate": "open"}, {}):
        await gateway.complete(request, Route(api_base=provider.url, headers=headers), lambda _: None)
    assert [received.headers.get("x-gate") for received in provider.requests] == ["open", None]
    assert "X-Gate" not in json.dumps(provider.requests[0].body)


async def test_gpt_6_takes_responses_with_tools_or_without(seat, provider):
    for tools in ([], [READ]):
        await seat("openai/").ask(Say("Yes"), model="gpt-6-sol", tools=tools)
    assert [received.path for received in provider.requests] == ["/v1/responses"] * 2


async def test_a_gateway_that_serves_only_chat_is_asked_there(seat, provider):
    def only_chat(received):
        return Fail(404, "Not Found") if received.path.endswith("responses") else Say("Yes")

    reply = await seat("openai/").ask(only_chat, model="gpt-5.4", tools=[READ], effort="high")
    assert (reply.text, reply.effort) == ("Yes", None)


async def test_a_preflight_takes_the_route_of_a_search_and_offers_none(seat, provider):
    await seat("xai/").ask(Say("Yes"), will_search=True)
    assert (provider.requests[0].path, provider.requests[0].search) == ("/v1/responses", None)


async def test_interleaved_thoughts_go_back_in_their_order(seat, provider):
    blocks = []
    for n in "12":
        thought = [{"type": "thinking_delta", "thinking": f"Step {n}"}, {"type": "signature_delta", "signature": n * 8}]
        call = {"type": "tool_use", "id": f"toolu_{n}", "name": "read", "input": {}}
        blocks += [({"type": "thinking", "thinking": ""}, thought)]
        blocks += [(call, [{"type": "input_json_delta", "partial_json": json.dumps({"path": n})}])]
    events = [{"type": "message_start", "message": {"id": "m", "usage": {"input_tokens": 9, "output_tokens": 1}}}]
    for index, (block, deltas) in enumerate(blocks):
        events += [{"type": "content_block_start", "index": index, "content_block": block}]
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events += [{"type": "content_block_stop", "index": index}]
    events += [{"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 9}}]
    claude = {"model": "claude-opus-5-5", "tools": [READ], "effort": "high"}
    first = await seat("anthropic/").ask(streamed(*events, {"type": "message_stop"}), **claude)
    await seat("anthropic/").ask(Say("Yes"), messages=[QUESTION, first.message, *results(first)], **claude)
    _, said, answered = provider.requests[1].body["messages"]
    assert [(block.get("thinking"), block.get("signature"), block.get("input")) for block in said["content"]] == [
        ("Step 1", "11111111", None),
        (None, None, {"path": "1"}),
        ("Step 2", "22222222", None),
        (None, None, {"path": "2"}),
    ]
    assert "cache_control" in answered["content"][-1]


async def test_openrouters_reasoning_details_go_back_whole(seat, provider):
    text, sealed = {"type": "reasoning.text", "index": 0}, {"type": "reasoning.encrypted", "index": 1, "data": "c2U="}
    pieces = [text | {"text": "Let me "}, text | {"text": "see"}, text | {"signature": "c2ln"}, sealed]
    call = {"index": 0, "id": "call_1", "type": "function", "function": {"name": "read", "arguments": "{}"}}
    choices = [{"delta": {"reasoning_details": [piece]}} for piece in pieces]
    choices += [{"delta": {"tool_calls": [call]}}, {"delta": {}, "finish_reason": "tool_calls"}]
    chunks = [{"id": "1", "created": 1, "model": "m", "choices": [{"index": 0, **choice}]} for choice in choices]
    first = await seat("openrouter/").ask(streamed(*chunks), tools=[READ])
    await seat("openrouter/").ask(Say("Yes"), messages=[QUESTION, first.message, *results(first)], tools=[READ])
    whole = text | {"text": "Let me see", "signature": "c2ln"}
    assert provider.requests[1].body["messages"][1]["reasoning_details"] == [whole, sealed]


@pytest.mark.parametrize(("thinking", "replayed"), [("Hm", "Hm"), ("", " ")])
async def test_every_deepseek_turn_goes_back_with_reasoning(seat, provider, thinking, replayed):
    first = await seat("deepseek/").ask(Call("read", {}, thinking=thinking), tools=[READ])
    await seat("deepseek/").ask(Say("Yes"), messages=[QUESTION, first.message, *results(first)], tools=[READ])
    assert provider.requests[1].body["messages"][1]["reasoning_content"] == replayed
