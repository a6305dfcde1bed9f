"""A request in litellm's terms."""

import re
from typing import Any

from macprobe.records.family import family_of
from macprobe.seats import search
from macprobe.seats.replay import in_order, with_reasoning
from macprobe.seats.wire import Json, Request, Route

# Given no key, litellm takes one from the environment and sends it to whatever api_base names.
NO_KEY = "no-key"
# From 5.4 on, chat refuses tools to a model that reasons.
_NEEDS_RESPONSES = re.compile(r"gpt-(5\.[4-9]|[6-9])(?!.*(oss|search))")


def arguments(request: Request, route: Route) -> Json:
    model = addressed(request, route)
    offer = (search.offer(model) if request.search else None) or {}
    schema = {"type": "json_schema", "json_schema": {"name": "answer", "schema": request.response_schema}}
    messages = list(in_order(with_reasoning(request.messages) if model.startswith("deepseek/") else request.messages))
    named = offer | {
        "model": model,
        "messages": messages,
        "max_tokens": request.max_tokens,
        "tools": [*_function_tools(request), *offer.get("tools", [])] or None,
        "response_format": schema if request.response_schema else None,
        "temperature": request.temperature,
        "cache_control_injection_points": _cache_points(request, messages),
        "reasoning_effort": request.effort,
        "allowed_openai_params": ["reasoning_effort"] if request.effort and _speaks_chat(model) else None,
        "extra_headers": dict(route.headers) or None,
        "api_base": route.api_base,
        "api_key": route.api_key or (NO_KEY if route.api_base else None),
        "stream": True,
        "stream_options": None if "stream_options" in request.without else {"include_usage": True},
        "timeout": request.timeout + 1,  # Per read, so only set to stay out of the way of our own clocks.
        "num_retries": 0,
        "max_retries": 0,
    }
    if model.startswith("ollama_chat/"):
        # Left alone, Ollama holds as few as 4,096 tokens and drops the rest of a prompt without an error.
        named |= {"num_ctx": route.context, "extra_body": {"truncate": False, "shift": False}}
    return {name: value for name, value in named.items() if value is not None}


def addressed(request: Request, route: Route) -> str:
    """The model's name, changed where that makes litellm use a better endpoint of the same provider."""
    provider, _, name = request.model.partition("/")
    if provider == "ollama":  # litellm would use /api/generate, which has neither turns nor tools.
        return f"ollama_chat/{name}"
    # OpenAI and xAI search only through the Responses API, which a server that merely imitates OpenAI may lack.
    has_responses = provider == "xai" or (provider == "openai" and not route.api_base)
    searches = has_responses and (request.search or request.will_search)
    needed = searches or (provider == "openai" and _NEEDS_RESPONSES.match(name))
    if needed and not name.startswith("responses/") and "responses" not in request.without:
        return f"{provider}/responses/{name}"
    return request.model


def _speaks_chat(model: str) -> bool:
    """The word goes to these as it is, but litellm holds it back from a model that it does not know."""
    return model.startswith(("openai/", "hosted_vllm/", "xai/"))


def _function_tools(request: Request) -> list[Json]:
    return list(map(_for_gemini, request.tools)) if "gemini" in request.model.lower() else request.tools


def _for_gemini(node: Any) -> Any:
    """Gemini refuses large upper bounds, and a choice with no type. Answers are checked against the whole schema."""
    if isinstance(node, list):
        return list(map(_for_gemini, node))
    if not isinstance(node, dict):
        return node
    kept = {key: _for_gemini(value) for key, value in node.items() if not _is_bound(key, value)}
    choices = [choice for choice in kept.get("anyOf", []) if choice != {"type": "null"}]
    if len(choices) != 1:
        return kept
    return choices[0] | {key: value for key, value in kept.items() if key not in ("anyOf", "default")}


def _is_bound(key: str, value: object) -> bool:
    return key in ("maxItems", "maxLength") and isinstance(value, int)


def _cache_points(request: Request, messages: list[Json]) -> list[Json] | None:
    """Claude caches only up to a mark, and charges extra for it, so a lone question without tools gets none."""
    roles = [message.get("role") for message in messages]
    claude = request.model.startswith(("anthropic/", "openrouter/")) and family_of(request.model) == "anthropic"
    if not (claude and "user" in roles and (request.tools or "assistant" in roles)):
        return None
    # The evidence has a mark of its own, because Anthropic looks only 20 blocks back from the last.
    return [{"location": "message", "index": index} for index in sorted({roles.index("user"), len(roles) - 1})]
