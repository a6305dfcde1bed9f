"""What a crawl is given and what it gives back."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Limits:
    pages: int = 20  # Over all origins. Named URLs are captured even past it.
    depth: int = 2  # Links followed from a named URL.
    follow: tuple[str, ...] = ()  # Links to follow besides the navigation.
    tabs: int = 4
    seconds_per_page: float = 20


@dataclass(frozen=True)
class Capture:
    url: str
    title: str
    status: int | None
    text: str
    outline: str  # The accessibility tree.
    console_errors: tuple[str, ...]
    captured_at: datetime
    seconds: float
    screenshots: dict[str, bytes]  # PNG, under "desktop" and "phone". A failed page may have neither.
    failure: str | None  # Why the page hung, broke or was not followed. What was read before that is kept.
    behind_login: bool
    landed_on: str | None = None  # Where a redirect within the origin led, such as a sign-in page.


@dataclass(frozen=True)
class Crawl:
    pages: tuple[Capture, ...]  # The named URLs, then each origin's pages breadth first.
    unvisited: dict[str, str]  # Links that were left alone and requests that were blocked, each with the reason.
