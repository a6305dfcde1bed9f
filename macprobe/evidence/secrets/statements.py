"""Secrets that a name gives away without a plain assignment: fallbacks, setters, attributes, directives and labels."""

import re
from collections.abc import Iterator

from macprobe.evidence.secrets.assignments import HINTS, could_be_secret, further_pieces, is_message, name_at
from macprobe.evidence.secrets.hints import on_lines_of, places, starting_at
from macprobe.evidence.secrets.values import Span, is_technical, looks_generated, looks_like_password

_GAP = r"(?: [ \t]*+ (?:\r?\n[+-]?[ \t]*+)? )"
_QUOTED = r"""[bru@]? (?P<quote>["'`]) (?P<value>[^"'`\\\n]{1,500}+) (?P=quote)"""
_NAMED = re.compile(
    rf"""
    (?P<word> (?i: pass(?:word|wd|phrase)? | pwd | secret | token | key | credential ) )
    (?:
        ["']?[)\]]? [ ] (?: \|\| | \?\? | \?: | or )                            # env.SECRET || "x"
      | ["'], {_GAP} (?:default|fallback) [ ]?=                                 # env("SECRET", default="x")
      | (?: [ ]string | :[ ]\w++ )? [ ]= [ ]? (?: \( | Secret\w*+\( | \[\]byte\( )?   # secret = SecretStr("x")
      | ["'],? {_GAP} ["']?[Vv]alue["']? [ ]?[=:]                               # name="secret" value="x"
      | "[ ]\{{ [^{{}}]{{0,300}}? default [ ]++=                                # variable "secret" {{ default = "x"
      | (?P<unsure> \( | ["'],(?=[ ]?["'][^"'\n]{{1,200}}["']\)) )              # setSecret("x"), put("secret", "x")
      | (?P<listed> [sS][ ]?[=:][ ]?[\[(] )                                     # SECRETS = ["x", "y"]
    ) {_GAP} {_QUOTED}
    """,
    re.VERBOSE,
)
_NEXT_ITEM = re.compile(rf", {_GAP} {_QUOTED}", re.VERBOSE)
_AFTER_USER = re.compile(rf"""(?i: auth[ ]?=[ ]? ) \( [^,()\n]{{1,80}}+ ,[ ]? {_QUOTED} \)""", re.VERBOSE)
_DIRECTIVE = re.compile(
    r"""
      ^[+-]?[ \t]*+ (?: ENV[ ]++(?P<name>\w{1,80}+) | requirepass | masterauth | r[ow]community6? )
      [ ]++ ["']?(?P<word>[^\s"'=]{1,500}+)
    | \b(?: PASSWORD | (?i: (?:with|encrypted|login)[ ]password | identified[ ](?:with[ ]\w++[ ])?by ) )
      [ ]++ (?:=[ ]N?)? '(?P<literal>[^"'\n]{1,500}+)'
    """,
    re.VERBOSE | re.MULTILINE,
)
# A password beside its user, in forms too loose to count unless the value looks the part.
_USERS = re.compile(
    r"""
      \b(?i: identified[ ]by ) [ ]++ "?(?P<oracle>[\w#!@$%^&*+-]{6,200}+)
    | ^[+-]?[ \t]*+ user[ ]\S++[ ] (?:\S++[ ]){0,8}? >(?P<redis>[^\s<>]{6,200}+)
    | ^[+-]? "[\w.@-]{1,80}+" [ \t]++ "(?P<listed>[^\s"]{6,200}+)" (?=\r?$)
    | (?: (?i:auth|login|credentials?) | \]:\d{2,4}+ ) [ ]++ [\w.@-]{1,80}+ :
      (?P<pair>[^\s"'`:]{6,200}+) (?=[ \t]*+\r?$)
    | \{noop\} (?P<spring>[^\s"'`<]{3,200}+)
    """,
    re.VERBOSE | re.MULTILINE,
)
_USERS_HINTS = ("identified by", " >", '" "', "auth", "login", "cred", "]:", "{noop}")
_LABELLED = re.compile(
    r"""
    (?i: pass(?:word|phrase) | secret | token | key (?: (?<=api[ ]key) | (?<=access[ ]key) | (?<=secret[ ]key) ) )
    (?: :?\*\*:? | : | \t | [ ]\| ) [ \t]*+ `? (?P<value>[A-Za-z0-9+/-]{12,500}+=*+) (?=[\s`"|]|$)
    """,
    re.VERBOSE,
)


def stated_secrets(text: str) -> Iterator[Span]:
    hinted = places(text, *HINTS, "identified ", "community")
    for found in starting_at(_NAMED, text, hinted):
        yield from _named(found)
    for found in starting_at(_AFTER_USER, text, hinted):
        if could_be_secret("password", found["value"]) and not is_message(found["value"]):
            yield found.span("value")
    for found in on_lines_of(_DIRECTIVE, text, hinted):
        part = "word" if found["word"] else "literal"
        if could_be_secret(found["name"] or "password", found[part]):
            yield found.span(part)
    for found in on_lines_of(_USERS, text, places(text, *_USERS_HINTS)):
        if (form := found.lastgroup) and (form == "spring" or _is_made_up(found[form])):
            yield found.span(form)
    for found in starting_at(_LABELLED, text, hinted):
        if looks_generated(found["value"], 12) and could_be_secret("password", found["value"]):
            yield found.span("value")


def _named(found: re.Match[str]) -> Iterator[Span]:
    _, name = name_at(found)
    item: re.Match[str] | None = found
    while item:
        value = item["value"]
        fits = _is_unlike_a_word(value) if found["unsure"] or found["listed"] else not is_message(value)
        if fits and could_be_secret(name, value):
            yield item.span("value")
            yield from further_pieces(item)
        item = _NEXT_ITEM.match(found.string, item.end()) if found["listed"] else None


def _is_made_up(value: str) -> bool:
    return looks_like_password(value) or (_is_unlike_a_word(value) and value.isalnum() and not is_technical(value))


def _is_unlike_a_word(value: str) -> bool:
    """An argument or an item is more often a name than a secret, so it has to mix digits with letters."""
    return len(value) >= 8 and " " not in value and bool(re.search(r"[A-Za-z]\d|\d[A-Za-z]", value))
