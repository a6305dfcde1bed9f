"""Taking secret values out of text while every line keeps its number."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from macprobe.evidence.secrets.assignments import assigned_secrets
from macprobe.evidence.secrets.blocks import block_secrets, keys_in_diffs, long_strings, manifest_secrets
from macprobe.evidence.secrets.calls import call_secrets
from macprobe.evidence.secrets.commands import command_secrets
from macprobe.evidence.secrets.literals import nearby_secrets, random_literals
from macprobe.evidence.secrets.placeholders import PLACEHOLDER, REDACTED, Placeholders
from macprobe.evidence.secrets.settings import setting_secrets
from macprobe.evidence.secrets.shapes import header_secrets, private_keys, saved_cookies, url_secrets, vendor_tokens
from macprobe.evidence.secrets.statements import stated_secrets
from macprobe.evidence.secrets.tables import column_secrets
from macprobe.evidence.secrets.values import Span, looks_like_password
from macprobe.evidence.secrets.vendors import known_tokens

_SECRET_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|_PAT|CREDENTIALS?)(?:_?\d)?$")
_WORDS_OR_PATH = re.compile(r"[a-z._-]{0,19}|[~.]?/[\w.-]+/[\w./-]*\.\w+|-----.*")
_SHORTEST_REAL_VALUE = 10
_WITHIN_A_LINE = re.compile(r"[^\r\n]++")
_WORD = re.compile(r"""[^\s"'`=:,;<>()\[\]{}|\\]{8,}+""")
_REPEAT = "repeat of a secret"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def redact(text: str, source: str = "") -> str:
    """Give it whole files: a slice from the middle of a private key has nothing to know it by."""
    return redact_with(Placeholders(source), text)


def redact_with(placeholders: Placeholders, text: str) -> str:
    """For texts that will be compared: a secret that changed then differs, and one that stayed does not."""
    return _replaced(text, secrets_in(text), placeholders)


def redact_everywhere(text: str, source: str = "") -> str:
    """For a page, which repeats its words: even a plain word that is secret in one place goes in every other."""
    secrets = secrets_in(text)
    values = {text[start:end] for start, end, _ in secrets}
    if echoes := sorted((it for it in values if len(it) >= 4 and it not in REDACTED), key=len, reverse=True):
        repeats = re.finditer(rf"(?<!\w)(?:{'|'.join(map(re.escape, echoes))})(?!\w)", text)
        secrets = _merged(text, [*secrets, *(Secret(*found.span(), _REPEAT) for found in repeats)])
    return _replaced(text, secrets, Placeholders(source))


def secrets_in(text: str) -> list[Secret]:
    """In order, apart, and each within a line."""
    found = [Secret(start, end, kind) for finder, kind in _KINDS.items() for start, end in finder(text)]
    if values := set(filter(looks_like_password, {text[start:end] for start, end, _ in found})):
        found += [Secret(*it.span(), _REPEAT) for it in _WORD.finditer(text) if it[0] in values and not _is_name(it)]
    return _merged(text, found)


def _replaced(text: str, secrets: Iterable[Secret], placeholders: Placeholders) -> str:
    placeholders.avoid(text)
    pieces, position = [], 0
    for start, end, _ in secrets:
        pieces += [text[position:start], placeholders.of(text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def masked(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join(pieces) + text[position:]


def _is_name(word: re.Match[str]) -> bool:
    """A wrong guess about an identifier must not spread through its file."""
    is_quoted = word.string.startswith(("'", '"', "`"), word.end())
    return not is_quoted and word[0].isidentifier() and (len(word[0]) < 16 or "_" in word[0])


def _merged(text: str, secrets: list[Secret]) -> list[Secret]:
    """Where finds overlap, the first names the kind. A placeholder is never taken for a secret."""
    inside = {found.start(1) for found in PLACEHOLDER.finditer(text)}
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        elif secret.start not in inside:
            merged.append(secret)
    return [Secret(*it.span(), kind) for start, end, kind in merged for it in _WITHIN_A_LINE.finditer(text, start, end)]


def own_secrets() -> list[str]:
    """The values in this process's environment that must not be shown."""
    lines = (
        line.strip() for name in _secret_names(tuple(os.environ)) for line in os.environ.get(name, "").splitlines()
    )
    return [line for line in lines if len(line) >= _SHORTEST_REAL_VALUE and not _WORDS_OR_PATH.fullmatch(line)]


@lru_cache(maxsize=1)
def _secret_names(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if _SECRET_VARIABLE.search(name.upper())]


def _own_secrets(text: str) -> Iterator[Span]:
    for value in own_secrets():
        if value in text:
            yield from (found.span() for found in re.finditer(re.escape(value), text))


_KINDS: dict[Callable[[str], Iterator[Span]], str] = {
    private_keys: "private key",
    keys_in_diffs: "key in a diff",
    _own_secrets: "value from your environment",
    known_tokens: "vendor's token",
    vendor_tokens: "vendor's token",
    url_secrets: "part of an address",
    header_secrets: "HTTP header",
    saved_cookies: "cookie",
    manifest_secrets: "Kubernetes Secret",
    block_secrets: "named value",
    long_strings: "named value",
    command_secrets: "option of a command",
    assigned_secrets: "named value",
    stated_secrets: "named value",
    setting_secrets: "named value",
    column_secrets: "cell of a table",
    call_secrets: "argument of a call",
    nearby_secrets: "password-like value",
    random_literals: "random string",
}
