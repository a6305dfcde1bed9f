"""Vendors' tokens, by Kingfisher's rules. Its validator is never used: it would send each token to the vendor."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from macprobe.evidence.secrets.hints import long_words
from macprobe.evidence.secrets.values import Span, stands_in
from macprobe.store import places

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_SHORTEST_TOKEN = 16
_LOWER_CASE_WORDS = re.compile(r"[a-z_-]+")
# These take a whole address or block. Our own rules take the secret and leave the rest to be read.
_TOO_WIDE = re.compile(r"\.(?:private-key|generic-credential-uri|mongodb-connection-string|curl-auth-\w+)$")
_DELIMITERS_AS_SPACES = bytes.maketrans(b",<>()[]{}&|*", b" " * 12)
_FULL_STOP_OR_ESCAPE = re.compile(rb"\.\s|\\[nrt]")
_loading = threading.Lock()


@cache
def load_rules_early() -> None:
    """Loading takes most of a second, outside the interpreter's lock, so it can be done while litellm loads."""
    threading.Thread(target=_load_quietly, name="secret rules").start()


def known_tokens(text: str) -> Iterator[Span]:
    if all(_LOWER_CASE_WORDS.fullmatch(text, at, at + _SHORTEST_TOKEN) for at in long_words(text, _SHORTEST_TOKEN)):
        return  # A brief, which is read first, then need not wait for the rules.
    content = text.encode("ascii", "replace").replace(b"\0", b" ")  # one byte for each character
    # Many rules want a space or a quote after the token, and would miss <key>token</key>.
    spaced = _FULL_STOP_OR_ESCAPE.sub(b"  ", content).translate(_DELIMITERS_AS_SPACES)
    scanner = _scanner()
    for finding in (*scanner.scan(content), *scanner.scan(spaced)):
        start, end = finding.location["start_offset"], finding.location["end_offset"]
        if finding.visible and not _TOO_WIDE.search(finding.rule_id) and not stands_in(text[start:end]):
            yield start, end


def _load_quietly() -> None:
    with suppress(Exception):  # the first scan meets the same error, where it can be reported
        _scanner()


def _scanner() -> "Scanner":
    with _loading:
        return _loaded()


@cache
def _loaded() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(cache_dir=places.cache_home() / "secret-rules"))
