"""Why a call failed or a reply is no answer, and what to do about it."""

import re

from macprobe.records.text import clip
from macprobe.seats.network import settings_in_play
from macprobe.seats.response import NORMAL_ENDS, RawResponse
from macprobe.seats.scrubber import Scrubber
from macprobe.seats.wire import Fault, FaultKind

_ADVICE: dict[FaultKind, tuple[str, str]] = {
    "auth": ("The provider did not accept the key", "Check the seat's API key, and that it may use this model."),
    "payment": ("The account is out of credit", "Add credit or raise the spending limit with the provider."),
    "not_found": ("The provider has no such model", "Check the seat's model and api_base; the model may be retired."),
    "rate": ("The provider's rate limit was reached", "Wait and try again, or seat fewer models of this provider."),
    "overloaded": ("The provider failed or is overloaded", "Try again later."),
    "context": ("The request is too long for the model", "Narrow the evidence, or seat a model with more context."),
    "unreachable": ("The provider could not be reached", "Check the network and the seat's api_base."),
    "timeout": ("The provider took too long", "Try again, or give the seat more time."),
    "cut": ("The reply broke off before its end", "Try again."),
    "no_tools": ("The model cannot call tools", "Turn tool calling on at the server, or seat another model."),
    "truncates": (
        "This is Ollama's /v1 address, which cuts a long prompt without an error",
        "Write the model as \"ollama/NAME\" and drop /v1 from api_base, or set the seat's context to the server's.",
    ),
    "rejected": ("The request was rejected", "Check the seat's model and settings."),
}
_KIND_BY_STATUS: dict[int, FaultKind] = {
    401: "auth",
    402: "payment",
    403: "auth",
    404: "not_found",
    408: "timeout",
    410: "not_found",
    413: "context",
    429: "rate",
    504: "timeout",
}
# Where the status misleads: no credit comes as 400 or 429, a bad key as 400, no tools or pictures as 404 or 500.
_KIND_BY_WORDS: dict[FaultKind, str] = {
    "no_tools": r"not support (tool|function)|support tool use|tool-call-parser|enable-auto-tool-choice|--jinja"
    r"|(tools?|tool use|(tool|function)[ _]calling) (is|are) not (supported|enabled)",
    "rejected": r"support (image|vision|multi-?modal)|(image|vision)s?( inputs?)? (is|are) not (supported|enabled)"
    r"|not a multi-?modal model|missing data required for image input",
    "context": r"context[ _](length|window|size|limit)|(prompt|input) is too long|maximum prompt length"
    r"|exceeds the maximum number of tokens|maximum model length|exceeded model token limit"
    r"|input tokens exceed|reduce the length of the messages",
    "payment": r"insufficient[ _](quota|balance|credits)|credit balance|specified api usage limits"
    r"|billing[ _]hard[ _]limit|used all available credits|spending limit|key limit exceeded",
    "auth": r"api[ _]key (not valid|expired)|(invalid|incorrect|missing)[\w ]{0,12} api[ _]key",
}

_TOKEN_LIMITS = {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
_FILTERS = re.compile("filter|safety|recitation|blocklist|prohibited|spii|sensitive|guardrail")


def defect(raw: RawResponse, finish: str, empty: bool, scrubber: Scrubber) -> str | None:
    """Why a reply that arrived is no answer. `finish` is litellm's word, for formats that are not read here."""
    reason = raw.finish or finish
    said = _quotable(reason, scrubber)
    if raw.refusal or reason == "refusal":
        return f"The model refused to answer. {_quotable(raw.refusal, scrubber)}".strip()
    if reason.lower() in _TOKEN_LIMITS:
        return "The reply was cut at the token limit" + (" before the model gave any answer." if empty else ".")
    if _FILTERS.search(reason.lower()):
        return f"The provider's content filter stopped the reply ({said})."
    if reason.lower() not in NORMAL_ENDS or raw.error:
        error = _quotable(raw.error or "", scrubber)
        return f"The reply ended in an error or before its time ({said}). {error}".strip()
    return "The reply was empty." if empty else None


def fault(kind: FaultKind, words: str, status: int | None = None, retry_after: float | None = None) -> Fault:
    cause, remedy = _ADVICE[kind]
    remedy += settings_in_play() if kind == "unreachable" or status == 407 else ""
    headline = f"{cause} (HTTP {status})" if status else cause
    return Fault(kind, f"{headline}{': ' if words else ''}{words.rstrip('.')}. {remedy}", status, retry_after)


def diagnose(error: Exception, raw: RawResponse, scrubber: Scrubber) -> Fault:
    if isinstance(error, Fault):
        return error
    # Once a response has begun, litellm has nothing to add to it but its own internals.
    words = raw.error or ("" if raw.status else _first_cause(error))
    status = raw.status if raw.failed else None
    return fault(_kind(error, raw, words), _quotable(words, scrubber), status, raw.retry_after)


def _kind(error: Exception, raw: RawResponse, words: str) -> FaultKind:
    for kind, pattern in _KIND_BY_WORDS.items():
        if re.search(pattern, f"{words} {raw.error_code}", re.IGNORECASE):
            return kind
    if raw.status is None:
        return _kind_without_response(error)
    if not raw.failed and not raw.error:
        return "cut"
    # An error inside a stream has no status but the one that litellm gives it.
    status = raw.status if raw.failed else getattr(error, "status_code", 500)
    return _KIND_BY_STATUS.get(status, "rejected" if 300 <= status < 500 else "overloaded")


def _kind_without_response(error: Exception) -> FaultKind:
    """litellm calls both a refused connection and its own mistakes a 500, so look at what lies beneath."""
    if any(type(cause).__module__.startswith(("httpx", "httpcore", "aiohttp")) for cause in _causes(error)):
        return "unreachable"
    return "auth" if getattr(error, "status_code", None) == 401 else "rejected"


def _causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def _first_cause(error: Exception) -> str:
    words = next((str(cause) for cause in reversed(_causes(error)) if str(cause)), type(error).__name__)
    return re.sub(r"^(litellm\.\w+: )+", "", words).split("Traceback (most recent")[0]


def _quotable(words: str, scrubber: Scrubber) -> str:
    return clip(scrubber.complaint(words), 500)
