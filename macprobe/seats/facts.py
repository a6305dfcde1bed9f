"""What litellm's bundled map says of a model. Read directly, because its own look-up asks some providers."""

from macprobe.seats import search
from macprobe.seats.effort import efforts_of
from macprobe.seats.wire import Json, ModelFacts

ModelMap = dict[str, Json]
# OpenRouter's name for a lab, and litellm's.
_LABS = {
    "anthropic": "anthropic",
    "deepseek": "deepseek",
    "google": "gemini",
    "mistralai": "mistral",
    "openai": "openai",
    "x-ai": "xai",
}


def facts_of(model: str, known: ModelMap) -> ModelFacts:
    entry = _entry(model, known)
    # The map also says 0 for some hosted models whose price it does not know.
    priced = entry.get("input_cost_per_token") or model.startswith("ollama") or model.endswith(":free")
    return ModelFacts(
        context_tokens=entry.get("max_input_tokens"),
        max_output_tokens=entry.get("max_output_tokens"),
        input_price=entry.get("input_cost_per_token") if priced else None,
        output_price=entry.get("output_cost_per_token") if priced else None,
        tools=entry.get("supports_function_calling"),
        vision=entry.get("supports_vision"),
        retires=entry.get("deprecation_date"),
        reasons=bool(entry.get("supports_reasoning")),
        efforts=efforts_of(model, entry),
        search=_searches(model, entry),
        search_price=entry.get("search_context_cost_per_query", {}).get("search_context_size_medium"),
    )


def has_dated_prices(model: str, known: ModelMap) -> bool:
    """litellm puts those that are due into the map only when a call is made."""
    return "scheduled_pricing" in _entry(model, known)


def introduce(model: str, known: ModelMap) -> None:
    """Put a model on the map where being unknown does harm.

    litellm would ask an Ollama server, not always the seat's own, about it, and would not stream from /responses.
    """
    name = _map_name(model)
    if (name.startswith("ollama/") or "/responses/" in model) and not _entry(model, known):
        known[name] = {"litellm_provider": name.partition("/")[0], "mode": "chat", "supports_native_streaming": True}


def _searches(model: str, entry: Json) -> bool:
    if model.startswith("gemini/"):
        return bool(entry.get("supports_search_tools_with_functions"))
    if model.startswith("openai/") and "/responses/" not in model:
        return bool(entry.get("supports_web_search"))
    return search.offer(model) is not None


def _map_name(model: str) -> str:
    return model.replace("/responses/", "/").replace("ollama_chat/", "ollama/")


def _entry(model: str, known: ModelMap) -> Json:
    provider, _, name = _map_name(model).partition("/")
    unprefixed = known.get(name, {})
    same_provider = unprefixed.get("litellm_provider", "").startswith(provider)
    entry = known.get(_map_name(model)) or (unprefixed if same_provider else {})
    return entry or (_at_the_lab(name, known) if provider == "openrouter" else {})


def _at_the_lab(name: str, known: ModelMap) -> Json:
    """OpenRouter passes on a lab's own prices. A variant such as `:free` or `:online` has others, and finds nothing."""
    lab, _, model = name.partition("/")
    if lab not in _LABS:
        return {}
    return _entry(f"{_LABS[lab]}/{model.replace('.', '-') if lab == 'anthropic' else model}", known)
