"""One call to a seat that is a program."""

import asyncio
import importlib
import math
import re
import subprocess
import time
from collections.abc import Callable

from macprobe.records.seat import Seat
from macprobe.records.text import one_line
from macprobe.sandbox import sandbox_problem
from macprobe.sandbox.limits import MB
from macprobe.sandbox.process import Excerpt, drain, tethered
from macprobe.seats.agents.launch import PROMPT_FILE, Launch, agent_problem, confined, prepared
from macprobe.seats.agents.presets import presets
from macprobe.seats.agents.room import Room, Workplace, configures_agents, empty_room
from macprobe.seats.agents.transcripts import OutputReader, Transcript
from macprobe.seats.scrubber import Scrubber
from macprobe.seats.wire import Fault, FaultKind, SeatReply

MAX_ANSWER_BYTES = 2 * MB
# An agent's events repeat every file that it reads.
MAX_EVENT_BYTES = 64 * MB
STDERR_BYTES = 64_000
QUOTED_CHARACTERS = 600
BYTES_PER_TOKEN = 3.5
SHORTEST_SECRET = 8
_SIGNED_OUT = re.compile(r"\b401\b|unauthori[sz]ed|authenticat|authorization|logged in|/login|api[ _-]?key", re.I)
_SPENT = re.compile(r"\b402\b|usage limit|quota|credit balance|insufficient", re.I)


async def ask_agent(
    seat: Seat, prompt: str, workplace: Workplace, key: str | None, said: Callable[[str], None], *, search: bool
) -> SeatReply:
    """Raises Fault. Cancelling ends the program and its children."""
    if problem := agent_problem(seat):
        raise Fault("not_found", problem)
    exposed, started = bool(await asyncio.to_thread(sandbox_problem)), time.monotonic()
    hidden = tuple(folder.resolve() for folder in workplace.hidden)
    editing = bool(workplace.collect)
    if editing and exposed:
        raise Fault("rejected", f"A builder runs only in a sandbox. {sandbox_problem()}")
    with empty_room(hidden, editing) as room, prepared(seat, key, room, search, exposed) as launch:
        await _furnish(room, workplace, prompt)
        scrubber = Scrubber(key, launch.env, SHORTEST_SECRET)
        output = OutputReader(seat.agent, lambda text: said(scrubber.answer(text)))
        output.transcript.effort = launch.effort and launch.effort.lower()
        await _run(seat, launch if exposed else confined(launch, seat, room, hidden), room, output, scrubber)
        if workplace.collect:
            await asyncio.to_thread(workplace.collect, room.evidence)
    facts = {"seconds": time.monotonic() - started, "exposed": exposed, "could_search": search and bool(seat.agent)}
    return _reply(output.transcript, prompt, scrubber).model_copy(update=facts)


async def _furnish(room: Room, workplace: Workplace, prompt: str) -> None:
    room.prompt.write_bytes(prompt.encode(errors="replace"))
    if workplace.export:
        export = asyncio.create_task(asyncio.to_thread(workplace.export, room.evidence, configures_agents))
        try:
            await asyncio.shield(export)
        finally:
            # A thread cannot be cancelled, and would write into the room after it is removed.
            await asyncio.wait([export])


def _last_words(text: str, scrubber: Scrubber) -> str:
    words = one_line(scrubber.complaint(text))
    return words if len(words) <= QUOTED_CHARACTERS else "…" + words[-QUOTED_CHARACTERS:]


async def _run(seat: Seat, launch: Launch, room: Room, output: OutputReader, scrubber: Scrubber) -> None:
    stderr, in_file = Excerpt(STDERR_BYTES), any(PROMPT_FILE in word for word in seat.command or ())
    ended_by_us = False
    with room.prompt.open("rb") as prompt:
        stdin = subprocess.PIPE if seat.acp else subprocess.DEVNULL if in_file else prompt
        async with tethered(launch.command, cwd=room.evidence, env=launch.env, scratch=room.root, stdin=stdin) as child:
            complaints = asyncio.create_task(drain(child.stderr, stderr.add))
            try:
                async with asyncio.timeout(seat.timeout):
                    if seat.acp and await _take_turn(seat, child, room, output):
                        ended_by_us = True
                    else:
                        await drain(child.stdout, _bounded(seat, output.add))
                        await complaints
            except TimeoutError:
                words = _last_words(output.transcript.error or stderr.text, scrubber)
                raise _fault("timeout", seat, f"gave no answer in {seat.timeout:g} s", words) from None
            finally:
                complaints.cancel()
                await asyncio.wait([complaints])
    output.flush()
    status = 0 if ended_by_us else child.returncode
    if status or output.transcript.error:
        words = _last_words(output.transcript.error or stderr.text or output.transcript.text, scrubber)
        raise _fault(_kind(words), seat, f"ended with status {status}" if status else "failed", words)


