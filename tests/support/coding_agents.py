"""What the coding agents print, for shell scripts that stand in for them."""

import json
import sys

import pytest

from macprobe.sandbox import sandbox_problem

sandboxed = pytest.mark.skipif(sys.platform != "linux" or bool(sandbox_problem()), reason="needs bubblewrap")
either_way = pytest.mark.parametrize("walls", [pytest.param(True, marks=sandboxed), False], indirect=True)

KEY = "the-seats-own-key"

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


def printing(events):
    return "cat <<'END'\nA banner\n[1]\n" + "\n".join(map(json.dumps, events)) + "\nEND"
