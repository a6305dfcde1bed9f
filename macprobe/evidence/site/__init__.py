"""Live sites as evidence: a bounded crawl of the named origins in a real browser."""

from collections.abc import Sequence
from pathlib import Path

from macprobe.evidence.site.browser import find_browser
from macprobe.evidence.site.capture import Capture, Crawl, Limits
from macprobe.records.events import OnProgress
from macprobe.records.walk import Walk

__all__ = ["Capture", "Crawl", "Limits", "crawl", "find_browser", "save_login"]


async def crawl(
    urls: Sequence[str],
    limits: Limits,
    *,
    browser: str | None,
    login: Path | None = None,
    walks: Sequence[Walk] = (),
    progress: OnProgress,
) -> Crawl:
    """Capture `urls` and their sites' navigation, then the states of `walks`. A dead one among them is `BadInput`.

    `browser` is the operator's setting, if any, and `login` a Playwright storage-state file.
    """
    # Imported here so that commands which crawl nothing do not wait for Playwright.
    from macprobe.evidence.site.crawler import crawl_sites

    return await crawl_sites(urls, walks, limits, browser, login, progress) if urls else Crawl((), {})


async def save_login(url: str, file: Path, browser: str | None) -> None:
    """Open `url` in a visible browser. When the operator closes the window, save its login as `file`, mode 600."""
    from macprobe.evidence.site.signin import sign_in

    await sign_in(url, file, browser)
