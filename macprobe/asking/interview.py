"""A packet or a finding from a model too small to write one, by asking it one small question at a time.

Such a model leans to the first option and to "yes", so a stance counts only if it survives being asked another way.
That removes many wrong stances; those that remain are still little better than a guess.
It is never asked for severity or confidence, which it cannot judge: those keep their defaults.
"""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, NamedTuple

from macprobe.asking.prompts import prompt
from macprobe.records.brief import Brief
from macprobe.records.packet import UNSURE, Citation, Claim, Packet, Side
from macprobe.records.passage import Passage
from macprobe.records.text import clip, one_line, terms
from macprobe.records.verdict import Finding, Outcome

AskBriefly = Callable[[str, dict[str, Any], int], Awaitable[dict[str, Any]]]
"""Takes a prompt, a JSON schema and the most tokens to allow, and gives the parsed reply."""

EVIDENCE_CHARS = 2400
"""About 600 tokens, which one core reads in seven seconds."""

_SENTENCE_CHARS = 220
_LOOP_WORDS = 4
_QUOTE_CHARS = 120
_MOST_RISKS = 3
_MOST_CRUX_REASONS = 2
_LINES_OFFERED = 3
_NO_LINE = "none"
_KINDS = {"risk": "problem", "benefit": "benefit"}
_OUTCOMES: dict[Side, Outcome] = {"for": "proved", "against": "killed", "unsure": "inconclusive"}
# Left to begin as it likes, the model echoes the question. The schema makes it begin with these words.
_OPENINGS = {
    "advice": "We should",
    "why": "This is best because",
    "doubt": "I would reconsider if",
    "risk": "The risk is that",
    "benefit": "The benefit is that",
    "weakness": "The weakest point is that",
    "gap": "The text does not explain",
    "mend": "However,",
    "for": "This is true because",
    "against": "This is false because",
    "unsure": "The text shows that",
}


class Interviewee(NamedTuple):
    ask: AskBriefly
    passages_on: Callable[[str], Awaitable[Sequence[Passage]]]
    """The few lines of evidence that it can take in on a subject."""


async def interview(brief: Brief, seat: Interviewee) -> Packet:
    witness = _Witness(seat.ask, await seat.passages_on(brief.subject), "interview_brief", brief=brief)
    options = {one_line(option): option_id for option_id, option in brief.options_by_id.items()}
    picks = await _picks(witness, list(options))
    settled = len(picks) == 1 and picks[0] != UNSURE
    cruxes = {crux_id: await witness.side_on(crux) for crux_id, crux in brief.cruxes_by_id.items()}
    courses = [course for course in dict.fromkeys([*picks, *options]) if course != UNSURE]
    return Packet(
        choice=options.get(picks[0], picks[0]) if settled else UNSURE,
        summary=await witness.say("why", picks[0]) if settled else await _case_for_each(witness, picks),
        cruxes=cruxes,
        claims=(*await _crux_reasons(witness, brief, cruxes), *await _consequences(witness, courses, options)),
        would_change_mind=await witness.say("doubt", picks[0]) if settled else "",
    )


async def critique(brief: Brief, seat: Interviewee) -> Packet:
    """A review of a document."""
    witness = _Witness(seat.ask, await seat.passages_on(brief.subject), "interview_lane", lane="Reviewing a document")
    options = {one_line(option): option_id for option_id, option in brief.options_by_id.items()}
    picks, claims = await _picks(witness, list(options)), list[Claim]()
    for kind in ("weakness", "gap"):
        sentence = await witness.say(kind)
        if not any(_repeats(sentence, claim.text) for claim in claims):
            claims.append(await witness.claim(sentence, kind="problem"))
    return Packet(choice=options.get(picks[0], UNSURE) if len(picks) == 1 else UNSURE, summary="", claims=tuple(claims))


async def concession(finding: str, passages: Sequence[Passage], ask: AskBriefly) -> str:
    """One sentence that an author could add in answer to a finding."""
    witness = _Witness(ask, passages, "interview_lane", lane="Revising a document")
    return await witness.say("mend", clip(finding, 400))


async def examine(statement: str, lane: str, seat: Interviewee) -> Finding:
    witness = _Witness(seat.ask, await seat.passages_on(statement), "interview_lane", lane=lane)
    statement = clip(statement, 600)
    side = await witness.side_on(statement)
    reasoning = await witness.say(side, statement)
    citations = await witness.cite(reasoning)
    return Finding(outcome=_OUTCOMES[side] if citations else "inconclusive", reasoning=reasoning, citations=citations)


