"""Every way in which a dive that opens is shown."""

import io
import json
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console, RenderableType

from macprobe.records import findable
from macprobe.records.dive import DiveState
from macprobe.records.listing import listing
from macprobe.views import agent, documents, issues
from macprobe.views import json as reports
from macprobe.views.markdown.writing import views_of
from macprobe.views.terminal import build, follow_up, hardening, outcomes, overview, plan, rows, spending
from macprobe.views.terminal.palette import TERMINAL


def show_every_way(state: DiveState, raw: Path) -> None:
    json.dumps([*_data(state), *_exports(state)], ensure_ascii=False, allow_nan=False).encode()
    Console(file=io.StringIO(), width=200, theme=TERMINAL.styles(), markup=False).print(*_pages(state, raw))
    for each in state.rounds:
        json.dumps(list(_data(each)), ensure_ascii=False, allow_nan=False).encode()


def _data(state: DiveState) -> Iterator[object]:
    """The list, the Markdown views, the index, `--json` and what an agent is told."""
    yield from (listing(state).model_dump_json(), views_of(state), reports.spending_report(state))
    yield repr([findable.wordings(state, state.title), findable.grounds(state), findable.paths_cited(state)])
    if state.hardening:
        yield reports.hardening_report(state)
    if state.draft:
        yield from (agent.rows(state), None if state.round else agent.summary(state))
        yield from (reports.row_report(state, row) for row in state.map.rows.values())


def _exports(state: DiveState) -> Iterator[object]:
    fitting = {"json": True, "summary": not state.round and (state.draft or state.hardening), "adr": state.plan}
    yield from (each.text(state) for name, each in documents.DOCUMENTS.items() if fitting.get(name, state.draft))
    if state.plan:
        yield repr(issues.issues_of(state))


def _pages(state: DiveState, raw: Path) -> Iterator[RenderableType]:
    yield spending.spending_table(state)
    if state.hardening:
        yield hardening.hardening_page(state)
        for version in state.hardening.versions:
            yield from (hardening.change_detail(version, number) for number in range(len(version.revision.changes)))
        return
    yield from (overview.dive_page(state), overview.dive_page(state, in_full=True))
    for row in state.map.rows.values() if state.draft else ():
        yield from (rows.row_detail(state, row), *rows.row_checks(state, row), *rows.row_citations(state, row, raw))
    yield from (plan.item_detail(state, item) for item in state.work)
    if state.builds:
        yield build.builds_page(state, state.builds)
    if state.retro:
        yield outcomes.retro_page(state)
    if state.compared and state.draft:
        yield follow_up.offers_page(state)
