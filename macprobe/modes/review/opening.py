"""From a request to a new review."""

from pathlib import Path

from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.options import DiveOptions
from macprobe.modes.review.brief import review_brief
from macprobe.modes.review.change import find_change
from macprobe.modes.review.rules import governed
from macprobe.records.review import ReviewRequest
from macprobe.store.dive import DiveFolder
from macprobe.store.workspace import Workspace


def open_review(
    workspace: Workspace, request: ReviewRequest, options: DiveOptions, parent: Path | None = None
) -> DiveFolder:
    workspace, change = governed(workspace, find_change(workspace.root, request), request.rules_from)
    brief = review_brief(workspace, change)
    return options.open(workspace, brief, brief_markdown(brief), parent, change)
