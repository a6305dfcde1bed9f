"""Reads a request in each wire format as the same few things: turns, tools, a cap, and what its vendor's types say."""

import contextlib
import json
from itertools import groupby
from typing import NamedTuple

from tests.support.provider import sdks


class Part(NamedTuple):
    kind: str
    """One of text, thought, call and result, or the vendor's own word."""
    id: str | None = None
    value: object = None
    seal: str | None = None


class Turn(NamedTuple):
    role: str
    parts: list[Part]

    def ids(self, kind):
        return [part.id for part in self.parts if part.kind == kind]


def _call(identity, name, arguments, seal=None):
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    return Part("call", identity, (name, arguments), seal)


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _merged(turns):
    """Neighbours of one role count as one turn."""
    groups = groupby(turns, lambda turn: turn.role)
    return [Turn(role, [part for turn in group for part in turn.parts]) for role, group in groups]


def _either(mapping, camel, snake):
    return mapping.get(camel, mapping.get(snake))


class Chat:
    tool_name = r"[\w-]{1,64}"
    takes_empty_text = True

    def __init__(self, received):
        self.received, self.body = received, received.body

    def misfits(self):
        if "http-referer" in self.received.headers:
            return sdks.misfits(self.body, sdks.OPENROUTER)
        mistral = self.received.model.startswith(("mistral-", "ministral-", "magistral-", "codestral-", "devstral-"))
        chat = sdks.CHAT if self.body.get("stream") else sdks.UNSTREAMED_CHAT
        return sdks.misfits(self.body, sdks.MISTRAL if mistral else chat)

    @property
    def cap(self):
        return self.body.get("max_completion_tokens", self.body.get("max_tokens"))

    @property
    def tools(self):
        """The name and schema of each function."""
        functions = [tool.get("function", tool) for tool in self.body.get("tools") or [] if tool["type"] == "function"]
        return [(function["name"], function.get("parameters") or {}) for function in functions]

    def messages(self):
        return map(self.turn, self.body["messages"])

    def turns(self):
        return _merged(self.messages())

    @staticmethod
    def turn(message):
        if message["role"] == "tool":
            return Turn("user", [Part("result", message.get("tool_call_id"))])
        parts = [Part(block["type"], value=block.get("text")) for block in _blocks(message.get("content"))]
        for call in message.get("tool_calls") or []:
            parts.append(_call(call["id"], call["function"]["name"], call["function"]["arguments"]))
        return Turn(message["role"], parts)

    def sent(self, events):
        """The turn that these events of ours add up to."""
        deltas = [choice["delta"] for event in events for choice in event["choices"]]
        calls = {}
        for piece in (piece for delta in deltas for piece in delta.get("tool_calls", [])):
            call = calls.setdefault(piece["index"], piece | {"function": piece["function"] | {"arguments": ""}})
            call["function"]["arguments"] += piece["function"]["arguments"]
        text = "".join(delta.get("content") or "" for delta in deltas)
        return self.turn({"role": "assistant", "content": text, "tool_calls": calls.values()})


class Anthropic(Chat):
    tool_name = r"[\w-]{1,128}"
    takes_empty_text = False

    def misfits(self):
        return sdks.misfits(self.body, sdks.ANTHROPIC, extra="forbid")

    @property
    def tools(self):
        return [(tool["name"], tool["input_schema"]) for tool in self.body.get("tools", []) if "input_schema" in tool]

    def turn(self, message):
        return Turn(message["role"], [self.part(block) for block in _blocks(message["content"])])

    @staticmethod
    def part(block):
        match block["type"]:
            case "text":
                return Part("text", value=block["text"])
            case "thinking" | "redacted_thinking":
                return Part("thought", value=block.get("thinking"), seal=block.get("signature", block.get("data")))
            case "tool_use":
                return _call(block["id"], block["name"], block["input"])
            case "tool_result":
                return Part("result", block["tool_use_id"])
        return Part(block["type"], block.get("id", block.get("tool_use_id")), block.get("content"))

    def sent(self, events):
        blocks = {event["index"]: dict(event["content_block"]) for event in events if "content_block" in event}
        for event in (event for event in events if event["type"] == "content_block_delta"):
            block = blocks[event["index"]]
            for key in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                block[key] = block.get(key, "") + event["delta"][key]
        whole = [block | {"input": block.get("partial_json", {})} for block in blocks.values()]
        return self.turn({"role": "assistant", "content": whole})


