"""What the vendors reject. Each rule yields its reasons, given a request and the turns that were sent before."""

import json
import re
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from tests.support.provider.dialects import Anthropic, Chat, Gemini, Responses, Turn

DIALECTS = {dialect.__name__: dialect for dialect in (Anthropic, Chat, Gemini, Responses)}
NOBODY = Turn("", [])
NOT_FOR_GEMINI = {"$defs", "$ref", "$schema", "additionalProperties", "allOf", "const", "exclusiveMinimum", "oneOf"}


def objection(request, sent):
    """The first reason to refuse, or None. The types come first, so that the rules can count on the shape."""
    reasons = (reason for rule in RULES for reason in rule(request, sent))
    return next(request.misfits(), None) or next(reasons, None)


def empty_content(request, _):
    turns = list(request.messages())
    if not turns:
        yield "There are no messages."
    for index, turn in enumerate(turns):
        blank = any(part.kind == "text" and not (part.value or "").strip() and not part.seal for part in turn.parts)
        if not turn.parts or (blank and not request.takes_empty_text):
            yield f"Message {index} has empty content."


def unpaired_calls(request, _):
    for before, turn in pairwise([NOBODY, *request.turns(), NOBODY]):
        calls, results = before.ids("call"), turn.ids("result")
        if sorted(calls) != sorted(results):
            yield f"Each tool call needs one result in the next turn, but {calls} got {results}."
        if any(part.kind != "result" for part in turn.parts[: len(results)]):
            yield "Tool results must come first in their turn."


def bad_tools(request, _):
    names = [name for name, _ in request.tools]
    for name, schema in request.tools:
        if not re.fullmatch(request.tool_name, name, re.ASCII):
            yield f"The tool name {name!r} does not match {request.tool_name}."
        if names.count(name) > 1:
            yield f"Tool names must be unique, and {name!r} is not."
        if isinstance(request, Gemini):
            yield from (f"The schema of {name} {problem}." for problem in _unfit_for_gemini(schema) if schema)
        elif schema.get("type", "object") != "object" or schema.keys() & {"anyOf", "oneOf", "allOf"}:
            yield f"The schema of {name} must be a plain object at the top."


def _unfit_for_gemini(schema):
    yield from (f"has the unsupported keyword {keyword}" for keyword in schema.keys() & NOT_FOR_GEMINI)
    if not schema.keys() & {"type", "anyOf"}:
        yield "has a field without a type"
    if schema.get("type", "").lower() == "array" and "items" not in schema:
        yield "has an array without items"
    items = [schema["items"]] if "items" in schema else []
    for child in [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *items]:
        yield from _unfit_for_gemini(child)


def bad_cap(request, _):
    if request.cap is None:
        return
    least = 16 if isinstance(request, Responses) else 1
    most = _output_limits().get(request.received.model)
    if request.cap < least:
        yield f"The cap of {request.cap} tokens is below {least}."
    if most and request.cap > most:
        yield f"The cap of {request.cap} tokens is above the model's {most}."


@cache
def _output_limits():
    """Read from litellm's file, since importing it takes seconds."""
    path = Path(find_spec("litellm").origin).with_name("model_prices_and_context_window_backup.json")
    return {
        name.removeprefix("gemini/"): model.get("max_output_tokens")
        for name, model in json.loads(path.read_bytes()).items()
        if model.get("litellm_provider") in ("anthropic", "gemini", "openai")
    }


def anthropics_limits(request, _):
    if not isinstance(request, Anthropic):
        return
    body, thinking = request.body, request.body.get("thinking", {})
    places = [body.get("tools"), body.get("system"), *(message["content"] for message in body["messages"])]
    if sum("cache_control" in block for place in places if isinstance(place, list) for block in place) > 4:
        yield "At most 4 blocks may have cache_control."
    if "budget_tokens" in thinking and not 1024 <= thinking["budget_tokens"] < request.cap:
        yield "The thinking budget must be at least 1024, and below max_tokens."
    if thinking.get("type", "disabled") != "disabled" and body.get("temperature", 1) != 1:
        yield "With thinking, temperature may only be 1."


def changed_replay(request, sent):
    """A turn is known by its calls. One that this server never sent is a test's own writing."""
    for turn in request.turns():
        originals = [original for original in sent if set(original.ids("call")) & set(turn.ids("call"))]
        if originals and not any(_faithful(request, original, turn) for original in originals):
            yield f"A replayed turn differs from what was sent.\n  sent: {originals[-1].parts}\n  got:  {turn.parts}"


def _faithful(request, original, turn):
    wanted, got = _binding(request, original), _binding(request, turn)
    if isinstance(request, Responses) and all(part.kind == "call" for part in got):
        wanted = [part for part in wanted if part.kind == "call"]  # Reasoning may be left out, but only as a whole.
    # A paused turn comes back joined to its earlier parts.
    return len(got) >= len(wanted) and all(map(_same_part, reversed(wanted), reversed(got)))


def _binding(request, turn):
    """Gemini's unsigned thoughts are summaries, and no vendor checks plain words."""
    loose = ("text", "thought") if isinstance(request, Gemini) else ("text",)
    return [part for part in turn.parts if part.seal or part.kind not in loose]


def _same_part(sent, got):
    if sent.kind == got.kind == "call":
        # Broken arguments cannot go back as they came, and Gemini takes a stand-in for a signature that it never gave.
        value = sent.value if isinstance(sent.value[1], dict) else got.value
        sent = sent._replace(value=value, seal=sent.seal or got.seal)
    return sent == got


RULES = (empty_content, unpaired_calls, bad_tools, bad_cap, anthropics_limits, changed_replay)
