"""What a child process prints, in the debug log. A library may print anything that it was sent, so that is cut out."""

import logging
import re
from collections import deque

from macprobe.evidence.secrets import redact
from macprobe.seats.scrubber import Scrubber
from macprobe.seats.wire import Request, Route

_LONGEST_LINE = 400
_SHORTEST_KEY = 4
_SHORTEST_QUOTE = 20
_ESCAPE = re.compile(r"\\[nrtux]")
_log = logging.getLogger(__name__)
_scrubbers: dict[str | None, Scrubber] = {None: Scrubber(None, {}, _SHORTEST_KEY)}
_prompts: deque[list[str]] = deque(maxlen=64)


def withhold(request: Request, route: Route) -> None:
    """Call this before a child is sent them."""
    _scrubbers[route.model_dump_json()] = Scrubber(route.api_key, route.variables, _SHORTEST_KEY, route.secrets)
    contents = [message.get("content") or "" for message in request.messages]
    parts = [part for each in contents for part in (each if isinstance(each, list) else [{"text": each}])]
    _prompts.append([part.get("text", "") for part in parts])


def log_output(child: str, line: str) -> None:
    if not _log.isEnabledFor(logging.DEBUG):
        return
    for scrubber in list(_scrubbers.values()):
        line = scrubber.complaint(line)
    if words := redact(line).strip()[:_LONGEST_LINE]:
        start = _quote_start(words)
        _log.debug("%s: %s", child, words if start is None else f"{words[:start]}[cut: it may quote a prompt]")


def _quote_start(line: str) -> int | None:
    """A quote with escapes in it no longer matches its source, so an escape counts as one."""
    prompts = {text for texts in list(_prompts) for text in texts}
    for word in re.finditer(r"^|\b(?=\w)", line):
        run = line[word.start() :][:_SHORTEST_QUOTE]
        long_enough = len(run) == _SHORTEST_QUOTE or not word.start()
        if _ESCAPE.search(run) or (long_enough and any(run in text for text in prompts)):
            return word.start()
    escape = _ESCAPE.search(line)
    return max(escape.start() - _SHORTEST_QUOTE, 0) if escape else None