class Responses(Chat):
    def misfits(self):
        return sdks.misfits(self.body | {"input": list(map(self.completed, self.body["input"]))}, sdks.RESPONSES)

    @staticmethod
    def completed(item):
        """The SDK's type for earlier words is that of an output, whose id, status and notes an input may lack."""
        if item.get("role") != "assistant" or isinstance(item["content"], str):
            return item
        content = [{"annotations": []} | part for part in item["content"]]
        return {"id": "msg", "status": "completed", "type": "message"} | item | {"content": content}

    @property
    def cap(self):
        return self.body.get("max_output_tokens")

    def messages(self):
        return map(self.turn, self.body["input"])

    @staticmethod
    def turn(item):
        match kind := item.get("type", "message"):
            case "message":
                return Turn(item["role"], [Part("text", value=block.get("text")) for block in _blocks(item["content"])])
            case "reasoning":
                return Turn("assistant", [Part("thought", item["id"], seal=item.get("encrypted_content"))])
            case "function_call":
                return Turn("assistant", [_call(item["call_id"], item["name"], item["arguments"])])
            case "function_call_output":
                return Turn("user", [Part("result", item["call_id"])])
        return Turn("assistant", [Part(kind, item.get("id"))])

    def sent(self, events):
        items = [event["item"] for event in events if event["type"] == "response.output_item.done"]
        return Turn("assistant", [part for item in items for part in self.turn(item).parts])


class Gemini(Chat):
    tool_name = r"[A-Za-z_][\w.:-]{0,63}"
    takes_empty_text = False

    def misfits(self):
        system = _either(self.body, "systemInstruction", "system_instruction")
        for content in [*self.body["contents"], *([system] if system else [])]:
            yield from sdks.misfits(content, sdks.GEMINI.format("Content"))
        for tool in self.body.get("tools", []):
            yield from sdks.misfits(tool, sdks.GEMINI.format("Tool"))
        yield from sdks.misfits(self.body.get("generationConfig", {}), sdks.GEMINI.format("GenerationConfig"))

    @property
    def cap(self):
        return _either(self.body.get("generationConfig", {}), "maxOutputTokens", "max_output_tokens")

    @property
    def tools(self):
        lists = [_either(tool, "functionDeclarations", "function_declarations") for tool in self.body.get("tools", [])]
        return [(each["name"], each.get("parameters", {})) for functions in lists for each in functions or []]

    def messages(self):
        return map(self.turn, self.body["contents"])

    def turn(self, content):
        return Turn("assistant" if content.get("role") == "model" else "user", list(map(self.part, content["parts"])))

    @staticmethod
    def part(part):
        """Calls have no id here, so a result names its function."""
        seal = _either(part, "thoughtSignature", "thought_signature")
        if call := _either(part, "functionCall", "function_call"):
            return _call(call["name"], call["name"], call.get("args", {}), seal)
        if result := _either(part, "functionResponse", "function_response"):
            return Part("result", result["name"])
        if "text" in part:
            return Part("thought" if part.get("thought") else "text", value=part["text"], seal=seal)
        kind = next(key for key in part if "signature" not in key.lower())
        return Part(kind, value=part[kind], seal=seal)

    def sent(self, events):
        parts = [part for event in events for each in event["candidates"] for part in each["content"]["parts"]]
        return self.turn({"role": "model", "parts": parts})
