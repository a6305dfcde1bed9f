"""Getting one valid answer from a seat. Only this module decides between a conversation and an interview.

In a conversation the seat may read the freeze on the way, and gets a chance to mend its mistakes.
"""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NoReturn, TypeVar

from macprobe.asking.album import Album
from macprobe.asking.caller import SeatCaller
from macprobe.asking.interview import EVIDENCE_CHARS, AskBriefly, Interviewee
from macprobe.asking.prompts import prompt
from macprobe.asking.question import Question
from macprobe.asking.sizes import MIN_OPENING_CHARS, context_chars, opening_chars, passage_chars
from macprobe.errors import BadInput, SeatFailed
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.reader import TOOLS, Reader
from macprobe.evidence.relevance import joined
from macprobe.formats.answers import meant_as_json, read_answer, read_lookups
from macprobe.formats.replies.calls import gist, tool_name
from macprobe.formats.replies.fitting import fitted
from macprobe.formats.replies.scanning import without_reasoning
from macprobe.records.packet import Written
from macprobe.records.passage import Passage
from macprobe.records.sealed import CheckedCitation, Reading
from macprobe.records.text import clip
from macprobe.seats.wire import Fault, Json, SeatReply, ToolCall

T = TypeVar("T", bound=Written)

MAX_STEPS = 12
MAX_REPAIRS = 2
MAX_LOOKUPS_PER_STEP = 8
FEW_STEPS = 3


async def ask_plainly(question: Question[T], caller: SeatCaller) -> T:
    """A question that needs no evidence."""
    try:
        return await _Conversation(question, caller, caller.abilities.tools).hold(
            question.opening(caller.abilities.tools, search=caller.search)
        )
    except Fault as fault:
        if fault.kind != "no_tools":
            raise
    return await _Conversation(question, caller, has_tools=False).hold(question.opening(False, search=caller.search))


async def ask(
    question: Question[T],
    caller: SeatCaller,
    evidence: FrozenEvidence,
    subject: str,
    cited: Sequence[CheckedCitation] = (),
    most_chars: int | None = None,
) -> tuple[T, Reading]:
    """Evidence that does not all fit is chosen by `subject`. A seat with no tools or little context is given less.

    The first request is kept to `most_chars`, tools and all, where the question itself leaves room.
    """
    if question.interview and (ask_briefly := small_questions(caller)):
        readers: list[Reader] = []

        async def passages_on(topic: str) -> list[Passage]:
            readers.append(Reader(evidence, has_tools=False))
            return await asyncio.to_thread(readers[-1].opening, topic, EVIDENCE_CHARS)

        answer = await question.interview(Interviewee(ask_briefly, passages_on))
        return answer, _reading(readers[-1], Album(evidence, caller), caller)
    has_tools, sees = caller.abilities.tools, caller.abilities.vision
    room, chars = context_chars(caller.abilities), opening_chars(caller.seat, caller.abilities)
    excerpts = [citation.excerpt for citation in cited if citation.excerpt and citation.located]
    known: Json = {"freeze": evidence.freeze, "in_folder": caller.seat.is_agent, "search": caller.search}
    known |= {"steps": MAX_STEPS, "lookups": MAX_LOOKUPS_PER_STEP, "on_rows": bool(most_chars)}
    while True:
        reader, share = Reader(evidence, has_tools=has_tools or caller.seat.is_agent), chars
        asked = question.beside(album := Album(evidence, caller, cited, sees=sees))
        known |= {"album": album, "more_tools": bool(asked.more_tools)}
        if most_chars:
            rest = [asked.opening(has_tools, passages=[], contents="", **known), asked.tools(TOOLS) * has_tools]
            share = min(chars, passage_chars(most_chars, len(json.dumps(rest)), can_look=reader.has_tools))
        passages = joined(await asyncio.to_thread(reader.opening, subject, share, excerpts))
        opening = asked.opening(has_tools, passages=passages, contents=reader.contents(), **known)
        try:
            conversation = _Conversation(asked, caller, has_tools, reader, room, album)
            answer = await conversation.hold(await album.before(opening))
            return answer, _reading(reader, album, caller).model_copy(update={"dropped": tuple(conversation.notes)})
        except Fault as fault:
            if fault.kind == "no_tools" and has_tools:
                has_tools = False
                caller.listener.note("it cannot call tools; asking for plain JSON")
            elif fault.kind == "context" and chars > MIN_OPENING_CHARS:
                room, chars = min(room, len(opening)), min(chars, len(opening)) // 3
                caller.listener.note("its context overflowed; showing it less")
            elif fault.kind in ("rejected", "context") and album.shown:
                sees = False
                caller.listener.note("it was refused with pictures; asking without them")
            else:
                raise


