"""The places in the evidence that a piece of prose names."""

import re

from macprobe.records.packet import Citation

_URL = re.compile(r"https?://\S+")
# Routes are named like app/(shop)/[id].tsx. Between backticks, a name may also hold spaces.
_BARE_PATH = r"(?:[\w./@+$-]|\[{1,2}[\w.-]{1,40}\]{1,2}(?=/|\.\w)|\([\w.-]{1,40}\)(?=/)){1,300}+"
_SPACED_PATH = r"(?<=`)(?<![^\s(\[*]`)\w[\w ./@+()-]{1,200}\.\w{1,10}(?=[:#`])"
_PATH = rf"(?<![\w./@+$-])`?(?P<path>{_SPACED_PATH}|{_BARE_PATH})`?"
_LINES = r"(?P<first>\d{1,7})(?:(?:[-–]L?| (?:to|through|[-–]) )(?P<last>\d{1,7})|:\d{1,4})?(?!\w|\.\d)"
_FORMS = (
    re.compile(rf"{_PATH}(?::L?|#L|,? \(?(?:(?:at|on) )?[Ll]ines? ){_LINES}`?"),
    re.compile(rf"\b[Ll]ines? {_LINES} (?:of|in) {_PATH}"),
)
_FILE = re.compile(r"[\w\])]\.[A-Za-z]\w{0,9}$|[A-Za-z]/[\w.-]{1,80}$|^(?:[A-Z]\w+file|README|LICENSE|\.[a-z]{2,20})$")
_HOST = re.compile(r"[^/]*\.(?:com|org|net|io|dev|local|internal)")
_QUOTED = r"(?:`(?P<code>[^`\n]{3,300})`|[\"“](?P<words>[^\"“”\n]{3,300})[\"”])"
# A quote that the sentence goes on from is its subject, and may well be what the lines lack.
_QUOTE_AFTER = re.compile(
    rf"\)?(?::| [-–—]| (?:says|reads):?)?\s\(?(?:{_QUOTED}(?=[.,;)\n]|$| [-–—] )|```\n(?P<block>[^`]{{3,2000}})\n```)"
)
_QUOTE_BEFORE = re.compile(rf"{_QUOTED} \($")
_QUOTE_REACH = 310


def citations_in(text: str) -> list[Citation]:
    text = _URL.sub("", text)
    found = sorted((place for form in _FORMS for place in form.finditer(text)), key=re.Match.start)
    return list(dict.fromkeys(_citation(place) for place in found if _is_file(place["path"].rstrip("."))))


def _is_file(name: str) -> bool:
    return bool(_FILE.search(name)) and not _HOST.fullmatch(name)


def _citation(place: re.Match[str]) -> Citation:
    lines = int(place["first"]), int(place["last"] or place["first"])
    return Citation(source=place["path"].rstrip("."), lines=lines, quote=_quote(place))


def _quote(place: re.Match[str]) -> str:
    before = place.string[max(0, place.start() - _QUOTE_REACH) : place.start()]
    quote = _QUOTE_AFTER.match(place.string, place.end()) or _QUOTE_BEFORE.search(before)
    words = next(filter(None, quote.groups())) if quote else ""
    return "" if any(form.search(words) for form in _FORMS) else words