class _Witness:
    """The model, with the evidence in front of it."""

    def __init__(self, ask: AskBriefly, passages: Sequence[Passage], template: str, **values: object) -> None:
        self._setting, self._ask = prompt(template, passages=passages, **values), ask
        self._quotes = _quotable(passages)
        self._gullible: bool | None = None

    async def say(self, kind: str, about: str = "") -> str:
        # One sentence: what follows a full stop is noise, so one may only end it or sit inside a number.
        pattern = rf'^{_OPENINGS[kind]} ([^."\\\x00-\x1f]|[0-9]\.[0-9]){{10,{_SENTENCE_CHARS}}}\.?$'
        sentence = await self._answer(kind, about, {"pattern": pattern}, 2 * _SENTENCE_CHARS)
        return _mark_if_cut(_without_loop(sentence))

    async def select(self, kind: str, about: object, answers: Sequence[str], **values: object) -> str:
        return await self._answer(kind, about, {"enum": list(answers)}, max(map(len, answers)), **values)

    async def side_on(self, statement: str) -> Side:
        answers = {await self.select(kind, _as_clause(statement), ("yes", "no")) for kind in ("true", "stated")}
        if answers == {"no"}:
            return "against"
        return "for" if answers == {"yes"} and not await self._says_yes_to_anything() else "unsure"

    async def cite(self, sentence: str) -> tuple[Citation, ...]:
        """Its own quotes are never right, so it chooses among the real lines that are closest in wording."""
        lines = _closest(_without_opening(sentence), self._quotes)
        line = await self.select("line", sentence, [*lines, _NO_LINE], lines=lines) if lines else _NO_LINE
        return (self._quotes[line],) if line in lines else ()

    async def claim(self, sentence: str, **fields: object) -> Claim:
        said = {"title": sentence, "text": sentence, "citations": await self.cite(sentence)}
        return Claim.model_validate(said | fields)

    async def _says_yes_to_anything(self) -> bool:
        if self._gullible is None:
            self._gullible = await self.select("decoy", "", ("yes", "no")) == "yes"
        return self._gullible

    async def _answer(self, kind: str, about: object, bound: dict[str, Any], chars: int, **values: object) -> str:
        question = prompt("interview_question", setting=self._setting, kind=kind, about=about, **values)
        # The schema ends the reply, not the limit: this leaves room for a token for every byte, and for the JSON.
        return str((await self._ask(question, _schema(bound), 4 * chars + 80))["answer"])


async def _picks(witness: _Witness, options: list[str]) -> list[str]:
    """What it chooses: two different options if the order of the list sways it."""
    if not options:
        return [await witness.say("advice")]
    half = len(options) // 2
    orders = dict.fromkeys((tuple(options), (*options[half:], *options[:half])))
    return list(dict.fromkeys([await witness.select("pick", order, [*order, UNSURE]) for order in orders]))


async def _case_for_each(witness: _Witness, picks: list[str]) -> str:
    return "\n".join([_labelled(pick, await witness.say("why", pick)) for pick in picks if pick != UNSURE])


async def _crux_reasons(witness: _Witness, brief: Brief, sides: dict[str, Side]) -> list[Claim]:
    claims: list[Claim] = []
    for crux_id in [crux_id for crux_id, side in sides.items() if side != UNSURE][:_MOST_CRUX_REASONS]:
        reason = await witness.say(sides[crux_id], brief.cruxes_by_id[crux_id])
        if not any(_repeats(reason, claim.text) for claim in claims):
            claims.append(await witness.claim(reason, crux=crux_id))
    return claims


async def _consequences(witness: _Witness, courses: list[str], options: dict[str, str]) -> list[Claim]:
    """The question that was put says what kind of claim each is, and of which option."""
    claims: list[Claim] = []
    said: list[str] = []
    risks = [("risk", course) for course in courses[:_MOST_RISKS]]
    for kind, course in risks + [("benefit", course) for course in courses[:1]]:
        sentence = await witness.say(kind, course)
        if not any(_repeats(sentence, earlier) for earlier in (course, *said)):
            said.append(sentence)
            about = {"kind": _KINDS[kind], "options": [options[course]] if course in options else []}
            claims.append(await witness.claim(sentence, text=_labelled(course, sentence), **about))
    return claims


def _schema(bound: dict[str, Any]) -> dict[str, Any]:
    properties = {"answer": {"type": "string", **bound}}
    return {"type": "object", "properties": properties, "required": ["answer"], "additionalProperties": False}


def _quotable(passages: Sequence[Passage]) -> dict[str, Citation]:
    quotes: dict[str, Citation] = {}
    for passage in passages:
        for number, line in passage.rows:
            quote = line.strip()[:_QUOTE_CHARS]
            quotes.setdefault(quote, Citation(source=passage.path, lines=(abs(number),) * 2, quote=quote))
    return quotes


def _closest(sentence: str, lines: Iterable[str]) -> list[str]:
    words = set(terms(sentence))
    shared = {line: len(words.intersection(terms(line))) for line in lines}
    return sorted((line for line in shared if shared[line] >= 2), key=lambda line: -shared[line])[:_LINES_OFFERED]


def _repeats(sentence: str, earlier: str) -> bool:
    words = set(terms(_without_opening(sentence)))
    return len(words.intersection(terms(earlier))) >= 0.7 * len(words)


def _without_opening(sentence: str) -> str:
    return sentence.removeprefix(next(filter(sentence.startswith, _OPENINGS.values()), ""))


def _without_loop(sentence: str) -> str:
    """A small model can circle until the schema stops it. The sentence ends where it first says the same again."""
    words = list(re.finditer(r"\w+", sentence))
    said = [word[0].casefold() for word in words]
    runs = [said[start : start + _LOOP_WORDS] for start in range(len(said) - _LOOP_WORDS + 1)]
    again = next((start for start, run in enumerate(runs) if run in runs[:start]), None)
    return sentence[: words[again - 1].end()] + "…" if again else sentence


def _mark_if_cut(sentence: str) -> str:
    """At its bound the schema stops a sentence, even in the middle of a word."""
    room = _SENTENCE_CHARS - len(_without_opening(sentence))
    is_cut = room < 0 or (room < 20 and not sentence.endswith("."))
    return sentence.rsplit(" ", 1)[0] + "…" if is_cut else sentence.strip()


def _as_clause(statement: str) -> str:
    first, space, rest = one_line(statement).rstrip(".").partition(" ")
    return (first.lower() if first.istitle() else first) + space + rest


def _labelled(course: str, sentence: str) -> str:
    """The sentence with what it is about, since on the map it stands alone."""
    return f"{clip(course, 100).rstrip('.')}: {sentence}"
