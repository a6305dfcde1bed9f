"""The one reader of answers, from a model or a file. It is generous with form and strict with meaning.

Every BadInput from here is worded so that its author can mend the answer.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from macprobe.errors import BadInput
from macprobe.formats.replies.calls import TextCall, calls_in, unread_arguments, unwrapped
from macprobe.formats.replies.fitting import Answer, dropped, fitted, objects_in
from macprobe.formats.replies.scanning import Scanned, scan, without_reasoning
from macprobe.formats.replies.shapes import Shape
from macprobe.formats.replies.words import normal
from macprobe.records.brief import Brief, option_chosen
from macprobe.records.packet import Claim, Packet
from macprobe.records.text import bare

_KEY = re.compile(r"""\b(\w+)\\?["'”]?\s*:""")
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)]) +\S", re.MULTILINE)
_MARKUP = re.compile(r"<[^<>]*>|```\w*")
_SIGN_OFF_WORDS = 3
_QUALIFIED = re.compile(r"(?P<option>[\w *`]{2,16}?)\s*(?:[,;:—–]| -|(?P<bracket>\())\s*(?P<rest>\S.*)", re.DOTALL)


def meant_as_json(text: str) -> bool:
    return bool(re.search(r'\A\s*\{|"(?:choice|claims)\\?"\s*:|<parameter\b', without_reasoning(text)))


def read_answer(
    kind: type[Answer], text: str, notes: list[str], calls: Sequence[str] = (), lookups: Collection[str] = ()
) -> Answer:
    """The answer in a reply's text and in the arguments of its `calls`. What had to be dropped is added to `notes`."""
    shape, parts = Shape.of(kind), [scan(text), *map(scan, calls)]
    with _within_depth():
        parts += [scan(inner) for part in parts for found in part.found for inner in unread_arguments(found)]
        # A call that the server itself recognised stands, even if the text before it was left open.
        if any(part.unfinished for part in parts[bool(calls) :]):
            raise BadInput("it ends inside its reasoning; close that, and give the answer after it")
        return _only_answer(kind, shape, parts, lookups, notes)


def read_lookups(kind: type[Answer], text: str, lookups: Collection[str]) -> list[TextCall]:
    """The lookups that a reply writes out as text, unless it also gives an answer of this kind."""
    shape, scanned = Shape.of(kind), scan(text)
    values = (value for found in scanned.found for value in unwrapped(found.value, shape))
    with _within_depth():
        if scanned.unfinished or any(map(shape.is_met_by, values)):
            return []
        return [call for found in scanned.found for call in calls_in(found, lookups)]


@contextmanager
def _within_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise BadInput("its JSON is nested too deeply") from None


def _only_answer(
    kind: type[Answer], shape: Shape, parts: list[Scanned], lookups: Collection[str], notes: list[str]
) -> Answer:
    found = [each.value for part in parts for each in part.found if not calls_in(each._replace(lead=""), lookups)]
    values = [value for each in found for value in unwrapped(each, shape)]
    if not any(map(shape.is_met_by, values)):
        values = _as_bare_list(values, shape)
    answers = [value for value in values if shape.is_met_by(value)]
    _refuse_broken(parts, shape, strictly=not answers)
    if not answers:
        if not (objects := [value for value in values if isinstance(value, dict)]):
            raise BadInput("it holds no JSON object outside its reasoning")
        answers = [max(objects, key=lambda value: len(shape.named_in(value)))]
    answer = fitted(kind, answers[0], notes)
    if any(other != answers[0] and fitted(kind, other, []) != answer for other in answers[1:]):
        raise BadInput("it holds more than one answer; give only the one that you mean, with all of its findings")
    empty = [] if any(getattr(answer, name) for name in shape.substance) else list(shape.substance)
    others = [value for value in values if not shape.is_met_by(value)]
    if empty and (others or any(part.broken or _says_more(part) for part in parts)):
        raise BadInput(f"`{empty[0]}` is empty, but more is said beside the answer; put it there, or leave it out")
    if any(_vocabulary(shape).intersection(map(normal, each)) for each in objects_in(others)):
        raise BadInput("a second JSON object holds part of the answer; put everything in one")
    return answer


