"""The author's choice and sides, taken only where the text is unmistakable."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

from macprobe.errors import BadInput
from macprobe.formats.prose.marks import TICKED, UNTICKED, heading_words, is_hearsay
from macprobe.formats.prose.markup import unquoted
from macprobe.formats.prose.points import ProsePoint, sentences
from macprobe.records.brief import Brief, option_chosen
from macprobe.records.packet import UNSURE, Side
from macprobe.records.text import clip

_LONGEST_CHOICE = 600
# "Recommendation" also labels the remedy of a single finding, so it counts only where it names an option.
_LABEL = (
    r"(?:(?:my|our|final|overall|short|peer|review) ){0,3}"
    r"(?:(?P<firm>choice|verdict|vote)|decision|recommendation|answer)"
)
_LABELLED = re.compile(rf"(?:\d{{1,3}}[.)] )?{_LABEL}(?: ?[:=—]| [-–] | is ) ?(?P<said>.+)", re.IGNORECASE)
_HEADED = re.compile(_LABEL)
_RECOMMENDED = re.compile(
    r"(?:(?:so|overall|therefore|actually|however|but|on balance),? )?(?:I|we)(?: would|['’]d)?(?: strongly)? "
    r"(?:recommend|choose|pick|vote(?: for)?|go with)(?: going with)? (?P<said>.+)",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(r"(?:lgtm|(?:not )?approved?|rejected|request(?:ing)? changes)(?:[.!]?$|,| [-–—(])", re.I)
_ASIDE = re.compile(r"[,;:] | ?[—(]| [-–] | (?=because |since )")
_DOUBT = re.compile(
    r"\?|\b(?:if|unless|but|or|only|once|until|after|provided|assuming|pending|except|maybe|perhaps|probably|possibly"
    r"|might|unsure|not sure|guess|leaning|at first|initially|tentative(?:ly)?)\b",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(r"\b(?:not?|never|against|wrong|worse|worst|bad|(?:o|option )\d+)\b|n['’]t\b", re.IGNORECASE)
_HARMLESS = re.compile(r"\W*(?:because|since|previously|was|formerly)\b", re.IGNORECASE)
_BLANK = re.compile(
    r"<[^<>]*>|\[[^\[\]]{1,60}\]|[\W_]*|tbd|todo|\(?(?:pick|choose|tick) one\)?"
    r"|[\w :'-]{1,40}(?:(?:\|| / |(?<=o\d)/)[\w :'-]{1,40})+",
    re.IGNORECASE,
)
_RETRACTS = re.compile(
    r"\b(?:on (?:second thoughts?|reflection)|(?:scratch|strike|ignore|disregard) (?:that|the above|my)|never ?mind"
    r"|I (?:take (?:that|it|this) back|retract|withdraw|was wrong|no longer)|changed my mind|no,? wait|wait,? no)\b"
    r"|^\W*(?:edit|update|correction)(?: \d)?:|^(?:but )?only (?:if|once|after)\b|^actually,? (?:no|don['’]t|do not)\b",
    re.IGNORECASE,
)
_TURNS = re.compile(
    r"(?:actually|please|so|let['’]s|(?:I|we)(?: now| would|['’]d)? "
    r"(?:prefer|favou?r|lean|should|go with|choose|pick|recommend))\b(?!.* if )",
    re.IGNORECASE,
)
_DO_NOT = re.compile(
    r"(?:^|\b(?:please|I|we) )(?:(?:do|should|must|can) ?not|don['’]t|can['’]t) (?:recommend )?(?P<what>.+)",
    re.IGNORECASE,
)
_REFUSES = re.compile(r"^(?:no\b|not\b|do not|don['’]t|reject|request(?:ing)? changes)", re.IGNORECASE)
_OPTION_ID = re.compile(r"\b(?:o|option )\d+\b", re.IGNORECASE)
_CRUX = re.compile(r"\bx\d{1,3}\b", re.IGNORECASE)
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("for", "true", "agree"), "for"),
    **dict.fromkeys(("against", "false", "disagree"), "against"),
    **dict.fromkeys(("unsure", "not sure"), "unsure"),
}
_SIDE = re.compile(
    r"(?:^(?:- )?|(?<=[.,;] ))(?:crux(?:es)?:? )?(?P<crux>x\d{1,3})(?: \([^()]{1,200}\))?"
    r"(?: ?[:=;—]| [-–]) ?(?:\w{1,10}: )?"
    rf"(?P<side>{'|'.join(_SIDES)})(?=$|[.,;:!?—]| [-–—(]| because| since)"
    r"(?=(?P<rest>(?:(?!x\d)[^.\n]){0,200}))",
    re.IGNORECASE | re.MULTILINE,
)
_MORE_SIDES = re.compile(rf"(?:(?:,| or)+ (?:{'|'.join(_SIDES)}))+\W*$", re.IGNORECASE)


def choice(points: Sequence[ProsePoint], brief: Brief) -> tuple[str, str]:
    """An option's id, the author's own words, or "unsure"; and why the filer should look, if they should."""
    stated, implied = {each for point in points for each in choices_in(point, brief)}, _implied(points, brief)
    against = {each for each in implied if each in brief.options_by_id or _REFUSES.search(each)}
    said = stated | against if stated else implied
    if len(said) != 1:
        differing = " and ".join(f'"{clip(each, 40)}"' for each in sorted(said)[:4])
        return UNSURE, f"It says both {differing}." if said else "No choice was found in the author's own words."
    chosen = said.pop()
    if re.fullmatch(r"o\d+", chosen, re.IGNORECASE) and chosen not in brief.options_by_id:
        raise BadInput(f'choice: the brief has no option "{chosen}"')
    if sentence := next(_second_thoughts(points, chosen, brief), ""):
        return UNSURE, f'It says "{clip(chosen, 40)}", but also "{clip(sentence, 80)}"'
    return chosen, ""


def _second_thoughts(points: Sequence[ProsePoint], chosen: str, brief: Brief) -> Iterator[str]:
    """The sentences after the choice that may take it back."""
    others = [option for option in brief.options_by_id if option != chosen]
    for point in dropwhile(lambda point: chosen not in {*choices_in(point, brief), *_implied([point], brief)}, points):
        for sentence in _own_sentences(point):
            restates = chosen in (sentence.rstrip("."), _option(sentence, brief))
            retracts = _RETRACTS.search(sentence) and not _CRUX.search(sentence)
            refuses = (refusal := _DO_NOT.search(sentence)) and _names(refusal["what"], chosen, brief, start=True)
            turns = _TURNS.match(sentence) and not _TAKEN_BACK.search(_OPTION_ID.sub("", sentence))
            prefers = turns and any(_names(sentence, option, brief) for option in others)
            states_other = not point.listed and option_chosen(sentence, brief) in others
            if not restates and (retracts or refuses or prefers or states_other):
                yield sentence


def _names(text: str, option: str, brief: Brief, *, start: bool = False) -> bool:
    """By its id, or by its first word, as "please hold this" names "Hold it"."""
    words = re.findall(r"[\w-]{3,}", brief.options_by_id.get(option, ""))[:1]
    names = "|".join(map(re.escape, (option, f"option {option[1:]}", *words)))
    return bool(re.search(rf"{'^' if start else ''}\b(?:{names})\b", text, re.IGNORECASE))


def choices_in(point: ProsePoint, brief: Brief) -> Iterator[str]:
    if point.own.startswith(TICKED) and (option := _option(next(_own_sentences(point), ""), brief)):
        yield from [] if option == UNSURE and _crux_above(point) else [option]
    for sentence in _own_sentences(point):
        if found := _LABELLED.fullmatch(sentence):
            if stated := _option(found["said"], brief) or (found["firm"] and _own_words(found["said"])):
                yield stated
        elif _RECOMMENDED.fullmatch(sentence) and (option := _option(sentence, brief)):
            yield option


def sides(points: Sequence[ProsePoint], brief: Brief) -> tuple[dict[str, Side], dict[str, str]]:
    """The side on each crux, and why the filer should look at some of them."""
    taken: dict[str, Side] = {}
    doubts: dict[str, str] = {}
    for point in points:
        retractions = " ".join(filter(_RETRACTS.search, _own_sentences(point))).lower()
        retracted: list[tuple[str, Side]] = [(crux, "unsure") for crux in _CRUX.findall(retractions) if crux in taken]
        for crux, side in (*sides_in(point, brief), *retracted):
            if taken.setdefault(crux, side) != side:
                taken[crux], doubts[crux] = "unsure", f'It also says "{clip(point.own, 80)}"'
    return taken, doubts


def sides_in(point: ProsePoint, brief: Brief) -> Iterator[tuple[str, Side]]:
    own = point.own.removeprefix(TICKED)
    if own != point.own and (above := _crux_above(point)) and not _CRUX.match(own):
        own = f"{above}: {own}"
    text = unquoted("\n".join([own, *(line for line in point.more if line.startswith("- ") and not is_hearsay(own))]))
    for found in _SIDE.finditer(text if _speaks(point) else ""):
        before = re.split(r"[.\n]", text[max(0, found.start() - 80) : found.start()])[-1]
        echoed = _MORE_SIDES.match(found["rest"]) or (is_hearsay(before) and not _CRUX.search(before))
        if (crux := found["crux"].lower()) in brief.cruxes_by_id and not echoed:
            yield crux, "unsure" if _DOUBT.search(found["rest"]) else _SIDES.get(found["side"].lower(), "unsure")


def _crux_above(point: ProsePoint) -> str:
    found = _CRUX.search(point.under[-1][:12]) if point.under else None
    return found[0] if found else ""


def is_form(point: ProsePoint, brief: Brief) -> bool:
    """Part of a form and no word of the author's: an answer that was not ticked, or a blank that was not filled."""
    if point.own.startswith(UNTICKED):
        words = point.own.removeprefix(UNTICKED)
        offered = replace(point, own=TICKED + words)
        return any(choices_in(offered, brief)) or any(sides_in(offered, brief)) or bool(_SIGN_OFF.match(words))
    found = _LABELLED.fullmatch(point.own) if len(point.own) <= _LONGEST_CHOICE and not point.more else None
    return bool(found and found["firm"] and not _option(found["said"], brief) and _BLANK.fullmatch(found["said"]))


