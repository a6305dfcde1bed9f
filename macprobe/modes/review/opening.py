"""From a request to a review: a new one, or the last one if the change is as it was."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from macprobe.formats.brief import brief_markdown
from macprobe.method.brief.offers import accept
from macprobe.method.brief.options import DiveOptions
from macprobe.modes.review.brief import review_brief
from macprobe.modes.review.change import find_change
from macprobe.modes.review.earlier import earlier_reviews
from macprobe.modes.review.rules import governed
from macprobe.modes.review.unchanged import is_review_of, work_seal
from macprobe.records.family import family_named
from macprobe.records.review import ReviewOf, ReviewRequest
from macprobe.store import trust
from macprobe.store.base import Base
from macprobe.store.dive import DiveFolder
from macprobe.store.witness import witness_opening
from macprobe.store.workspace import Workspace


def open_review(
    workspace: Workspace, request: ReviewRequest, options: DiveOptions, parent: Path | None = None
) -> DiveFolder:
    workspace, change = governed(workspace, find_change(workspace.root, request), request.rules_from)
    if change.author_family:
        seated = [seat.panelist.family for seat in workspace.settings().seats.values()]
        change = change.model_copy(update={"author_family": family_named(change.author_family, seated)})
    work = work_seal(workspace.root, change)
    brief = review_brief(workspace, change)
    if options.lessons:
        edited = Base(workspace.root, change.base).edited(None if change.uncommitted else change.head, [workspace.root])
        brief = accept(workspace, brief, options.lessons, edited)
    if not parent and (earlier := earlier_reviews(workspace, change)):
        last = earlier[-1].dive
        assert last.state.review
        has_lessons = not options.lessons or last.state.brief.model_copy(update={"follows": None}) == brief
        if has_lessons and is_review_of(workspace, earlier[-1], change, work, options.seats):
            return _taken_up(workspace, last, change, options)
        options = replace(options, follows=last.state.id)
        change = change.model_copy(update={"author_family": change.author_family or last.state.review.author_family})
    witness = partial(witness_opening, subject=change.subject, work=work)
    return options.open(workspace, brief, brief_markdown(brief), parent, change, first=witness)


def _taken_up(workspace: Workspace, dive: DiveFolder, change: ReviewOf, options: DiveOptions) -> DiveFolder:
    """The operator has asked for this very change, which is all the trust that opening it anew would need."""
    review = dive.state.review
    assert review
    if change.author_family not in (None, review.author_family):
        dive.record(review.model_copy(update={"author_family": change.author_family}))
    trust.grant(dive.folder / "brief.md", [*change.permissions(), *workspace.settings().limits.permissions()])
    workspace.remember_config(dive.folder)
    options.apply(dive)
    return dive
