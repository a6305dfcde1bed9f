"""What the browser may ask for while it crawls one origin: GET, and nothing else until steps are taken.

Documents, in a tab, frame or popup, come from that origin alone. What a page needs in order to render (scripts, styles,
images, fonts, data) may come from anywhere, except from a place that the saved login's cookies would travel to.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Browser, Error, StorageState

from macprobe.evidence.site.address import Origin, origin_of
from macprobe.records.text import clip

# WebSockets cannot be intercepted. A policy that lists every other scheme stops them, in workers too.
NO_SOCKETS = "connect-src http: https: data: blob:"
_ONLY_GET = "blocked, since the crawl sends only GET"
_ONLY_ORIGIN = "blocked, since steps send only to their own site"
_MAX_BLOCKED = 200
_MAY_BE_A_WORKER = ("Script", "Other")  # A worker takes its policy from its script's headers.


@dataclass
class Fence:
    origin: Origin
    named: tuple[str, ...]
    login: StorageState | None
    blocked: dict[str, str] = field(default_factory=dict)
    """The requests that were not sent because they might act, each with the reason."""
    sending: bool = False
    """A walk has the browser's only tab and has begun its steps, so any method may go to the origin."""
    sent: list[str] = field(default_factory=list)

    def refuses_document(self, url: str, method: str) -> str | None:
        """Why a navigation is stopped, said of the page that began it."""
        if origin_of(url) != self.origin:
            return f"redirects off its origin, to {url}"
        return None if method == "GET" or self.sending else f"submits a form to {url}"

    def allows(self, request: dict[str, Any], kind: str) -> bool:
        url, method = request["url"], request["method"]
        if method != "GET" and self.sending and origin_of(url) == self.origin:
            self.sent.append(_named(method, url))
            return True
        if method != "GET":
            self.declare(method, url, _ONLY_ORIGIN if self.sending else _ONLY_GET)
            return False
        if _is_speculative(request, kind):
            return False
        return not (self.refuses_document(url, method) if kind == "Document" else self._would_leak_login(url))

    def declare(self, method: str, url: str, reason: str = _ONLY_GET) -> None:
        if len(self.blocked) < _MAX_BLOCKED:
            self.blocked[_named(method, url)] = reason

    def switches(self) -> list[str]:
        """Cookies know no ports, so with a login the host's other ports are also made not to resolve."""
        if not self.login:
            return []
        host, port = self.origin.host, self.origin.port
        own = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        # A proxy would do the resolving itself.
        return [f"--host-resolver-rules=MAP {own} {own}, MAP {host} ~NOTFOUND", "--no-proxy-server"]

    def _would_leak_login(self, url: str) -> bool:
        target = origin_of(url)
        return bool(self.login and target and target.host == self.origin.host and target != self.origin)


def _named(method: str, url: str) -> str:
    return f"{method} {clip(url.partition('?')[0], 300)}"


def _is_speculative(request: dict[str, Any], kind: str) -> bool:
    """A page may have the browser fetch its links ahead of a click."""
    purposes = (value for name, value in request["headers"].items() if name.lower().endswith("purpose"))
    return kind == "Prefetch" or any("prefetch" in purpose for purpose in purposes)


async def enforce(fence: Fence, browser: Browser) -> None:
    """Playwright's routes miss redirects. The browser's own session sees every hop of every tab, popup and worker."""
    session = await browser.new_browser_cdp_session()

    async def decide(paused: dict[str, Any]) -> None:
        kind, which = paused["resourceType"], {"requestId": paused["requestId"]}
        # An aborted navigation leaves the page as it was, with no error page in its place.
        refusal = {**which, "errorReason": "Aborted" if kind == "Document" else "BlockedByClient"}
        with suppress(Error):  # The tab may have closed meanwhile.
            if "responseStatusCode" in paused:
                await session.send("Fetch.continueResponse", which | _without_sockets(paused))
            elif "responseErrorReason" in paused or fence.allows(paused["request"], kind):
                await session.send("Fetch.continueRequest", which | {"interceptResponse": kind in _MAY_BE_A_WORKER})
            else:
                await session.send("Fetch.failRequest", refusal)

    session.on("Fetch.requestPaused", decide)
    await session.send("Fetch.enable")


def _without_sockets(response: dict[str, Any]) -> dict[str, Any]:
    headers = [*response["responseHeaders"], {"name": "Content-Security-Policy", "value": NO_SOCKETS}]
    return {"responseCode": response["responseStatusCode"], "responsePhrase": "-", "responseHeaders": headers}
