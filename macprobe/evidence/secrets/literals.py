"""Values that look like credentials in any syntax: near a telling word, or so random that they need none."""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.hints import long_words, on_lines_of, places, starting_at
from macprobe.evidence.secrets.values import Span, is_random, looks_like_password

_HINTS = ("pass", "pw", "secret", "token", "key", "cred", "auth", "login", "salt", "pepper", "psk", "bearer", "hmac")
_TELLING = re.compile(
    r"""(?i: pass(?:word|wd|phrase|code)? | pwd? | secret | token | key | cred(?:ential)? | auth(?:orization)? | login
           | salt | pepper | psk | bearer | hmac ) (?:s|S(?![a-z]))? (?![a-z])""",
    re.VERBOSE,
)
_OF_NO_SECRET = re.compile(
    r"(?:pub(?:lic)?|primary|foreign|cache|sort|partition|idempotency|object|page|next|continuation|client|request)"
    r"[_ -]?(?:key|token)s?\Z",
    re.IGNORECASE,
)
_CANDIDATE = re.compile(
    r"""(?P<quote>["'`]) (?P<quoted>[^\s"'`\\]{8,500}+) (?P=quote)
      | (?<![^\s=:>(\[,|"']) (?P<bare>[^\s"'`=:,;<>()\[\]{}|\\]{8,500}+ (?:==?(?![\w"']))?) (?![(\[=])""",
    re.VERBOSE,
)
_OPENS = re.compile(r"[:=(\[{>,\\][ \t]*+\r?\n")
_REACH = 80
_REST = re.compile(rf"[^\n]{{0,{_REACH}}}+[^\s]{{0,500}}+[ \t\r]{{0,80}}+\n?")
_NAMES_A_DIGEST = re.compile(r"(?:sha\d*|md5|hash|digest|sum|integrity|commit|rev|etag|fingerprint|id)\W{1,6}\Z", re.I)

_RANDOM = re.compile(
    r"""(?<=["'`]) [A-Za-z0-9+/_-]{20,64}+ (?=["'`])
      | (?: (?<![\w/+.\\-]) | (?<=^[+-]) | (?<=\\[nt]) )
        (?:[a-z][a-z0-9]{1,9}+_){1,3}+ [A-Za-z0-9]{24,}+ \w*+ (?![/+(])""",
    re.VERBOSE | re.MULTILINE,
)
_CLASSES = (re.compile("[a-z]"), re.compile("[A-Z]"), re.compile(r"\d"))


def nearby_secrets(text: str) -> Iterator[Span]:
    """After the word on its line. If that line opens a list or a block, also on each next line that holds one."""
    done = 0
    for word in starting_at(_TELLING, text, places(text, *_HINTS)):
        if word.end() < done - _REACH or _OF_NO_SECRET.search(text, max(0, word.start() - 14), word.end()):
            continue
        is_vague = word[0].lower() in ("key", "keys") and not text[word.start() - 1 : word.start()].strip(" \n\t\"'(.{")
        position, first = word.end(), True
        while (rest := _REST.match(text, position)) and rest[0]:
            spans = list(_candidates(rest, is_vague=is_vague))
            yield from spans
            goes_on = _OPENS.search(rest[0]) and not rest[0].rstrip().endswith(",") if first else spans
            done, position, first = max(done, rest.end() if spans and not first else 0), rest.end(), False
            if not goes_on or not rest[0].endswith("\n"):
                break


def _candidates(stretch: re.Match[str], *, is_vague: bool) -> Iterator[Span]:
    text = stretch.string
    for found in _CANDIDATE.finditer(text, *stretch.span()):
        part = "quoted" if found["quote"] else "bare"
        value = found[part] if found["quote"] else found[part].removesuffix(".")
        fits = (
            is_random(value) and len(value) >= 16 if is_vague else looks_like_password(value, quoted=part == "quoted")
        )
        is_name = not found["quote"] and len(value) < 12 and value.isalnum()
        if fits and not is_name and not _is_digest(text, found.start(part)):
            yield found.start(part), found.start(part) + len(value)


def random_literals(text: str) -> Iterator[Span]:
    """A string of noise in both cases, or noise after a prefix such as vendors give their tokens."""
    for found in on_lines_of(_RANDOM, text, long_words(text, 20)):
        mixed = all(kind.search(found[0]) for kind in _CLASSES)
        if mixed and is_random(found[0]) and not _is_digest(text, found.start()):
            yield found.span()


def _is_digest(text: str, start: int) -> bool:
    return bool(_NAMES_A_DIGEST.search(text, max(0, start - 20), start)) or text.startswith(("sha1-", "sha256-"), start)
