"""The requests of the document in a tab: which failed, and what they weigh."""

from collections.abc import Callable, Mapping
from typing import Any

from playwright.async_api import Page, Request, Response

from macprobe.records.page_facts import Fact, Weight

MAX_REQUESTS = 2000
_NO_FAULT = ("ERR_BLOCKED_BY_CLIENT", "ERR_ABORTED")  # The crawl stopped it, or the page no longer wanted it.


class Traffic:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._open: dict[Request, None] = {}
        self._failures: dict[tuple[str, str], str] = {}
        self._lengths: dict[str, int | None] = {}

    @property
    def listeners(self) -> dict[Any, Callable[[Any], None]]:
        return {"request": self._on_request, "response": self._on_response, "requestfailed": self._on_failure}

    def failed(self) -> list[Fact]:
        return [_fact(*request, cause) for request, cause in sorted(self._failures.items())]

    def unanswered(self) -> list[Fact]:
        return [_fact(*request) for request in sorted(set(map(_identity, self._open)))]

    def weight(self, timed: Mapping[str, int]) -> Weight:
        """The page knows the sizes of its own origin's files. For the others there is only the header."""
        sizes = [timed.get(url, length) for url, length in self._lengths.items()]
        return Weight(size=sum(filter(None, sizes)), requests=len(sizes), unsized=sizes.count(None))

    def _on_request(self, request: Request) -> None:
        if request.url.startswith("http") and len(self._open) < MAX_REQUESTS:
            self._open[request] = None

    def _on_response(self, response: Response) -> None:
        request, length = response.request, response.headers.get("content-length", "")
        if request not in self._open:
            return
        if request.is_navigation_request() and request.frame == self._page.main_frame and response.status != 204:
            self._open, self._failures, self._lengths = {}, {}, {}
        self._open.pop(request, None)
        if response.status >= 400:
            self._fail(request, f"HTTP {response.status}")
        if "location" not in response.headers and len(self._lengths) < MAX_REQUESTS:
            self._lengths[request.url] = int(length) if length.isdecimal() else None

    def _on_failure(self, request: Request) -> None:
        """One that was stopped stays unanswered, since nobody knows how it would have ended."""
        cause = (request.failure or "no answer").removeprefix("net::")
        if request.url.startswith("http") and not cause.startswith(_NO_FAULT):
            self._open.pop(request, None)
            self._fail(request, cause)

    def _fail(self, request: Request, cause: str) -> None:
        if len(self._failures) < MAX_REQUESTS:
            self._failures.setdefault(_identity(request), cause)


def _identity(request: Request) -> tuple[str, str]:
    return request.method, request.url.partition("?")[0]


def _fact(method: str, url: str, cause: str = "") -> Fact:
    return Fact(measure="requests", rule=method, element=url, detail=cause)