async def _take_turn(seat: Seat, child: asyncio.subprocess.Process, room: Room, output: OutputReader) -> bool:
    """False if it left before the end, when its status and stderr say why."""
    await asyncio.to_thread(importlib.import_module, "acp")  # It is slow to load, and would stall every seat.
    from macprobe.seats.agents.acp_client import take_turn

    incoming, transcript = asyncio.StreamReader(), output.transcript
    reading = asyncio.create_task(drain(child.stdout, _bounded(seat, incoming.feed_data)))
    reading.add_done_callback(lambda _: incoming.feed_eof())
    try:
        prompt = room.prompt.read_text("utf-8")
        await take_turn(seat, prompt, room, (child.stdin, incoming), transcript, output.said)
    finally:
        reading.cancel()
        await asyncio.wait([reading])
    if not reading.cancelled():
        reading.result()
        return transcript.finished
    return True


def _bounded(seat: Seat, into: Callable[[bytes], None]) -> Callable[[bytes], None]:
    limit, size = MAX_EVENT_BYTES if seat.is_agent else MAX_ANSWER_BYTES, 0

    def add(data: bytes) -> None:
        nonlocal size
        size += len(data)
        if size > limit:
            raise _fault("rejected", seat, f"printed more than {limit // MB} MB", "")
        into(data)

    return add


def _kind(words: str) -> FaultKind:
    """Never one that is retried: an agent has done its own retrying, and a whole run is dear."""
    return "payment" if _SPENT.search(words) else "auth" if _SIGNED_OUT.search(words) else "rejected"


def _fault(kind: FaultKind, seat: Seat, what: str, words: str) -> Fault:
    preset = presets().get(seat.agent or "")
    quoted = f' It said: "{words}"' if words else ""
    remedies = {
        "timeout": "Raise the seat's timeout, and see that it is not waiting for a login or a confirmation.",
        "payment": "Wait for the plan's limit to reset, or add credit.",
        "auth": f"Sign in with `{preset.sign_in}`, or check the seat's key."
        if preset
        else "Check its key. It gets only the variables that the seat's env and api_key_env name.",
    }
    otherwise = (
        f"Check the seat's model and api_base, and update it with `npm install -g {preset.package}`."
        if preset
        else "See that the command starts its ACP server, and that the seat's folders hold its login."
        if seat.acp
        else "It must print its answer alone, cannot see the workspace, and can write only under $TMPDIR or, as a "
        "builder, in its own folder."
    )
    return Fault(kind, f"{seat.program} {what}.{quoted} {remedies.get(kind, otherwise)}")


def _reply(transcript: Transcript, prompt: str, scrubber: Scrubber) -> SeatReply:
    text = scrubber.answer(transcript.text)
    return SeatReply(
        text=text,
        message={"role": "assistant", "content": text},
        answered_by=transcript.model,
        input_tokens=transcript.input_tokens or _estimated_tokens(prompt),
        cached_tokens=transcript.cached_tokens,
        output_tokens=transcript.output_tokens or _estimated_tokens(text),
        cost=transcript.cost if 0 < transcript.cost < math.inf else None,
        effort=transcript.effort,
        searches=transcript.searches,
        defect=_defect(transcript),
    )


def _defect(transcript: Transcript) -> str | None:
    if transcript.cut_short:
        return "The reply was cut off at the model's token limit."
    if not transcript.text.strip():
        return "The program printed no answer."
    return None if transcript.finished else "The program stopped before the end of its turn."


def _estimated_tokens(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)