def is_only_sides(point: ProsePoint) -> bool:
    return not any(map(str.isalnum, _SIDE.sub("", point.text.removeprefix(TICKED))))


def _implied(points: Sequence[ProsePoint], brief: Brief) -> set[str]:
    """What opens a section named "Verdict", or a sign-off such as "LGTM"."""
    said = set()
    for under, section in groupby(filter(_speaks, points), lambda point: point.under):
        headed = _HEADED.fullmatch(heading_words(under[-1])) if under else None
        openings = [(point, next(_own_sentences(point), "")) for point in section]
        named = {_option(first, brief) for _, first in openings} - {None} if headed else set()
        if len(named) > 1:
            # A list of the options is a menu, unless a sentence beside it picks one.
            said |= {_option(first, brief) or "" for point, first in openings if not point.listed}
            continue
        for place, (point, first) in enumerate(openings):
            first = found["said"] if (found := _LABELLED.fullmatch(first)) and headed else first
            if headed and not place and first and not first.endswith(":"):
                # The first of several rows about the options is not the verdict.
                weighs = point.listed and len(openings) > 1 and _OPTION_ID.search(first)
                said.add(_option(first, brief) or (_own_words(first) if headed["firm"] and not weighs else ""))
            elif (not point.listed or point.own.startswith(TICKED)) and _SIGN_OFF.match(first):
                said.add(_option(first, brief) or _own_words(first))
    return said - {""}


