"""The loopback provider refuses what a vendor would. Each case spoils one thing in a request that litellm sent."""

import copy
import json
from http.client import HTTPConnection

import pytest

from tests.seats.test_gateway import QUESTION, READ, Seat
from tests.support.provider import Call, Provider, Say

SEATS = {
    "anthropic": ("anthropic/", "", "claude-sonnet-4-5"),
    "chat": ("openai/", "/v1", "gpt-4o"),
    "gemini": ("gemini/", "/v1beta", "gemini-2.5-pro"),
    "mistral": ("mistral/", "/v1", "mistral-large-latest"),
    "openrouter": ("openrouter/", "/v1", "m"),
    "responses": ("openai/responses/", "/v1", "gpt-5"),
}
GONE = object()
MARKED = {"type": "text", "text": "Rules", "cache_control": {"type": "ephemeral"}}
DECLARED = "tools.0.function_declarations.0"
SPOILED = {
    "anthropic": [
        ({"messages.0.content": [{"type": "text"}]}, "Does not fit anthropic"),
        ({"stream_options": {}}, "Extra inputs"),
        ({"messages": []}, "no messages"),
        ({"messages.0.content": " "}, "empty content"),
        ({"messages.2": GONE}, "needs one result"),
        ({"messages.1": {"role": "user", "content": "And"}}, "needs one result"),
        ({"messages.1.content.0": GONE}, "differs from what was sent"),
        ({"messages.1.content.0.thinking": "Other"}, "differs from what was sent"),
        ({"messages.1.content.0.signature": "b3RoZXI="}, "differs from what was sent"),
        ({"messages.1.content": lambda blocks: blocks[::-1]}, "differs from what was sent"),
        ({"messages.2.content": lambda blocks: [MARKED, *blocks]}, "must come first"),
        ({"tools": lambda tools: tools * 2}, "must be unique"),
        ({"tools.0.input_schema.anyOf": []}, "plain object"),
        ({"max_tokens": 10**6}, "above the model's"),
        ({"system": [MARKED] * 5}, "At most 4"),
        ({"thinking": {"type": "enabled", "budget_tokens": 1023}}, "thinking budget"),
        ({"thinking": {"type": "adaptive"}, "temperature": 0}, "temperature"),
    ],
    "chat": [
        ({"messages.0.role": "human"}, "Does not fit openai"),
        ({"messages.1.tool_calls": GONE, "messages.1.content": None}, "empty content"),
        ({"messages.2.tool_call_id": "other"}, "needs one result"),
        ({"messages.1.tool_calls.0.function.arguments": "{}"}, "differs from what was sent"),
        ({"tools.0.function.name": "read file"}, "tool name"),
        ({"max_completion_tokens": 10**6}, "above the model's"),
    ],
    "gemini": [
        ({"contents.0.parts.0.words": "Hello"}, "Does not fit google"),
        ({"contents": GONE}, "malformed"),
        ({"contents.0.parts.0.text": ""}, "empty content"),
        ({"contents.2": GONE}, "needs one result"),
        ({"contents.1.parts.-1.thoughtSignature": GONE}, "differs from what was sent"),
        ({f"{DECLARED}.name": "1st"}, "tool name"),
        ({f"{DECLARED}.parameters.additionalProperties": False}, "unsupported keyword"),
        ({f"{DECLARED}.parameters.properties": {"path": {}}}, "without a type"),
        ({f"{DECLARED}.parameters.properties": {"path": {"type": "array"}}}, "without items"),
        ({"generationConfig": {"maxOutputTokens": 10**6}}, "above the model's"),
    ],
    "mistral": [({"messages.0.role": "developer"}, "Does not fit mistralai")],
    "openrouter": [({"messages.0.role": "human"}, "Does not fit openrouter")],
    "responses": [
        ({"input.0.role": "human"}, "Does not fit openai"),
        ({"input.-1": GONE}, "needs one result"),
        ({"input.1.encrypted_content": "b3RoZXI="}, "differs from what was sent"),
        ({"max_output_tokens": 15}, "below 16"),
    ],
}


def spoiled(body, changes):
    body = copy.deepcopy(body)
    for path, value in changes.items():
        *steps, last = (int(step) if step.lstrip("-").isdigit() else step for step in path.split("."))
        node = body
        for step in steps:
            node = node[step]
        if value is GONE:
            del node[last]
        else:
            node[last] = value(node[last]) if callable(value) else value
    return body


def post(provider, path, body, headers):
    connection = HTTPConnection(provider.url.removeprefix("http://"))
    connection.request("POST", path, json.dumps(body), {k: v for k, v in headers.items() if k != "content-length"})
    with connection.getresponse() as response:
        return response.status


@pytest.mark.parametrize("vendor", SEATS)
async def test_each_rule_refuses_a_spoiled_request(gateway, provider, vendor):
    prefix, path, model = SEATS[vendor]
    seat = Seat(gateway, provider, prefix, path)
    first = await seat.ask(Call("read", {"path": "a.py"}, thinking="Hm"), model=model, tools=[READ])
    result = {"role": "tool", "tool_call_id": first.tool_calls[0].id, "content": "print(1)"}
    await seat.ask(Say("Yes"), model=model, tools=[READ], messages=[QUESTION, first.message, result])
    good = provider.requests[-1]
    assert post(provider, good.path, good.body, good.headers) == 200
    for changes, reason in SPOILED[vendor]:
        assert post(provider, good.path, spoiled(good.body, changes), good.headers) == 400, changes
        assert reason in provider.rejections.pop(), changes


def test_a_refusal_fails_the_test_even_if_the_client_gets_over_it():
    with pytest.raises(AssertionError, match="There are no messages"), Provider() as provider:
        post(provider, "/v1/chat/completions", {"model": "m", "messages": [], "stream": True}, {})