def _as_bare_list(values: list[Any], shape: Shape) -> list[Any]:
    """Where the answer is nothing but one list, its items may come alone."""
    for name, item in shape.substance.items():
        if len(shape.fields) == 1 and values and all(map(item.is_met_by, values)):
            return [{name: values}]
    return values


def _vocabulary(shape: Shape) -> set[str]:
    """The keys that mark JSON as part of an answer, and not as something quoted from the evidence."""
    return {*shape.spellings, *(name for item in shape.substance.values() for name in item.fields)} - {"reasoning"}


def _refuse_broken(parts: list[Scanned], shape: Shape, *, strictly: bool) -> None:
    for broken in (each for part in parts for each in part.broken):
        text = broken.extent()
        if strictly or text is None or _vocabulary(shape).intersection(map(normal, _KEY.findall(text))):
            raise BadInput(f"it is not valid JSON: {broken.problem}")


def _says_more(part: Scanned) -> bool:
    after = _MARKUP.sub(" ", part.prose[-1]) if part.found else ""
    return len(after.split()) > _SIGN_OFF_WORDS or any(map(_LIST_ITEM.search, part.prose))


def read_packet(text: str, brief: Brief, notes: list[str]) -> Packet:
    return held_to(brief, read_answer(Packet, text, notes), notes)


def held_to(brief: Brief, packet: Packet, notes: list[str]) -> Packet:
    """The packet with the brief's own ids for its cruxes and options."""
    if re.fullmatch(r"o\d+", packet.choice, re.IGNORECASE) and not option_chosen(packet.choice, brief):
        raise BadInput(f'choice: the brief has no option "{packet.choice}"')
    sides = {crux: side for key, side in packet.cruxes.items() if (crux := _crux_named(key, brief))}
    for key, side in packet.cruxes.items():
        if crux := _crux_named(key, brief):
            if sides[crux] != side:
                raise BadInput(f"cruxes: it takes two sides on {crux}; take one")
        elif len(sides) < len(brief.cruxes):  # It may be one of those, misnamed.
            raise BadInput(f'the brief has no crux "{key}" (it has {", ".join(brief.cruxes_by_id)})')
        else:
            notes.append(dropped(("cruxes", key), "is no crux of the brief", side))
    claims = tuple(_by_ids(claim, number, brief, notes) for number, claim in enumerate(packet.claims))
    return _with_condition_apart(packet, brief).model_copy(update={"cruxes": sides, "claims": claims})


def _with_condition_apart(packet: Packet, brief: Brief) -> Packet:
    """ "o1, if the leaks are fixed" is a choice of o1. One that names a second option is left in its own words."""
    said = None if option_chosen(packet.choice, brief) else _QUALIFIED.fullmatch(packet.choice)
    option = said and option_chosen(said["option"], brief)
    if not (said and option in brief.options_by_id) or (brief.options_by_id.keys() - {option}) & set(
        bare(said["rest"]).split()
    ):
        return packet
    condition = said["rest"].removesuffix(")") if said["bracket"] else said["rest"]
    return packet.model_copy(update={"choice": option, "conditions": (condition, *packet.conditions)})


def _by_ids(claim: Claim, number: int, brief: Brief, notes: list[str]) -> Claim:
    crux = claim.crux and _crux_named(claim.crux, brief)
    if claim.crux and not crux:
        notes.append(dropped(("claims", number, "crux"), "is no crux of the brief", claim.crux))
    options = tuple(dict.fromkeys(option_chosen(option, brief) for option in claim.options))
    if not set(options) <= brief.options_by_id.keys():
        # With no options it holds whatever is chosen, so no decision is taken to avoid it.
        notes.append(dropped(("claims", number, "options"), "names no option of the brief", ", ".join(claim.options)))
        options = ()
    return claim.model_copy(update={"crux": crux, "options": options})


def _crux_named(name: str, brief: Brief) -> str | None:
    for crux, words in brief.cruxes_by_id.items():
        if bare(name) in (crux, f"crux {crux}", f"crux {crux[1:]}", bare(words), f"{crux} {bare(words)}"):
            return crux
    return None
