"""Checks a request against its vendor's own types. Each SDK is imported when its format is first met."""

from functools import cache
from importlib import import_module

from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

CHAT = "openai.types.chat.completion_create_params:CompletionCreateParamsStreaming"
UNSTREAMED_CHAT = "openai.types.chat.completion_create_params:CompletionCreateParamsNonStreaming"
RESPONSES = "openai.types.responses.response_create_params:ResponseCreateParamsStreaming"
ANTHROPIC = "anthropic.types.message_create_params:MessageCreateParamsStreaming"
MISTRAL = "mistralai.client.models:ChatCompletionStreamRequest"
OPENROUTER = "openrouter.components:ChatRequest"
GEMINI = "google.genai.types:{}"


def misfits(value, type_name, extra=None):
    """Of the errors of a union's many members, the deepest are the nearest to what was meant."""
    try:
        _validator(type_name).validate_python(value, extra=extra)
    except ValidationError as failure:
        errors = sorted(failure.errors(), key=lambda error: -len(error["loc"]))
        found = "; ".join(f"{_place(error['loc'])}: {error['msg']}" for error in errors[:4])
        yield f"Does not fit {type_name}. {found}"


def _place(steps):
    return ".".join(str(step) for step in steps if "[" not in str(step))


@cache
def _validator(type_name):
    module, name = type_name.split(":")
    adapter = TypeAdapter(getattr(import_module(module), name))
    adapter.rebuild()
    return SchemaValidator(_eager(adapter.core_schema))


def _eager(schema):
    """pydantic checks an Iterable only as it is read, and a list at once."""
    if isinstance(schema, list | tuple):
        return type(schema)(map(_eager, schema))
    if not isinstance(schema, dict):
        return schema
    eager = {key: _eager(value) for key, value in schema.items()}
    return eager | {"type": "list"} if eager.get("type") == "generator" else eager
