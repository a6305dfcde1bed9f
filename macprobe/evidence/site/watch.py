"""What a tab reports while its page loads."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from playwright.async_api import ConsoleMessage, Error, Page, Request, Response

from macprobe.evidence.site.fence import NO_SOCKETS, Fence
from macprobe.records.text import clip, plain

MAX_CONSOLE_ERRORS = 30
_CAUSES = {
    "ERR_CONNECTION_REFUSED": "connection refused",
    "ERR_NAME_NOT_RESOLVED": "no such host",
    "ERR_TOO_MANY_REDIRECTS": "redirects in a loop",
    "ERR_EMPTY_RESPONSE": "the server closed the connection without an answer",
    "ERR_UNSAFE_PORT": "browsers refuse this port",
}


class Watch:
    def __init__(self, page: Page, fence: Fence) -> None:
        self.status: int | None = None
        self.refusal: str | None = None
        self.errors: list[str] = []
        self.awaited: set[Request] = set()
        self._answered: set[str] = set()
        self._page, self._fence = page, fence
        self._arrival: asyncio.Timeout | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        listeners: dict[Any, Callable[[Any], None]] = {
            "request": self._on_request,
            "response": self._on_response,
            "requestfinished": self._on_end,
            "requestfailed": self._on_end,
            "console": self._on_console,
            "pageerror": lambda error: self._note(f"Uncaught {error.name or 'error'}: {error.message}"),
        }
        with ExitStack() as stack:
            for event, listener in listeners.items():
                self._page.on(event, listener)
                stack.callback(self._page.remove_listener, event, listener)
            yield

    @contextmanager
    def arriving(self, deadline: asyncio.Timeout) -> Iterator[None]:
        """Within this, a refused redirect ends the visit at once: a page stopped halfway answers nothing more."""
        self._arrival = deadline
        try:
            yield
        finally:
            self._arrival = None

    def expect_requests(self) -> None:
        """What a step makes the page ask for again is no polling."""
        self._answered.clear()

    def _on_navigation(self, request: Request) -> None:
        self.awaited = {request}
        refusal = self._fence.refuses_document(request.url, request.method)
        if refusal and self._arrival and not self._arrival.expired():
            self.refusal = self.refusal or clip(refusal, 500)
            self._arrival.reschedule(0)

    def _on_request(self, request: Request) -> None:
        if self._navigates_tab(request):
            self._on_navigation(request)
        # Asking again for the same thing is polling, which never ends.
        elif request.resource_type in ("fetch", "xhr", "script") and request.url not in self._answered:
            self.awaited.add(request)

    def _on_response(self, response: Response) -> None:
        if self._navigates_tab(response.request):
            self.status = response.status

    def _on_end(self, request: Request) -> None:
        self.awaited.discard(request)
        if request.method == "GET":
            self._answered.add(request.url)

    def _on_console(self, message: ConsoleMessage) -> None:
        source = message.location["url"]
        if message.type != "error" or source.endswith("/favicon.ico"):
            return
        # A seat should not blame the site for what the crawl did.
        socket = re.search(r"wss?://[^'\s]+", message.text) if NO_SOCKETS in message.text else None
        if socket:
            self._fence.declare("WebSocket", source := socket[0])
        blocked = socket or "ERR_BLOCKED_BY_CLIENT" in message.text
        text = "Blocked by the crawl, no fault of the page" if blocked else message.text
        self._note(f"{text} ({source})" if source else text)

    def _note(self, error: str) -> None:
        line = clip(plain(error), 500)
        if line not in self.errors and len(self.errors) < MAX_CONSOLE_ERRORS:
            self.errors.append(line)

    def _navigates_tab(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame


def cause_of(error: Error) -> str:
    """Playwright's message without the name of the call and the log that follows it."""
    if code := re.search(r"net::(ERR_\w+)", error.message):
        return _CAUSES.get(code[1], code[0])
    return clip(plain(re.sub(r"^\w+\.\w+: ", "", error.message).partition("\n")[0]), 200)