def _reading(reader: Reader, album: Album, caller: SeatCaller) -> Reading:
    shown = reader.reading()
    return Reading(
        read=shown.read,
        cut=shown.cut,
        pictures=tuple(f"{picture.source} ({picture.label})" for picture in album.shown),
        unseen_pictures=len(album.unseen),
        could_search=any(turn.reply.could_search for turn in caller.turns),
        web=tuple({source.url: source for turn in caller.turns for source in turn.reply.sources}.values()),
    )


class _Short(Written):
    answer: Any


def small_questions(caller: SeatCaller) -> AskBriefly | None:
    """For a trial-size model, which answers one constrained question at a time. Any other holds a conversation."""

    async def ask_briefly(text: str, schema: Json, max_tokens: int) -> Json:
        reply = await caller.ask([{"role": "user", "content": text}], schema=schema, max_tokens=max_tokens)
        try:
            return dict(read_answer(_Short, reply.text, []))
        except BadInput as problem:
            _give_up(caller, 1, reply.defect or f"The reply is no answer: {problem}.")

    return ask_briefly if caller.seat.trial else None


def _give_up(caller: SeatCaller, turns: int, cause: str) -> NoReturn:
    raise SeatFailed(f"{cause} The raw reply is in {caller.set_aside(turns).relative_to(caller.dive.folder)}.")


