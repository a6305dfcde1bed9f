"""Measuring again the pages whose facts a row cites. The site is taken as it is now, whatever commit it runs."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from macprobe.asking.run import Run
from macprobe.errors import MacprobeError, Remedy
from macprobe.evidence.pages import freeze_pages
from macprobe.evidence.secrets import PLACEHOLDER
from macprobe.evidence.site.address import origin_of
from macprobe.records.dive import DiveState
from macprobe.records.events import Job
from macprobe.records.freeze import FrozenPage
from macprobe.records.map.row import Row
from macprobe.records.map.wording import citations_of
from macprobe.records.page_facts import Fact, Weight
from macprobe.records.recheck import Now, Recheck, RowNow
from macprobe.records.text import counted, one_line
from macprobe.records.walk import SiteStep, Walk
from macprobe.store import trust
from macprobe.store.permissions import brief_permissions

SAME_WEIGHT = 0.1
_FIRST: tuple[Now, ...] = ("holds", "unchecked", "changed", "gone")


@dataclass(frozen=True)
class CitedFact:
    page: FrozenPage
    fact: Fact | Weight


def cited_facts(state: DiveState, row: Row) -> Iterator[CitedFact]:
    pages = {page.cited_as: page for page in state.freeze.pages} if state.freeze else {}
    for citation in (*citations_of(state, row), *(row.verdict.citations if row.verdict else ())):
        if (page := pages.get(citation.path)) and page.facts and citation.at:
            first, last = citation.at
            told: list[Fact | Weight | None] = [*page.facts.found, page.facts.weight]
            cited = [each for each in told if each and first <= each.line <= last]
            # A range that runs on into the weight is still about its faults.
            yield from (CitedFact(page, each) for each in [it for it in cited if isinstance(it, Fact)] or cited)


def permissions_to_measure(run: Run, pages: Iterable[FrozenPage]) -> list[str]:
    """Steps need trust only where a state is cited."""
    brief, pages = run.dive.state.brief, list(pages)
    if not any(page.steps for page in pages):
        brief = brief.model_copy(update={"evidence": brief.evidence.model_copy(update={"walks": ()})})
    return brief_permissions(run.workspace, brief) if pages else []


class Remeasuring:
    def __init__(self, run: Run, rows: Iterable[Row]) -> None:
        self._run, self._brief = run, run.dive.folder / "brief.md"
        self._cited = {row.id: cited for row in rows if (cited := list(cited_facts(run.dive.state, row)))}
        self.pages = list({each.page.cited_as: each.page for own in self._cited.values() for each in own}.values())
        self.rows = set(self._cited)
        self._now: dict[str, FrozenPage] = {}
        self._why_not: dict[str, str] = {}
        self._untrusted = 0

    async def measure(self, job: Job) -> None:
        """One visit for each page or walk, so that one which is down leaves the others to be measured."""
        visits: dict[tuple[str, Walk | None], list[FrozenPage]] = defaultdict(list)
        for page in self.pages:
            if obstacle := self._obstacle(page):
                self._why_not[page.cited_as] = obstacle
            else:
                visits[page.url, self._walk_to(page)].append(page)
        for done, ((url, walk), pages) in enumerate(visits.items()):
            job.progress(f"measuring {url}", done, len(visits))
            try:
                await self._visit(url, walk, pages)
            except MacprobeError as error:
                self._why_not |= {page.cited_as: one_line(error.cause) for page in pages}

    def add_to(self, found: Recheck) -> None:
        """What a check has told stands. So does a change in the cited lines, when the site could not tell."""
        rows = []
        for row in found.rows:
            if row.id in self._cited and not row.side:
                results = [self._result(each) for each in self._cited[row.id]]
                now, why = min(results, key=lambda result: _FIRST.index(result[0]))
                if now == "unchecked":
                    found.unmeasured.add(row.id)
                row = RowNow(id=row.id, now=now, why=why) if (now, row.now) != ("unchecked", "changed") else row
            rows.append(row)
        found.rows = tuple(rows)
        if self._untrusted:
            found.notes.append(f"Not measured, and waiting for trust: {counted(self._untrusted, 'page')}.")
            found.remedy = Remedy("trust", file=str(self._brief))

    def _obstacle(self, page: FrozenPage) -> str | None:
        named = origin_of(page.url) in map(origin_of, self._run.dive.state.brief.evidence.urls)
        if not named or PLACEHOLDER.search(page.url) or (page.steps and not self._walk_to(page)):
            return "the brief does not say how to reach its page"
        if not all(trust.allows(self._brief, line) for line in permissions_to_measure(self._run, [page])):
            self._untrusted += 1
            return "its page is waiting for trust"
        return None

    def _walk_to(self, page: FrozenPage) -> Walk | None:
        """From the brief, since that is what was trusted."""
        walks = self._run.dive.state.brief.evidence.walks if page.steps else ()
        own = (walk for walk in walks if (walk.url, walk.option) == (page.url, page.option))
        return next((walk for walk in own if _begins_with(walk, page.steps)), None)

    async def _visit(self, url: str, walk: Walk | None, pages: list[FrozenPage]) -> None:
        """Steps act on the site, so none is taken past the last cited state."""
        run, furthest = self._run, max(len(page.steps) for page in pages)
        walks = (walk.model_copy(update={"steps": walk.steps[:furthest]}),) if walk else ()
        only: dict[str, object] = {"urls": (url,), "walks": walks, "depth": 0, "follow": (), "shown": {}}
        wanted, browser = (
            run.dive.state.brief.evidence.model_copy(update=only),
            run.workspace.settings(run.dive).browser,
        )
        with tempfile.TemporaryDirectory(prefix="recheck-", dir=run.dive.raw) as scratch:
            frozen = await freeze_pages(
                run.workspace.root, wanted, Path(scratch), browser, lambda *_: None, replay=True
            )
        reached = {len(page.steps): page for page in frozen.pages}
        self._now |= {page.cited_as: reached[len(page.steps)] for page in pages if len(page.steps) in reached}

    def _result(self, cited: CitedFact) -> tuple[Now, str]:
        then, fact, page = cited.page.facts, cited.fact, self._now.get(cited.page.cited_as)
        if not (then and page and page.facts) or page.failure:
            why = (page and page.failure) or self._why_not.get(cited.page.cited_as, "its page was not reached")
            return "unchecked", why
        if page.facts.place != then.place and not page.steps:  # A step may make a new address each time.
            return "unchecked", "its address now leads to another page"
        if isinstance(fact, Weight):
            return _weighed(fact, page.facts.weight)
        fate = page.facts.fate(fact, then)
        doubt = page.facts.failed.get(fact.measure, "the new measure cannot tell")
        endings = {"holds": "is still there", "gone": "is no longer there", "unchecked": f"was not decided: {doubt}"}
        return fate, f"{fact.name} {endings[fate]}"


def _begins_with(walk: Walk, steps: tuple[SiteStep, ...]) -> bool:
    """A value that was redacted matches any."""
    return len(walk.steps) >= len(steps) and all(
        own == (step.model_copy(update={"value": own.value}) if PLACEHOLDER.search(step.value) else step)
        for own, step in zip(walk.steps, steps, strict=False)
    )


def _weighed(then: Weight, now: Weight | None) -> tuple[Now, str]:
    if not now:
        return "unchecked", "the page could not be weighed"
    same = abs(now.size - then.size) <= SAME_WEIGHT * then.size
    return "holds" if same else "changed", f"the page weighs {now}, and weighed {then}"
