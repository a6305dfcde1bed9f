"""Keeps a message that holds thoughts or a web search fit to be sent back in the next turn."""

import contextlib
import json
from collections.abc import Iterator

from macprobe.seats.response import RawResponse
from macprobe.seats.wire import Json

_THOUGHTS = {"thinking", "redacted_thinking"}
_INVOCATIONS = "server_side_tool_invocations"
_INVOCATION_PARTS = (
    ("toolCall", "args", "thought_signature"),
    ("toolResponse", "response", "response_thought_signature"),
)


def replayable(message: Json, raw: RawResponse) -> Json:
    """litellm's message, mended where the provider would refuse it in the next turn."""
    kinds = raw.find(str, "content_block.type")
    if {"server_tool_use", "web_search_tool_result"} & set(kinds) or _THOUGHTS & set(kinds[1:]) or raw.paused:
        # Anthropic wants thoughts and searches back in their order, which litellm has to guess.
        return with_blocks(message, _blocks(raw))
    if "web_search_call" in raw.find(str, "item.type"):
        # OpenAI refuses a reasoning item without the search that followed it, and litellm does not replay searches.
        return {key: value for key, value in message.items() if key in ("role", "content", "tool_calls")}
    if invocations := _invocations(raw):
        fields = message.get("provider_specific_fields", {}) | {_INVOCATIONS: invocations}
        return message | {"provider_specific_fields": fields}
    if details := _reasoning_details(raw):
        return message | {"reasoning_details": details}
    return message


def with_reasoning(messages: list[Json]) -> list[Json]:
    """DeepSeek refuses a turn of its own that comes back without reasoning, even one in which it had none."""
    return [
        message | {"reasoning_content": message.get("reasoning_content") or " "}
        if message.get("role") == "assistant"
        else message
        for message in messages
    ]


def _reasoning_details(raw: RawResponse) -> list[Json]:
    """OpenRouter's, which litellm drops. Text comes in pieces, and a signature holds only for the whole."""
    details: list[Json] = []
    for piece in raw.find(dict, "choices.delta.reasoning_details"):
        field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
        last = details[-1] if details else {}
        if field and not last.get("signature") and all(last.get(key) == piece.get(key) for key in ("type", "index")):
            words = (last.get(field) or "") + (piece.get(field) or "")
            last |= {key: value for key, value in piece.items() if value} | {field: words}
        else:
            details.append(dict(piece))
    return details


def in_order(messages: list[Json]) -> Iterator[Json]:
    """litellm replays Gemini's searches after the calls that they led to, unless they have a message of their own."""
    for message in messages:
        fields = dict(message.get("provider_specific_fields") or {})
        if invocations := fields.pop(_INVOCATIONS, None):
            yield {"role": "assistant", "content": None, "provider_specific_fields": {_INVOCATIONS: invocations}}
            yield message | {"provider_specific_fields": fields}
        elif message.get("tool_calls") and isinstance(message.get("content"), list):
            yield from _split_at_calls(message)
        else:
            yield message


def _split_at_calls(message: Json) -> Iterator[Json]:
    """litellm puts a message's calls after all its thoughts, and joins neighbouring messages in their order."""
    calls = {call["id"]: call for call in message["tool_calls"]}
    blocks: list[Json] = []
    for block in message["content"]:
        if block["type"] != "tool_use":
            blocks.append(block)
        elif call := calls.pop(block["id"], None):
            yield {"role": "assistant", "content": blocks, "tool_calls": [call]}
            blocks = []
    if blocks or calls:
        yield with_blocks({"tool_calls": list(calls.values())}, blocks)


def _invocations(raw: RawResponse) -> list[Json]:
    """Gemini's searches in litellm's form. It loses a search's query when the result comes in a later event."""
    searches: dict[str, Json] = {}
    for part in raw.find(dict, "candidates.content.parts"):
        for kind, field, signature in _INVOCATION_PARTS:
            if half := part.get(kind):
                entry = searches.setdefault(half.get("id"), {"id": half.get("id"), "tool_type": half.get("toolType")})
                entry[field] = half.get(field)
                entry |= {signature: part["thoughtSignature"]} if "thoughtSignature" in part else {}
    return list(searches.values())


def with_blocks(message: Json, blocks: list[Json]) -> Json:
    calls = {"tool_calls": message["tool_calls"]} if message.get("tool_calls") else {}
    return {"role": "assistant", "content": blocks, **calls}


def _blocks(raw: RawResponse) -> list[Json]:
    """Anthropic's content blocks, joined from their deltas. A call of our own tools only marks its place."""
    blocks = {event["index"]: dict(event["content_block"]) for event in raw.events if "content_block" in event}
    for event in raw.events:
        for key in event.get("delta", {}).keys() & {"text", "thinking", "signature", "partial_json"}:
            block = blocks[event["index"]]
            block[key] = block.get(key, "") + event["delta"][key]
    return [_with_input(block) for block in blocks.values() if block.get("text") != ""]


def _with_input(block: Json) -> Json:
    written = block.pop("partial_json", "")
    with contextlib.suppress(ValueError):  # None was written, or the token limit cut it.
        block["input"] = json.loads(written)
    return block
