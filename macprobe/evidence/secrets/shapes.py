"""Secrets that give themselves away by their own form, or by their place in a URL or header.

Each pattern can start only at the edge of a word or at a fixed mark, which keeps it linear on one enormous line.
"""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.hints import long_words, on_lines_of, places
from macprobe.evidence.secrets.values import Span, is_random, looks_generated, stands_in

# What Kingfisher has no rule for, finds only beside a vendor's name, or knows at one length only.
_TOKEN = re.compile(
    r"""
    (?: (?<![\w-]) | (?<=\\[nt]) | (?<=^-) | (?<=%3D) | (?<=%20) ) (?:
        (?:sk|xai|tvly|GOCSPX|glpat)-[\w-]{20,} | (?:hf|whsec|ntn)_[A-Za-z0-9]{24,} | sb_secret_[\w-]{22,}
      | AIza[\w-]{35,} | ya29\.[\w.-]{20,} | pypi-AgE[\w-]{50,} | (?:xox[abeoprs]|xapp)-\d[\w-]{10,}
      | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b | key-[0-9a-f]{32}\b | [0-9a-f]{32}-us\d{1,2}\b
      | \$(?:2[aby]|apr1|[156y]|argon2i?d?)\$[\w$./+=,]{20,}
      | (?:bot)?\d{8,10}:AA[\w-]{33}
      | eyJ[\w-]{8,}+(?:\.[\w-]*+){2}(?:\.[\w-]++\.[\w-]++)?
    )
    """,
    re.VERBOSE | re.ASCII | re.MULTILINE,
)
# Every other token holds a word of this length.
_SHORT_TOKEN_HINTS, _TOKEN_WORD = (
    ("xox", "xapp-", "eyj", "ya29.", "$2", "$apr1", "$1$", "$5$", "$6$", "$y$", "$argon"),
    20,
)
_WORDS_ONLY = re.compile(r"[a-z]++(?:[-_.][a-z]{1,15}+\d{0,3}+)++")

_KEY_HEADER = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
# Between the lines of a key: line ends, real or escaped, and the quotes or comment marks of the code that holds it.
_KEY_GAP = r"""(?:\\+[rn]|b?["'`]|[\s,+>#*\\-]|//\s|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,80}){0,200}+"""
_KEY_LINE = re.compile(rf"{_KEY_GAP}([A-Za-z0-9+/=]{{24,}}+|[A-Za-z0-9+/=]++(?={_KEY_GAP}(?:=\S{{4}}\s+-+)?END ))")

# "user:pass@" is how examples and tests spell the form itself.
_URL_PASSWORD = re.compile(
    r"""://(?!user(?:name)?:pass(?:word)?@[^@\s]{0,500}+(?!@))[^\s/:"'<>]{0,200}+:([^\s/"'<>]{1,500})@(?=[\w\[${])"""
)
# Go's MySQL driver and Oracle write a login with no scheme before it.
_BARE_LOGIN = re.compile(
    r"""(?<![\w.:/-])[\w.-]{1,80}+:([^\s"'`]{1,200}?)@(?:tcp|unix)?[(/]"""
    r"""|(?:oracle:\w++:|(?:sqlplus|expdp|impdp)[ ](?:-\w[ ])?)\w++/([^\s"'@]{1,200}+)@"""
)
_URL_USER = re.compile(r"://([\w-]{20,200}+)@")
_URL_PARAMETER = re.compile(
    r"""[?&#](?:amp;)?(?:
        [\w.-]{0,30}(?:token|secret|password|api[-_]?key|signature|credential|session[-_]?id) | pwd | passwd | sig | jwt
      | (?P<vague>key|code|auth|session|sid)
    )=(?P<value>[^\s&#"'`<>()\\,;]++)""",
    re.IGNORECASE | re.VERBOSE,
)
_WEBHOOK = re.compile(r"(?:hooks\.slack\.com/services/\w+/\w+|discord(?:app)?\.com/api/webhooks/\d+)/([\w-]{20,})")

_HEADER = re.compile(r"""(?i:(authorization)|cookie)\\?["']?\]?[ \t]*+[:=,][ \t]*+\\?["'`]?""")
_CREDENTIAL = re.compile(r"(?:(?P<scheme>(?i:bearer|basic|token|apikey|bot|negotiate)) +)?(?P<value>[\w.~+/-]++=*+)")
_BEARER = re.compile(r"Bearer +([\w.~+/-]{20,}+=*)")
_COOKIE = re.compile(r"""(?:; ?)?([\w.-]{1,80}+)=([^\s;"'`\\]*+)""")
_COOKIE_ATTRIBUTES = frozenset(("path", "domain", "expires", "max-age", "samesite"))
_SAVED_COOKIE = re.compile(r'"value":\s*+"((?:[^"\\\n]|\\.){6,4096}+)",[\s+-]*+"domain":')


def vendor_tokens(text: str) -> Iterator[Span]:
    tokens = on_lines_of(_TOKEN, text, long_words(text, _TOKEN_WORD) + places(text, *_SHORT_TOKEN_HINTS))
    # A class such as "sk-toggleable-label-arrow" has the prefix and nothing random after it.
    return (found.span() for found in tokens if not _WORDS_ONLY.fullmatch(found[0]))


def private_keys(text: str) -> Iterator[Span]:
    for header in _KEY_HEADER.finditer(text):
        position = header.end()
        while line := _KEY_LINE.match(text, position):
            yield line.span(1)
            position = line.end()


def url_secrets(text: str) -> Iterator[Span]:
    yield from (found.span(1) for found in _URL_PASSWORD.finditer(text) if not stands_in(found[1]))
    for found in on_lines_of(
        _BARE_LOGIN, text, places(text, "@tcp(", "@unix(", "@(", "@/", "oracle:", "sqlplus", "pdp ")
    ):
        if not stands_in(found[part := 1 if found[1] else 2]) and not found[part].startswith("//"):
            yield found.span(part)
    yield from (
        found.span(1) for found in _URL_USER.finditer(text) if looks_generated(found[1], 20) or is_random(found[1])
    )
    yield from (found.span(1) for found in on_lines_of(_WEBHOOK, text, places(text, ".com/")))
    for found in _URL_PARAMETER.finditer(text):
        if not stands_in(found["value"]) and (not found["vague"] or looks_generated(found["value"], 16)):
            yield found.span("value")


def header_secrets(text: str) -> Iterator[Span]:
    yield from (found.span(1) for found in _BEARER.finditer(text) if looks_generated(found[1], 20))
    position = 0
    for start in places(text, "authorization", "cookie"):
        if start < position or not (header := _HEADER.match(text, start)):
            continue
        position = header.end()
        if header[1] and (credential := _CREDENTIAL.match(text, position)):
            position = credential.end()
            if _is_credential(credential["scheme"], credential["value"]):
                yield credential.span("value")
        while not header[1] and "," not in header[0] and (cookie := _COOKIE.match(text, position)):
            position = cookie.end()
            if cookie[1].lower() not in _COOKIE_ATTRIBUTES and not stands_in(cookie[2]):
                yield cookie.span(2)


def saved_cookies(text: str) -> Iterator[Span]:
    """As browsers and their drivers export them."""
    return (found.span(1) for found in _SAVED_COOKIE.finditer(text) if not stands_in(found[1]))


def _is_credential(scheme: str | None, value: str) -> bool:
    if not scheme:
        return looks_generated(value, 16)
    return not stands_in(value) and not re.fullmatch(r"(?:[A-Z]?[a-z]{1,14}|[A-Z_]+)\.?", value)
