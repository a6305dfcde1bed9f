"""Which pages of one origin are visited, in which order, and why the others are not."""

from collections import Counter
from collections.abc import Collection, Sequence

from macprobe.evidence.site.address import (
    Origin,
    folder_identity,
    holds_credentials,
    identity,
    origin_of,
    without_anchor,
)
from macprobe.evidence.site.capture import Capture
from macprobe.evidence.site.links import DOWNLOAD, Link, LinkPolicy
from macprobe.records.freeze import ACTION

MAX_UNVISITED = 200  # For each reason, so that thousands of links past a limit do not crowd out the others.
_MAX_URL_LENGTH = 2000
_FINAL = (ACTION, DOWNLOAD)


class Frontier:
    def __init__(
        self,
        origin: Origin,
        named: Sequence[str],
        pages: int,
        depth: int,
        policy: LinkPolicy,
        walked: Collection[str] = (),
    ) -> None:
        """The pages at `walked` are kept even if they repeat another."""
        self.queue = [(url, 0) for url in named]
        self.pages: list[Capture] = []
        self.unvisited: dict[str, str] = {}
        self._origin, self._pages, self._depth = origin, pages, depth
        self._seen = {identity(url) for url in named}
        self._policy, self._walked = policy, walked
        self._waiting: dict[object, str] = {}  # Not followed so far, though a later page's navigation may hold them.
        self._left_for: Counter[str] = Counter()

    def record(self, capture: Capture, links: Sequence[Link], depth: int) -> None:
        if depth and capture.failure == DOWNLOAD:
            self._leave(capture.url, DOWNLOAD)
        elif depth and capture.landed_on and identity(capture.landed_on) in self._seen and not capture.failure:
            self._leave(capture.url, f"redirects to {capture.landed_on}")
        elif twin := self._twin(capture):
            self._leave(capture.url, f"the same page as {twin.url}")
            self._pages += 1
        else:
            self.pages.append(capture)
            self._settle(capture.landed_on or capture.url)
            self._follow(links, depth + 1)

    def _twin(self, capture: Capture) -> Capture | None:
        """Only what the two addresses show can tell whether `/` is `/index.html`."""
        if capture.url in self._walked or capture.failure:
            return None
        alike = (page for page in self.pages if folder_identity(page.url) == folder_identity(capture.url))
        return next((page for page in alike if _looks(page) == _looks(capture)), None)

    def _follow(self, links: Sequence[Link], depth: int) -> None:
        own = [(without_anchor(link.url), self._policy.objection(link)) for link in self._own(links)]
        # Final reasons come first, as a plain icon and an action beside it may share an address.
        for url, reason in sorted(own, key=lambda pair: pair[1] not in _FINAL):
            if (page := identity(url)) in self._seen:
                continue
            if reason is None or reason in _FINAL:
                self._settle(url)
                self._admit(url, depth, reason or self._limit_reached(depth))
            elif page not in self._waiting:
                self._waiting[page] = url
                self._leave(url, reason)

    def _settle(self, url: str) -> None:
        self._seen.add(identity(url))
        self.unvisited.pop(self._waiting.pop(identity(url), ""), None)

    def _own(self, links: Sequence[Link]) -> list[Link]:
        short = (link for link in links if len(link.url) <= _MAX_URL_LENGTH)
        return [link for link in short if origin_of(link.url) == self._origin and not holds_credentials(link.url)]

    def _limit_reached(self, depth: int) -> str | None:
        if depth > self._depth:
            return "past the depth limit"
        return "past the page limit" if len(self.queue) >= self._pages else None

    def _admit(self, url: str, depth: int, objection: str | None) -> None:
        if objection:
            self._leave(url, objection)
        else:
            self.queue.append((url, depth))

    def _leave(self, url: str, reason: str) -> None:
        self._left_for[reason] += 1
        if self._left_for[reason] <= MAX_UNVISITED:
            self.unvisited[url] = reason


def _looks(page: Capture) -> tuple[object, ...]:
    return page.title, page.text, page.screenshots.get("desktop")
