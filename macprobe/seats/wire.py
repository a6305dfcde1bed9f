"""What passes between the engine and the process that calls the models."""

from typing import Any, Literal

from pydantic import Field

from macprobe.errors import SeatFailed
from macprobe.records.base import Record
from macprobe.records.call import WebSource
from macprobe.records.seat import Effort

Json = dict[str, Any]

FaultKind = Literal[
    "auth",
    "payment",
    "not_found",
    "rate",
    "overloaded",
    "context",
    "unreachable",
    "timeout",
    "cut",
    "no_tools",
    "truncates",
    "rejected",
]
PASSING: frozenset[FaultKind] = frozenset({"rate", "overloaded", "unreachable", "timeout", "cut"})

USUAL_STALL_SECONDS = 180
MAX_SEARCHES = 5
"""In one request. Nothing holds Gemini or xAI to it."""


class Request(Record):
    model: str
    messages: list[Json]
    max_tokens: int
    tools: list[Json] = []
    # Current hosted models raise on these two; they are for local servers.
    response_schema: Json | None = None
    temperature: float | None = None
    search: bool = False
    """Offer the provider's own web search."""
    will_search: bool = False
    """Take the route of a call that searches, as its preflight must."""
    effort: Effort | None = None
    without: tuple[Literal["stream_options", "responses"], ...] = ()
    """What the server has refused in this turn."""
    enlarged: bool = False
    """The second try, after thinking used up the tokens of the first."""
    timeout: float = 600
    """Seconds for the whole call."""
    stall: float = USUAL_STALL_SECONDS
    """Seconds of the longest silence. A ping ends a silence: some models send nothing else while they think."""


class Route(Record):
    """Where a request goes. Apart from the request so that the request can be recorded; this never is."""

    api_base: str | None = None
    api_key: str | None = Field(default=None, repr=False)
    variables: dict[str, str] = Field(default={}, repr=False)
    """What litellm must find in the environment for this provider."""
    context: int | None = None
    """Tokens, where they are settled: by the seat's settings, or because the server is told how many to hold."""
    headers: dict[str, str] = Field(default={}, repr=False)
    secrets: list[str] = Field(default=[], repr=False)
    """The headers' values and the variables in them, to be cut from whatever is said back."""


class ToolCall(Record):
    id: str
    name: str
    arguments: str
    """JSON text as the model wrote it, valid or not."""


class SeatReply(Record):
    """The model's words are as they arrived, control characters included."""

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    message: Json
    """The assistant's message to replay in the next turn, thinking signatures included."""
    answered_by: str | None = None
    """The model that the provider's response names."""
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that was read from the provider's cache."""
    output_tokens: int = 0
    cost: float | None = None
    """Dollars, or None when the price is unknown."""
    seconds: float = 0
    could_search: bool = False
    """Web search was asked for, and really offered to the model."""
    searches: int = 0
    sources: tuple[WebSource, ...] = ()
    effort: str | None = None
    """How hard the model was told to think, if it was told."""
    exposed: bool = False
    """It came from a program that no sandbox kept from the workspace."""
    thought_too_long: bool = False
    """It reasoned, and was cut at the token limit."""
    defect: str | None = None
    """Why this reply, which may have been billed, is no answer: cut short, empty, refused, filtered or failed."""


class ModelFacts(Record):
    """None is unknown. Prices are dollars per token, and `retires` is an ISO date."""

    context_tokens: int | None = None
    max_output_tokens: int | None = None
    input_price: float | None = None
    output_price: float | None = None
    tools: bool | None = None
    vision: bool | None = None
    retires: str | None = None
    reasons: bool = False
    efforts: tuple[Effort, ...] | None = None
    search: bool = False
    """Its provider's own web search can be offered beside function tools. `Reply.could_search` has the last word."""
    search_price: float | None = None
    """Dollars per search."""


class Fault(SeatFailed):
    """A call that brought no reply. Its text gives the cause, the provider's own words and a remedy."""

    def __init__(
        self,
        kind: FaultKind,
        message: str,
        status: int | None = None,
        retry_after: float | None = None,
        accepted: bool = False,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.retry_after = retry_after
        self.accepted = accepted
        """The provider took the call on, so it may bill it."""

    def as_json(self) -> dict[str, object]:
        facts = {"status": self.status, "retry_after": self.retry_after, "accepted": self.accepted}
        return {"kind": self.kind, "message": self.cause, **facts}

    @property
    def passing(self) -> bool:
        """Whether the same call may succeed later."""
        return self.kind in PASSING
