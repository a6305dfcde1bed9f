"""Secrets on lines of their own: YAML's block scalars, Kubernetes Secrets, and the part of a key that a diff shows."""

import re
from collections.abc import Iterator
from itertools import islice

from macprobe.evidence.secrets.assignments import HINTS, could_be_secret, is_message
from macprobe.evidence.secrets.hints import places, starting_at
from macprobe.evidence.secrets.values import Span, is_prose, is_random, stands_in

_BLOCK = re.compile(
    r"""
    ^(?: [ \t+-]*+ name:[ ]["']?(?P<variable>\w{1,80}+)["']?\r?\n )?
    (?P<indent>[ \t+-]*+) ["']?(?P<name>[\w.-]{1,80}+)["']?: [ ]++
    (?:!!?\w++[ ])? [|>][+\d-]{0,2} [ ]*+ (?:\#.*+)? \r?\n
    """,
    re.VERBOSE | re.MULTILINE,
)
_BLOCK_HINT = re.compile(r": ++(?:!!?\w++ )?[|>]")
_SECRET_NAME = re.compile(r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?)$", re.IGNORECASE)
_LINE = re.compile(r"(?P<indent>[+-]?[ \t]*+)(?P<content>[^\r\n]*+)(?:\r?\n|\Z)")

_MANIFEST = re.compile(r"(?:^(?!---).*+\n?)++", re.MULTILINE)
_SECRET_KIND = re.compile(r"""^[ \t+-]*+kind:[ ]["']?Secret["']?\s*?$""", re.MULTILINE)
_DATA = re.compile(r"^(?P<indent>[+-]?[ \t]*+)(?:data|stringData):[ ]*+\r?\n", re.MULTILINE)
_ENTRY = re.compile(r"""(?!\#)(?:[\w."'-]++:(?:[ ]++|$))?+(?![|>][+-]?$)["']?(?P<value>.*[^"'\s])""")

_LONG_STRING = re.compile(
    r"""
    (?i: pass(?:word|wd|phrase)? | secret | token | key | credential ) s?
    (?: (?:["']|:[ ]\w++)? [ ]?(?::?=|:|=>)[ ]? (?:[bru]|\$\(cat[ ])? | (?:\.\w{1,5})?[ ] (?=<<) )
    (?: (?P<quotes>\"\"\"|\'\'\'|`) \\? | <<[<~-]?[ ]?["']?(?P<end>\w{1,30}+)["']? ) [ ]*+ \r?\n
  | <<-?[ ]?["']?(?P<end_before>\w{1,30}+)["']?[ ]>[ ]?\S{0,100}(?i:password|secret|token|key)\S{0,100}+ \r?\n
    """,
    re.VERBOSE,
)
_LONGEST_STRING = 200  # lines
_ONE_WORD = re.compile(r"""[^\s=:<>]{6,}+=*+|[a-z]++(?:[ ][a-z]++){2,}+""")

_HUNK = re.compile(r"^@@ -\d", re.MULTILINE)
# PEM wraps at 64 and OpenSSH at 70. Git repeats an earlier line after the hunk's numbers.
_WRAPPED = re.compile(
    r"""
    ^(?:[ +-][ \t]*+|@@[ \d,+-]++@@[ ])
    (?: ([A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{70})\r?$ | ([A-Za-z0-9+/=]++)\r?\n(?=[ \t+-]++END[ A-Z]{1,30}PRIVATE[ ]KEY) )
    """,
    re.VERBOSE | re.MULTILINE,
)
# The name of a YAML block may be outside the hunk too.
_ALONE = re.compile(r"^[ +-][ ]{2,}+([\w+/!@#$%^&*=-]{12,}+)\r?$", re.MULTILINE)


def block_secrets(text: str) -> Iterator[Span]:
    if not _BLOCK_HINT.search(text):
        return
    position = 0
    while block := _BLOCK.search(text, position):
        position = block.end()
        name = block["variable"] if block["variable"] and block["name"] == "value" else block["name"]
        if _SECRET_NAME.search(name):
            lines = list(_body(block))
            position = lines[-1].end() if lines else position
            if lines and not is_message(lines[0]["content"]):
                yield from (line.span("content") for line in lines if _is_secret(name, line["content"]))


def long_strings(text: str) -> Iterator[Span]:
    """Triple quotes and here-documents under a telling name. A line that names its value is left to other rules."""
    position = 0
    for opening in starting_at(_LONG_STRING, text, places(text, *HINTS, "<<")):
        if opening.start() < position:
            continue
        end = opening["quotes"] or opening["end"] or opening["end_before"]
        for line in islice(_LINE.finditer(text, opening.end()), _LONGEST_STRING):
            (value, closed, _), position = line["content"].partition(end), line.end()
            if _ONE_WORD.fullmatch(value) and not stands_in(value) and not (" " in value and is_prose(value)):
                yield line.start("content"), line.start("content") + len(value)
            if closed:
                break


def manifest_secrets(text: str) -> Iterator[Span]:
    """All that a Kubernetes Secret holds, whatever each entry is called."""
    for manifest in _MANIFEST.finditer(text) if "kind: " in text and "Secret" in text else ():
        position, end = manifest.span()
        if not _SECRET_KIND.search(text, position, end):
            continue
        while data := _DATA.search(text, position, end):
            position = data.end()
            for line in _body(data):
                position = line.end()
                if (entry := _ENTRY.match(text, *line.span("content"))) and not stands_in(entry["value"]):
                    yield entry.span("value")


def _body(block: re.Match[str]) -> Iterator[re.Match[str]]:
    for line in _LINE.finditer(block.string, block.end()):
        if line["content"] and len(line["indent"]) <= len(block["indent"]):
            return
        if line["content"]:
            yield line


def _is_secret(name: str, line: str) -> bool:
    return not line.startswith("-----") and could_be_secret(name, line)


def keys_in_diffs(text: str) -> Iterator[Span]:
    """A hunk may leave out the line that says whether it is a key or a certificate, so both go."""
    if "@@ -" in text and _HUNK.search(text):
        for line in _WRAPPED.finditer(text):
            if line[2] or not (line[1].islower() or line[1].isupper()):  # One case only: a digest.
                yield line.span(2 if line[2] else 1)
        yield from (line.span(1) for line in _ALONE.finditer(text) if is_random(line[1]))
