"""One turn with an agent that speaks the Agent Client Protocol. Only a builder is granted anything: edits."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

import acp
from acp import schema
from pydantic import ValidationError

from macprobe.records.seat import USUAL_EFFORT, Seat
from macprobe.seats.agents.room import Room
from macprobe.seats.agents.transcripts import Transcript


class _RefusingClient:
    """It has no methods for files or terminals, so the SDK answers such requests with an error."""

    def __init__(self, transcript: Transcript, said: Callable[[str], None], editing: bool) -> None:
        self._transcript, self._said, self._editing = transcript, said, editing

    async def request_permission(
        self, options: list[schema.PermissionOption], tool_call: schema.ToolCallUpdate, **_: Any
    ) -> schema.RequestPermissionResponse:
        # Rejecting lets the turn go on, where cancelling may end it.
        allowed = self._editing and tool_call.kind in ("edit", "delete", "move")
        for option in options:
            if option.kind in (("allow_once",) if allowed else ("reject_once", "reject_always")):
                chosen = schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
                return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self._transcript.text += text
                self._said(text)
            case schema.ToolCallStart():
                self._transcript.text = ""
            case schema.UsageUpdate(cost=schema.Cost(amount=amount, currency="USD")):
                self._transcript.cost = amount


async def take_turn(
    seat: Seat,
    prompt: str,
    room: Room,
    pipes: tuple[asyncio.StreamWriter | None, asyncio.StreamReader],
    transcript: Transcript,
    said: Callable[[str], None],
) -> None:
    transcript.finished = False
    async with acp.connect_to_agent(cast(acp.Client, _RefusingClient(transcript, said, room.editing)), *pipes) as agent:
        try:
            await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)
            session = await agent.new_session(cwd=str(room.evidence), mcp_servers=[])
            for option, value in _choices(seat, session):
                await agent.set_config_option(config_id=option.id, session_id=session.session_id, value=value)
                if option.category == "thought_level":
                    transcript.effort = value
            question = schema.TextContentBlock(type="text", text=prompt)
            end = await agent.prompt(session_id=session.session_id, prompt=[question])
        except acp.RequestError as error:
            transcript.error = f"{error} {error.data or ''}"
        except ValidationError:
            transcript.error = "its reply does not follow the Agent Client Protocol"
        except ConnectionError:
            pass  # Its status and stderr say why it left.
        else:
            transcript.finished = end.stop_reason in ("end_turn", "max_tokens")
            transcript.cut_short = end.stop_reason == "max_tokens"


def _choices(seat: Seat, session: schema.NewSessionResponse) -> list[tuple[schema.SessionConfigOptionSelect, str]]:
    """A model is always asked for, so that the agent refuses a wrong one. An effort only if it is on offer."""
    effort: str = seat.effort or USUAL_EFFORT
    choices: list[tuple[schema.SessionConfigOptionSelect, str]] = []
    for option in session.config_options or []:
        match option:
            case schema.SessionConfigOptionSelect(category="model") if seat.model:
                choices.insert(0, (option, seat.model))
            case schema.SessionConfigOptionSelect(category="thought_level", options=levels):
                if any(getattr(level, "value", None) == effort for level in levels):
                    choices.append((option, effort))
    return choices
