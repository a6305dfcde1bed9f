"""An issue for each work item. Its first line says which, so that no machine files it twice."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.plan import WorkItem
from macprobe.records.text import clip
from macprobe.views.documents import order_text, plan_of
from macprobe.views.markdown.escaping import without_references
from macprobe.views.model import DiveView

MARKER = re.compile(rf"<!-- {EXPORT_MARK} issue \w+ -->")
"""Only the first in a body counts: a later one is something that the issue quotes."""
# GitHub takes 256 characters in a title.
_TITLE_WIDTH = 160


class Issue(NamedTuple):
    item: WorkItem
    marker: str
    title: str
    body: str


def issues_of(state: DiveState) -> list[Issue]:
    plan_of(state)
    dive = DiveView(state)
    return [_issue(state, dive, item) for item in dive.outlook.work]


def issue_files(state: DiveState, folder: Path) -> dict[Path, str]:
    return {folder / file_name(issue.item): issue.body for issue in issues_of(state)}


def file_name(item: WorkItem) -> str:
    return f"{quote(item.id, safe='')}.md"


def _issue(state: DiveState, dive: DiveView, item: WorkItem) -> Issue:
    marker = f"<!-- {EXPORT_MARK} issue {digest([state.id, state.opened.isoformat(), item.id])[:24]} -->"
    title = without_references(clip(item.title, _TITLE_WIDTH))
    return Issue(item, marker, title, f"{marker}\n{order_text(dive, item, for_issue=True)}")
