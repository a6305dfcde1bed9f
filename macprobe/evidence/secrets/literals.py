"""Values that look like credentials in any syntax: near a telling word, or so plainly that they need none."""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.hints import long_words, on_lines_of, places, starting_at
from macprobe.evidence.secrets.values import Span, is_random, is_technical, looks_like_password, stands_in

_HINTS = ["pass", "pw", "secret", "token", "key", "cred", "auth", "login", "salt", "pepper", "psk", "bearer", "hmac"]
_HINTS += ["admin", "root", "wifi", "smtp", "basic", "sign in", "log in"]
_TELLING = re.compile(
    r"""(?i: (?P<sure> pass(?:word|wd|phrase|code) | pwd | secret | credential | key(?<=api.key) | key(?<=apikey) )
           | pass | pw | token | key | cred | auth(?:orization)? | log[ ]?in | sign[ ]in | salt | pepper | psk | bearer
           | hmac | wifi | smtp | basic | (?<=["'`])(?:admin|root)(?=["'`:]) ) (?:s|S(?![a-z]))? (?![a-z])""",
    re.VERBOSE,
)
_OF_NO_SECRET = re.compile(
    r"(?:pub(?:lic)?|primary|foreign|cache|sort|partition|idempotency|object|page|next|continuation|client|request)"
    r"[_ -]?(?:key|token)s?\Z",
    re.IGNORECASE,
)
_CANDIDATE = re.compile(
    r"""(?P<quote>["'`]) (?:[\w.@-]{1,80}+:(?!/))? (?P<quoted>[^\s"'`\\]{8,500}+) (?:\\[rn])? (?P=quote)
      | (?<![^\s=:>(\[,|"']) (?P<bare>[^\s"'`=:,;<>()\[\]{}|\\]{8,500}+ (?:==?(?![\w"']))?) (?![(\[=])""",
    re.VERBOSE,
)
_REACH = 80
_REST = re.compile(rf"[^\n]{{0,{_REACH}}}+[^\s]{{0,500}}+[ \t\r]{{0,80}}+\n?")
_OPENS = re.compile(r"[:=(\[{>\\][ \t]*+\r?\n")
# The value of a parameter or a setting that was named a line or two above.
_VALUE_BELOW = re.compile(
    r"""(?:[^\n]{0,120}+\n){1,3}? [ \t+-]*+
        (?= ["'<]?(?i:default(?:value)?|value|send(?:line)?)\b | (?<=-[ ])[^\s:]++\r?$ )""",
    re.VERBOSE | re.MULTILINE,
)
_MIXED = re.compile(r"(?=.*[A-Za-z]{2})(?=.*\d.*\d|.*\d[A-Za-z])[A-Za-z\d+=/-]+")
_MAY_BE_CODE = re.compile(r"\w{0,11}|[A-Za-z+*]{0,15}|\w+_t\*+|[a-z]+\.\w+|[a-z]+!+")
_NAMES_A_DIGEST = re.compile(r"(?:sha\d*|md5|hash|digest|sum|integrity|commit|rev|etag|print|id)\W{1,6}\Z", re.I)

_RANDOM = re.compile(
    r"""(?<=["'`]) [A-Za-z0-9+/_-]{20,64}+ (?=["'`])
      | (?: (?<=[A-Z]=) | (?<=\w:[ ]) ) [A-Za-z0-9+/_-]{20,64}+ (?=\r?$)
      | (?: (?<![\w/+.\\-]) | (?<=^[+-]) | (?<=\\[nt]) )
        (?:[a-z][a-z0-9]{1,9}+_){1,3}+ [A-Za-z0-9]{24,}+ \w*+ (?![/+(])""",
    re.VERBOSE | re.MULTILINE,
)
_WITH_SIGNS = re.compile(
    r"""(?:["'`:=]|[ ](?![A-Za-z]++[#@]\d++\s))"""
    r"""([A-Za-z0-9]{4,30}+[!@#$%^&*][A-Za-z0-9!@#$%^&*]{0,30}+)(?<![*&])(?=["'`\s]|\Z)"""
)
_HEX_KEY = re.compile(r"""["']([0-9a-f]{32})["'](?!:)""")
_CLASSES = (re.compile("[a-z]"), re.compile("[A-Z]"), re.compile(r"\d"))


def nearby_secrets(text: str) -> Iterator[Span]:
    """After the word on its line. If that line opens a list or a block, also on each next line that holds one."""
    listed_until = 0
    for word in starting_at(_TELLING, text, places(text, *_HINTS)):
        if _OF_NO_SECRET.search(text, max(0, word.start() - 14), word.end()):
            continue
        spans, end = _after(word, word.end())
        yield from spans
        if word["sure"] and not spans and (below := _VALUE_BELOW.match(text, word.end())):
            yield from _after(word, below.end())[0]
        goes_on = end > listed_until and _OPENS.search(text, word.end(), end) is not None
        while goes_on:
            spans, end = _after(word, end)
            yield from spans
            goes_on, listed_until = bool(spans) and text[end - 1] == "\n", end if spans else listed_until


def _after(word: re.Match[str], start: int) -> tuple[list[Span], int]:
    """The secrets within reach of the start, and where that reach ends."""
    text, spans = word.string, []
    end = rest.end() if (rest := _REST.match(text, start)) else start
    for found in _CANDIDATE.finditer(text, start, end):
        part = "quoted" if found["quote"] else "bare"
        value = found[part] if found["quote"] else found[part].removesuffix(".")
        if _fits(word, value, quoted=part == "quoted") and not _is_digest(text, found.start(part)):
            spans.append((found.start(part), found.start(part) + len(value)))
    return spans, end


def _fits(word: re.Match[str], value: str, *, quoted: bool) -> bool:
    """The less the word tells, the more the value must."""
    if word["sure"] and _MIXED.fullmatch(value) and not (stands_in(value) or is_technical(value)):
        return quoted or (len(value) >= 12 and "/" not in value) or looks_like_password(value)
    if word[0].lower() in ("key", "keys") and not word.string[word.start() - 1 : word.start()].strip(" \n\t\"'(.{"):
        return len(value) >= 16 and is_random(value)
    return looks_like_password(value, quoted=quoted) and (quoted or not _MAY_BE_CODE.fullmatch(value))


def random_literals(text: str) -> Iterator[Span]:
    """Noise as a whole value or after a prefix such as vendors use, and words like Winter2024!, wherever they stand."""
    for found in on_lines_of(_RANDOM, text, long_words(text, 20)):
        if _has_every_class(found[0]) and is_random(found[0]) and not _is_digest(text, found.start()):
            yield found.span()
    yield from (
        it.span(1) for it in _WITH_SIGNS.finditer(text) if _has_every_class(it[1]) and looks_like_password(it[1])
    )
    for found in on_lines_of(_HEX_KEY, text, long_words(text, 32)):
        if is_random(found[1]) and not _is_digest(text, found.start(1)):
            yield found.span(1)


def _has_every_class(value: str) -> bool:
    return all(kind.search(value) for kind in _CLASSES)


def _is_digest(text: str, start: int) -> bool:
    return bool(_NAMES_A_DIGEST.search(text, max(0, start - 20), start)) or text.startswith(("sha1-", "sha256-"), start)
