"""Which lab made a model. The host that serves it says nothing about that."""

import re
from collections.abc import Collection

from macprobe.errors import BadInput

UNKNOWN_FAMILY = "unknown"

# A model derived from another is named for both, so the labs that derive come first.
_LABS = {
    "deepseek": "deepseek",
    "nvidia": "nemotron",
    "anthropic": "claude",
    "openai": r"gpt|chatgpt|codex|o[134](?![a-z0-9])",
    "google": "gemini|gemma|codegemma",
    "xai": "grok",
    "mistral": "mistral|mixtral|ministral|magistral|codestral|devstral|pixtral",
    "alibaba": "qwen|qwq",
    "moonshot": "kimi",
    "zhipu": "glm",
    "minimax": "minimax",
    "microsoft": r"phi(?![a-z])",
    "ibm": "granite",
    "huggingface": "smollm",
    "cohere": "command-[ar]",
    "amazon": "nova-(?:micro|lite|pro|premier|[0-9])",
    "meta": r"llama(?![._-]?(?:cpp|file|server))|codellama",
}
# What follows these is a name that a customer chose, and it outlives a change of the model behind it.
_DEPLOYMENTS = ("azure/", "sagemaker/", "sagemaker_chat/")


def family_of(model: str) -> str:
    if model.startswith(_DEPLOYMENTS) or "@preset/" in model:
        return UNKNOWN_FAMILY
    name = re.sub(r"(?<=\.gguf)@.*", "", model).rsplit("/", 1)[-1].lower()
    return next((lab for lab, names in _LABS.items() if re.search(f"(?<![a-z])(?:{names})", name)), UNKNOWN_FAMILY)


def family_named(typed: str, others: Collection[str] = ()) -> str:
    """By its lab, one of its models, or a name among `others`. A misspelt one would pass for another family."""
    name = typed.strip().lower()
    known = [*_LABS, *sorted(set(others) - {UNKNOWN_FAMILY, *_LABS})]
    if name not in known and (name := family_of(name)) == UNKNOWN_FAMILY:
        raise BadInput(f'"{typed}" is no family or model that macprobe knows. The families are: {", ".join(known)}.')
    return name
