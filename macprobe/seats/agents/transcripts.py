"""Reads what each agent prints: one JSON event a line."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass

from macprobe.seats.wire import Json


@dataclass
class Transcript:
    text: str = ""
    model: str | None = None
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0
    """Zero is unknown: agents print it for subscriptions and for models that they have no price for."""
    effort: str | None = None
    searches: int = 0
    error: str | None = None
    finished: bool = False
    cut_short: bool = False


def _claude_code(transcript: Transcript, event: Json) -> None:
    match event:
        case {"type": "assistant", "message": {"model": str(model), "content": list(blocks)}}:
            transcript.model = transcript.model if model == "<synthetic>" else model
            transcript.text = "".join(block.get("text", "") for block in blocks)
            transcript.searches += sum(block.get("name") == "WebSearch" for block in blocks)
        case {"type": "result"}:
            usage = event.get("usage") or {}
            transcript.cached_tokens = int(usage.get("cache_read_input_tokens", 0))
            fresh = int(usage.get("input_tokens", 0)) + int(usage.get("cache_creation_input_tokens", 0))
            transcript.input_tokens = fresh + transcript.cached_tokens
            transcript.output_tokens = int(usage.get("output_tokens", 0))
            transcript.text, transcript.cost = str(event.get("result") or ""), float(event.get("total_cost_usd") or 0)
            transcript.error = (transcript.text or str(event.get("subtype"))) if event.get("is_error") else None
            transcript.finished, transcript.cut_short = True, event.get("stop_reason") == "max_tokens"


def _codex(transcript: Transcript, event: Json) -> None:
    match event:
        case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
            transcript.text = text
        case {"type": "item.completed", "item": {"type": "web_search"}}:
            transcript.searches += 1
        case {"type": "turn.completed", "usage": dict(usage)}:
            transcript.input_tokens += int(usage.get("input_tokens", 0))
            transcript.cached_tokens += int(usage.get("cached_input_tokens", 0))
            transcript.output_tokens += int(usage.get("output_tokens", 0))
            transcript.finished, transcript.error = True, None
        case {"type": "turn.failed", "error": {"message": str(message)}} | {"type": "error", "message": str(message)}:
            transcript.error = message


def _copilot(transcript: Transcript, event: Json) -> None:
    match event:
        case {"type": "assistant.message", "data": {"content": str(text)} as message}:
            transcript.text, transcript.model = text, message.get("model")
        case {"type": "session.error", "data": {"message": str(message)}}:
            transcript.error = message
        case {"type": "result", "exitCode": 0}:
            transcript.finished, transcript.error = True, None


def _gemini_cli(transcript: Transcript, event: Json) -> None:
    match event:
        case {"type": "message", "role": "assistant", "content": str(text)}:
            transcript.text += text
        case {"type": "tool_use"}:
            transcript.text = ""
            transcript.searches += event.get("tool_name") == "google_web_search"
        case {"type": "result", "status": "error"}:
            transcript.error = str((event.get("error") or {}).get("message") or "it reported an error")
        case {"type": "result", "stats": dict(stats)}:
            transcript.input_tokens = int(stats.get("input_tokens", 0))
            transcript.cached_tokens = int(stats.get("cached", 0))
            transcript.output_tokens = int(stats.get("output_tokens", 0))
            models = stats.get("models") or {}
            transcript.model = max(models, key=lambda name: models[name].get("output_tokens", 0), default=None)
            transcript.finished = True


def _opencode(transcript: Transcript, event: Json) -> None:
    match event:
        case {"type": "step_start"}:
            transcript.text, transcript.finished = "", False
        case {"type": "text", "part": {"text": str(text)}}:
            transcript.text += text
        case {"type": "tool_use", "part": {"tool": "websearch"}}:
            transcript.searches += 1
        case {"type": "step_finish", "part": {"tokens": dict(tokens), "reason": reason} as step}:
            cache = tokens.get("cache") or {}
            transcript.input_tokens += int(tokens.get("input", 0) + cache.get("read", 0) + cache.get("write", 0))
            transcript.cached_tokens += int(cache.get("read", 0))
            transcript.output_tokens += int(tokens.get("output", 0) + tokens.get("reasoning", 0))
            transcript.cost += float(step.get("cost") or 0)
            transcript.finished, transcript.cut_short = reason != "tool-calls", reason == "length"
        case {"type": "error", "error": dict(error)}:
            transcript.error = str((error.get("data") or {}).get("message") or error.get("name"))


READERS = {
    "claude-code": _claude_code,
    "codex": _codex,
    "copilot": _copilot,
    "gemini-cli": _gemini_cli,
    "opencode": _opencode,
}


class OutputReader:
    """Takes a program's output as it comes. With no agent, the output is the answer."""

    def __init__(self, agent: str | None, said: Callable[[str], None]) -> None:
        self.transcript = Transcript(finished=agent is None)
        self._read = READERS[agent] if agent else None
        self.said = said
        self._unfinished = bytearray()

    def add(self, data: bytes) -> None:
        whole, newline, rest = data.rpartition(b"\n")
        if newline:
            self._unfinished += whole + newline
            self.flush()
        self._unfinished += rest

    def flush(self) -> None:
        lines, before = self._unfinished.decode(errors="replace"), self.transcript.text
        self._unfinished.clear()
        if self._read is None:
            self.transcript.text += lines
        else:
            for line in lines.split("\n"):
                # A banner, or an event in a shape that a later version brings.
                with contextlib.suppress(ValueError, TypeError, AttributeError, RecursionError):
                    self._read(self.transcript, json.loads(line))
        if news := self.transcript.text.removeprefix(before):
            self.said(news)
