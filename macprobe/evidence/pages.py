"""Freezing what a crawl captured."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from macprobe.evidence.page_facts import frozen_facts
from macprobe.evidence.raw import RawFolder
from macprobe.evidence.secrets import redact, redact_everywhere
from macprobe.evidence.site import Capture, Limits, crawl
from macprobe.records.brief import Evidence
from macprobe.records.freeze import Box, Freeze, FrozenPage, Omitted
from macprobe.records.text import clip, plain
from macprobe.store.places import under


async def freeze_pages(
    root: Path,
    wanted: Evidence,
    raw: Path,
    browser: str | None,
    progress: Callable[[str, int, int], None],
    *,
    replay: bool = False,
) -> Freeze:
    """In a `replay` a step that fails is frozen as a failure. Otherwise it is `BadInput`."""
    login = under(root, wanted.login) if wanted.login else None
    crawled = await crawl(
        wanted.urls, _limits(wanted, replay), browser=browser, login=login, walks=wanted.walks, progress=progress
    )
    kept_in, read = RawFolder(raw), dict(_by_source([page for page in crawled.pages if not _is_lost(page)]))
    missed = {page.url: page.failure or "" for page in crawled.pages if _is_lost(page)} | crawled.unvisited
    written = {url: _written(page, wanted.deployed) for url, page in read.items()}
    return Freeze(
        stored=tuple(kept_in.keep_text(url, "page", text) for url, (_, text) in written.items()),
        pages=tuple(_keep_page(kept_in, url, page) for url, (page, _) in written.items()),
        deployed=wanted.deployed,
        named=tuple(read),
        omitted=tuple(Omitted(path=redact(url), reason=redact(reason)) for url, reason in missed.items()),
    )


def _limits(wanted: Evidence, replay: bool) -> Limits:
    usual = Limits()
    depth = usual.depth if wanted.depth is None else wanted.depth
    return Limits(wanted.pages or usual.pages, depth, wanted.follow, dark=wanted.dark, replay=replay)


def _is_lost(page: Capture) -> bool:
    return bool(page.failure) and not (page.steps or page.text.strip() or page.console_errors or page.screenshots)


def _by_source(pages: Sequence[Capture]) -> Iterator[tuple[str, Capture]]:
    """Addresses that differ only in a secret are alike once redacted, so the later ones are numbered."""
    seen: Counter[str] = Counter()
    for page in pages:
        url = page.source or redact(page.url)
        seen[url] += 1
        yield (url if seen[url] == 1 else f"{url} ({seen[url]})"), page


def _written(page: Capture, deployed: str | None) -> tuple[Capture, str]:
    """The page, with its facts as they are frozen, and its text. The tree is last, so it is the first to be cut."""
    heading, measured = plain("\n".join(_heading(page, deployed))), list[str]()
    if page.facts:
        words = f"{heading}\n{page.text}\n{page.outline}"
        facts, measured = frozen_facts(page.facts, words, heading.count("\n") + 2, page.behind_login)
        page = replace(page, facts=facts)
    tree = ["", "Accessibility tree:", page.outline] if page.outline else []
    return page, redact_everywhere(plain("\n".join([heading, *measured, "", page.text, *tree])))


def _heading(page: Capture, deployed: str | None) -> Iterator[str]:
    status = f"HTTP {page.status}" if page.status else "no answer"
    yield f"{page.title or 'Untitled'} ({status}, {f'running {deployed}' if deployed else 'commit unknown'})"
    signed_in = ", with a saved login" if page.behind_login else ""
    yield f"Crawled {page.captured_at:%Y-%m-%d %H:%M:%S} UTC in {page.seconds:.1f} s{signed_in}"
    if page.option:
        yield f"Shows option {page.option}"
    if page.steps:
        yield f"Steps from {page.url}: {'; '.join(map(str, page.steps))}"
    yield from (f"Sent: {request}" for request in page.sent)
    if page.landed_on:
        yield f"{'Now at' if page.steps else 'Redirected to'} {page.landed_on}"
    if page.failure:
        yield f"Failed: {page.failure}"
    yield from (f"Console error: {error}" for error in page.console_errors)


def _keep_page(kept_in: RawFolder, source: str, page: Capture) -> FrozenPage:
    return FrozenPage(
        url=redact(page.url) if page.source else source,
        title=redact(page.title),
        status=page.status,
        seconds=round(page.seconds, 2),
        screenshots={width: kept_in.keep(png, ".png") for width, png in page.screenshots.items()},
        behind_login=page.behind_login,
        failure=redact(page.failure or ""),
        source=page.source and source,
        steps=tuple(step.model_copy(update={"value": redact(step.value)}) for step in page.steps),
        option=page.option,
        facts=page.facts,
        sent=tuple(map(redact, page.sent)),
        boxes={label: kept_in.keep(_as_json(boxes), ".json") for label, boxes in page.boxes.items()},
    )


def _as_json(boxes: Sequence[Box]) -> bytes:
    return json.dumps([box.model_dump() | {"name": clip(redact(box.name), 200)} for box in boxes]).encode()
