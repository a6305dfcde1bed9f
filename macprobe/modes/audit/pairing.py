"""Pairing each page and state of an audit with the earlier dive's, and finding what changed."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from urllib.parse import urlsplit

from macprobe.errors import CheckFailed
from macprobe.evidence.raw import RawFolder
from macprobe.evidence.secrets import is_redacted
from macprobe.modes.audit.sites import chosen_option
from macprobe.records.dive import DiveState
from macprobe.records.freeze import Freeze, FrozenPage
from macprobe.records.page_facts import changes
from macprobe.records.pairs import PagePair, Pairing, ScreenshotPair
from macprobe.store.dive import DiveFolder


def pair_pages(earlier: DiveFolder, audit: DiveFolder) -> Pairing | None:
    """The earlier pictures are copied to the audit's raw folder. They are not in its freeze, so no seat gets them."""
    was, now = earlier.state.freeze or Freeze(), audit.state.freeze or Freeze()
    if not was.pages:
        return None
    from macprobe.evidence.site.screenshots import MAX_HEIGHT

    shipped = _shipped(earlier.state, was)
    partners = _partners(was, shipped, now)
    raws = RawFolder(earlier.raw), RawFolder(audit.raw)

    def paired(after: FrozenPage) -> PagePair:
        if not (before := partners.get(after.cited_as)):
            return PagePair(after=after.cited_as, failure=after.failure)
        old, new, facts = _showable(was, before), _showable(now, after), changes(before.facts, after.facts)
        cut_at = 0 if after.steps else MAX_HEIGHT  # a state shows only the window
        return PagePair(
            before=before.cited_as,
            after=after.cited_as,
            behind_login=before.behind_login or after.behind_login,
            failure=after.failure,
            screenshots=tuple(
                _compared(label, old[label], new[label], cut_at, *raws) for label in sorted(old.keys() & new)
            ),
            new_facts=tuple(fact.account for fact in facts.new),
            gone_facts=tuple(fact.account for fact in facts.gone),
            unchecked_facts=tuple(fact.account for fact in facts.unchecked),
            weight=facts.weight and (facts.weight[0].size, facts.weight[1].size),
        )

    taken = {page.cited_as for page in partners.values()}
    gone = (PagePair(before=page.cited_as) for page in shipped if page.cited_as not in taken)
    return Pairing(pages=(*map(paired, now.pages), *gone))


def _shipped(earlier: DiveState, freeze: Freeze) -> list[FrozenPage]:
    """A rejected option's pages are not gone, nor are those that its own site links to: they never shipped."""
    ours, walks = (None, chosen_option(earlier)), earlier.brief.evidence.walks
    rejected = {walk.url for walk in walks} - {walk.url for walk in walks if walk.option in ours}
    kept = (url for url in earlier.brief.evidence.urls if url not in rejected)
    sites = {urlsplit(url).netloc for url in rejected} - {urlsplit(url).netloc for url in kept}
    return [page for page in freeze.pages if page.option in ours and urlsplit(page.url).netloc not in sites]


def _partners(was: Freeze, shipped: list[FrozenPage], now: Freeze) -> dict[str, FrozenPage]:
    """By the audit's source. The surest likeness is tried first, and no earlier page is used twice."""
    rounds: list[tuple[Callable[[FrozenPage], Hashable], list[FrozenPage]]] = [
        (lambda page: page.url, [*shipped, *was.pages]),
        (lambda page: page.cited_as, shipped),
        (_path, shipped),
    ]
    partners: dict[str, FrozenPage] = {}
    for key, candidates in rounds:
        taken = {page.cited_as for page in partners.values()}
        free = {(key(page), page.steps): page for page in reversed(candidates) if page.cited_as not in taken}
        for page in now.pages:
            if page.cited_as not in partners and (partner := free.pop((key(page), page.steps), None)):
                partners[page.cited_as] = partner
    return partners


def _path(page: FrozenPage) -> Hashable:
    parts = urlsplit(page.url)
    return parts.path.removesuffix("/index.html").rstrip("/"), parts.query, parts.fragment


def _showable(freeze: Freeze, page: FrozenPage) -> dict[str, str]:
    """A secret in a page's text is likely in its screenshots too."""
    redacted = any(item.redactions for item in freeze.stored if item.source == page.cited_as)
    return {} if redacted or is_redacted(page.url) else page.screenshots


def _compared(label: str, before: str, after: str, cut_at: int, earlier: RawFolder, own: RawFolder) -> ScreenshotPair:
    from macprobe.evidence.pixels import differences

    pair = ScreenshotPair(label=label, before=before, after=after)
    if before == after:
        return pair
    with suppress(CheckFailed):
        own.keep(earlier.read(before, ".png"), ".png")
    try:
        old, new = differences(own.read(before, ".png"), own.read(after, ".png"), cut_at)
    except CheckFailed:
        return pair.model_copy(update={"compared": False})
    return pair.model_copy(update={"marks_before": old, "marks_after": new})
