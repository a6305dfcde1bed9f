"""Values that a crawl knows to be secret, from the saved login and password fields, and their removal."""

import json
import re
from base64 import b64encode, urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import replace
from os.path import commonprefix
from urllib.parse import quote, unquote

from macprobe.evidence.page_facts import reworded
from macprobe.evidence.secrets import REDACTED
from macprobe.evidence.secrets.redaction import masked
from macprobe.evidence.secrets.values import Span, looks_generated
from macprobe.evidence.site.capture import Capture, Crawl
from macprobe.records.text import one_line

_SHORTEST = 6  # "en", "1" and "dark" are on every page.
_HEAD = 8  # How much of a value that was cut short is enough to know it by.
_SECRET_FIELD = re.compile(r"token|secret|pass|session|jwt|csrf|api.?key", re.IGNORECASE)
_LINK_TARGET = re.compile(r"^ *- /url: .*", re.MULTILINE)


class PrivateValues:
    def __init__(self) -> None:
        self._values: set[str] = set()
        self._short: set[str] = set()

    def add_stored(self, name: str, value: str) -> None:
        """A cookie or an item of storage. A short one is known only beside its name."""
        if len(value) >= _SHORTEST:
            for part in (value, *_secrets_within(_parsed(unquote(value)), name)):
                self._add(part)
        elif value:
            self._short.add(rf"(?<!\w){re.escape(name)}\W{{1,4}}?({re.escape(value)})(?!\w)")

    def add_password(self, value: str) -> None:
        if len(value) >= _SHORTEST:
            self._add(value)
        elif value.strip():
            self._short.add(rf"(?<!\w)({re.escape(value)})(?!\w)")

    def hide(self, text: str) -> str:
        spans = [span for value in self._values for span in _places(value, text)]
        spans += [found.span(1) for pattern in self._short for found in re.finditer(pattern, text)]
        return masked(text, spans)

    def hide_in(self, crawl: Crawl) -> Crawl:
        unvisited = {self.hide(url): self.hide(reason) for url, reason in crawl.unvisited.items()}
        return Crawl(tuple(map(self._hide_in_page, crawl.pages)), unvisited)

    def _hide_in_page(self, page: Capture) -> Capture:
        text, outline = self.hide(page.text), self.hide(page.outline)
        # Pixels cannot be redacted. A value that is only in a link's address is not among them.
        on_screen = text != page.text or _LINK_TARGET.sub("", outline) != _LINK_TARGET.sub("", page.outline)
        names = "\n".join(box.name for boxes in page.boxes.values() for box in boxes)  # At every width.
        on_screen = on_screen or self.hide(names) != names
        return replace(
            page,
            url=self.hide(page.url),
            title=self.hide(page.title),
            text=text,
            outline=outline,
            console_errors=tuple(map(self.hide, page.console_errors)),
            screenshots={} if on_screen else page.screenshots,
            boxes={} if on_screen else page.boxes,
            steps=tuple(step.model_copy(update={"value": self.hide(step.value)}) for step in page.steps),
            facts=page.facts and reworded(page.facts, self.hide),
            sent=tuple(map(self.hide, page.sent)),
            failure=page.failure and self.hide(page.failure),
            landed_on=page.landed_on and self.hide(page.landed_on),
        )

    def _add(self, value: str) -> None:
        escaped = json.dumps(value, ensure_ascii=False)[1:-1]
        raw = value.encode(errors="replace")
        encoded = (raw.hex(), *(encode(raw).decode().rstrip("=") for encode in (b64encode, urlsafe_b64encode)))
        spellings = (value, value.strip('"'), unquote(value), quote(value, safe=""), escaped, one_line(value), *encoded)
        self._values |= {it for it in spellings if len(it) >= _SHORTEST and it not in REDACTED}


def _places(value: str, text: str) -> Iterator[Span]:
    """Where the value stands: whole, or cut short by an ellipsis, and in any case, which a style sheet may change."""
    for head in re.finditer(f"(?={re.escape(value[:_HEAD])})", text, re.IGNORECASE):
        start = head.start()
        length = len(commonprefix([value.lower(), text[start : start + len(value)].lower()]))  # noqa: RUF071
        if length >= len(value) or text.startswith(("…", "..."), start + length):
            yield start, start + min(length, len(value))


def _parsed(value: str) -> object:
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return None


def _secrets_within(value: object, name: str) -> Iterator[str]:
    """Applications keep a token in one JSON object with the user's name and their theme."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _secrets_within(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _secrets_within(inner, name)
    elif isinstance(value, str):
        if _SECRET_FIELD.search(name) or looks_generated(value, 16):
            yield value
        yield from _secrets_within(_parsed(value), name)
