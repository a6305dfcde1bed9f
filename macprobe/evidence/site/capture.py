"""What a crawl is given and what it gives back."""

from dataclasses import dataclass, field
from datetime import datetime

from macprobe.records.freeze import Box
from macprobe.records.page_facts import PageFacts
from macprobe.records.walk import SiteStep


@dataclass(frozen=True)
class Limits:
    pages: int = 20  # Over all origins. Named URLs are captured even past it.
    depth: int = 2  # Links followed from a named URL.
    follow: tuple[str, ...] = ()  # Links to follow besides the navigation.
    tabs: int = 4
    seconds_per_page: float = 20
    dark: bool = False  # Screenshots are taken in dark mode too.
    replay: bool = False  # A step that fails is recorded, and ends only its own walk.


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
    screenshots: dict[str, bytes]  # PNG, under "desktop" and "phone", and each with " dark". A failure may leave none.
    failure: str | None  # Why the page hung, broke or was not followed. What was read before that is kept.
    behind_login: bool
    landed_on: str | None = None  # Where a redirect within the origin led, such as a sign-in page.
    boxes: dict[str, tuple[Box, ...]] = field(default_factory=dict)  # Under each screenshot's label.
    facts: PageFacts | None = None
    option: str | None = None
    source: str = ""  # The name of a state, which the rest are about.
    steps: tuple[SiteStep, ...] = ()
    sent: tuple[str, ...] = ()  # Requests other than GET since the state before it.


@dataclass(frozen=True)
class Crawl:
    pages: tuple[Capture, ...]  # The named URLs, the states, then each origin's pages breadth first.
    unvisited: dict[str, str]  # Links that were left alone and requests that were blocked, each with the reason.