def _own_words(said: str) -> str:
    return "" if _BLANK.fullmatch(said) else said.rstrip(".")


def _option(said: str, brief: Brief) -> str | None:
    """The option, when the words are its name and at most an aside that takes nothing back."""
    said = found["said"] if (found := _RECOMMENDED.fullmatch(said)) else said
    for end in (len(said), *reversed([aside.start() for aside in _ASIDE.finditer(said)])):
        name, aside = said[:end].strip("✅![] "), said[end:]
        if option := option_chosen(name, brief):
            if option_chosen(aside.strip(",; "), brief) not in (None, option):
                return None
            stands = not _DOUBT.search(aside) and (_HARMLESS.match(aside) or not _TAKEN_BACK.search(aside))
            return option if stands or option == UNSURE else None
    return None


def _speaks(point: ProsePoint) -> bool:
    return point.authored and not point.own.startswith(UNTICKED)


def _own_sentences(point: ProsePoint) -> Iterator[str]:
    """Those that are short enough to be a choice, and not inside a quotation."""
    marks = 0
    for sentence in sentences(point.own.removeprefix(TICKED)) if _speaks(point) else ():
        if marks % 2 == 0 and len(sentence) <= _LONGEST_CHOICE:
            yield sentence
        marks += sum(map(sentence.count, '"“”`'))