@dataclass
class _Conversation(Generic[T]):
    question: Question[T]
    caller: SeatCaller
    has_tools: bool
    reader: Reader | None = None
    room: int = 0
    album: Album | None = None
    messages: list[Json] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    steps: int = 0
    mistakes: int = 0
    turns_since_mistake: int = 0

    async def hold(self, opening: str | list[Json]) -> T:
        self.messages.append({"role": "user", "content": opening})
        # A seat that was shown everything is offered no lookups. One that it makes all the same is answered.
        lookups_offered = TOOLS if self.reader and not self.reader.saw_everything else {}
        tools = self.question.tools(lookups_offered) if self.has_tools else []
        while True:
            reply = await self.caller.ask(self.messages, tools)
            if reply.defect:
                _give_up(self.caller, 1, reply.defect)
            self.messages.append(reply.message)
            self.turns_since_mistake += bool(self.mistakes)
            try:
                if not (lookups := self._lookups_in(reply)):
                    return self._answer_in(reply)
                await self._look_up(lookups)
            except BadInput as problem:
                self._ask_for_repair(reply, str(problem))

    @property
    def _lookups(self) -> dict[str, type[Written]]:
        more = {name: tool.arguments for name, tool in self.question.more_tools.items()}
        return (TOOLS if self.reader else {}) | more if self.has_tools else {}

    def _lookups_in(self, reply: SeatReply) -> Sequence[ToolCall]:
        """None, if the reply also answers. A call that came as text has no id."""
        if reply.tool_calls:
            return () if self._filings(reply) else reply.tool_calls
        written = read_lookups(self.question.kind, reply.text, self._lookups) if self._lookups else []
        return [ToolCall(id="", name=name, arguments=json.dumps(arguments)) for name, arguments in written]

    def _filings(self, reply: SeatReply) -> list[str]:
        return [call.arguments for call in reply.tool_calls if tool_name(call.name) == self.question.tool]

    def _answer_in(self, reply: SeatReply) -> T:
        question, filings, self.notes = self.question, self._filings(reply), []
        if not (filings or meant_as_json(reply.text)) and (told := question.from_prose(without_reasoning(reply.text))):
            return told
        answer = question.check(read_answer(question.kind, reply.text, self.notes, filings, self._lookups), self.notes)
        for note in self.notes:
            self.caller.listener.note(f"dropped: {clip(note, 120)}")
        return answer

    async def _look_up(self, calls: Sequence[ToolCall]) -> None:
        if not self.reader or self.steps >= MAX_STEPS or self._is_full():
            raise BadInput("no more lookups are allowed; answer from what you have read")
        self.steps += 1
        for number, call in enumerate(calls):
            allowed = number < MAX_LOOKUPS_PER_STEP and not self._is_full()
            self.caller.listener.note(f"{call.name.partition('_')[0]} {clip(gist(call.arguments), 120)}")
            refusal = prompt("not_looked_up", lookups=MAX_LOOKUPS_PER_STEP, is_full=self._is_full())
            self._answer(call, await self._use(call) if allowed else refusal)
        left = 0 if self._is_full() else MAX_STEPS - self.steps
        if not left:
            self.messages.append({"role": "user", "content": prompt("last_step", tool=self.question.tool)})
        elif left <= FEW_STEPS:
            self.messages[-1]["content"] += f"\n\n{prompt('steps_left', left=left)}"
        if self.album:
            # Few providers take a picture in a tool's result, and some refuse two user turns in a row.
            said = self.messages.pop()["content"] if self.messages[-1]["role"] == "user" else ""
            if content := await self.album.before(said):
                self.messages.append({"role": "user", "content": content})

    def _is_full(self) -> bool:
        return self.steps > 0 and sum(len(str(message.get("content"))) for message in self.messages) > self.room

    async def _use(self, call: ToolCall) -> str:
        name, notes = tool_name(call.name), list[str]()
        if not (self.reader and (kind := self._lookups.get(name))):
            return f"Error: there is no tool {clip(call.name, 60)}."
        try:
            blank = call.arguments.strip() in ("", "{}", "null")
            arguments = fitted(kind, {}, notes) if blank else read_answer(kind, call.arguments, notes)
            if tool := self.question.more_tools.get(name):
                result = await tool.use(arguments)
            else:
                result = await asyncio.to_thread(self.reader.use, name, arguments.model_dump())
        except (BadInput, ValueError) as error:
            return f"Error: {error}."
        return "\n".join([*(f"Ignored: {note}" for note in notes), result])

    def _ask_for_repair(self, reply: SeatReply, problem: str) -> None:
        self.mistakes += 1
        if self.mistakes > MAX_REPAIRS:
            _give_up(self.caller, self.turns_since_mistake + 1, f"No valid answer in {self.mistakes} tries: {problem}.")
        self.caller.listener.note(f"asking for a repair: {problem}")
        request = prompt("repair", problem=problem, tool=self.question.tool, has_tools=self.has_tools)
        for call in reply.tool_calls:
            self._answer(call, request)
        if not reply.tool_calls:
            self.messages.append({"role": "user", "content": request})

    def _answer(self, call: ToolCall, content: str) -> None:
        if call.id:
            self.messages.append({"role": "tool", "tool_call_id": call.id, "name": call.name, "content": content})
            return
        # Providers refuse a result for a call that they never saw, and some refuse two user turns in a row.
        earlier = [self.messages.pop()["content"]] if self.messages[-1]["role"] == "user" else []
        result = f"{call.name} {call.arguments} returned:\n{content}"
        self.messages.append({"role": "user", "content": "\n\n".join([*earlier, result])})
