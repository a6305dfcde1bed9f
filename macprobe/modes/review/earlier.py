"""The earlier reviews of a subject, and how far each can be believed."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from macprobe.errors import MacprobeError
from macprobe.evidence.lineage import Lineage
from macprobe.records.dive import DiveState
from macprobe.records.follow_up import Finding
from macprobe.records.headline import on_trial
from macprobe.records.map.row import Context, Row
from macprobe.records.problems import problem_title
from macprobe.records.review import ReviewOf
from macprobe.records.standing import accusers, is_fixed, is_waived, raised_again, weight
from macprobe.store.dive import DiveFolder
from macprobe.store.witness import was_called_here, was_opened_here
from macprobe.store.workspace import Workspace


class Earlier(NamedTuple):
    dive: DiveFolder
    vouched: bool
    """The change cannot have written to it. Otherwise only the calls that were made on this machine count."""
    tracked: bool

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.dive.state.compared.findings if self.dive.state.compared else ()

    def believes(self, row: Row | None) -> bool:
        called = row and (row.ruling or row.overrule or row.sorting) and was_called_here(self.dive, row)
        return self.vouched or bool(called)


def earlier_reviews(workspace: Workspace, change: ReviewOf, before: str | None = None) -> list[Earlier]:
    """The oldest first. `before` is the id of a review, which is left out with all that came after it."""
    found = {each.dive.state.id: each for each in _counting(workspace, change)}
    depths = dict.fromkeys(found, 0)
    for _ in found:  # several may have been opened in one second
        depths = {key: depths.get(each.dive.state.follows or "", -1) + 1 for key, each in found.items()}
    order = sorted(found, key=lambda key: (found[key].dive.state.opened, depths[key]))
    return [found[key] for key in (order[: order.index(before)] if before in order else order)]


def _counting(workspace: Workspace, change: ReviewOf) -> Iterator[Earlier]:
    """One that arrives with the change counts only if it was opened here, and then kept."""
    if not (dives := [dive for folder in workspace.dive_folders() if (dive := _review_in(workspace, folder, change))]):
        return
    lineage = Lineage(workspace.root)
    touched = lineage.touched(Path(workspace.dives.name), change.base, change.head)
    for dive in dives:
        own, tracked = was_opened_here(dive.folder, change.subject), lineage.tracks(dive.folder)
        arrived = dive.folder.name.casefold() in touched or (change.uncommitted and not (own or tracked))
        assert dive.state.review
        if (own or not arrived) and not _landed(lineage, dive.state.review, change):
            yield Earlier(dive, not arrived, tracked)


def _review_in(workspace: Workspace, folder: Path, change: ReviewOf) -> DiveFolder | None:
    own = was_opened_here(folder, change.subject)
    try:
        if not (own or b'"review_of"' in (folder / "journal.jsonl").read_bytes()):  # far cheaper than opening it
            return None
        dive = DiveFolder(folder, workspace.operator)
    except (MacprobeError, OSError):
        if own:  # passing over it would forget its blockers
            raise
        return None
    review = dive.state.review
    return dive if review and (review.subject, review.pr) == (change.subject, change.pr) else None


def _landed(lineage: Lineage, review: ReviewOf, change: ReviewOf) -> bool:
    """It is of work that is now part of the base, under a name that has been used again."""
    return change.base != review.base != review.head and lineage.is_ancestor(review.head, change.base)


def findings_of(reviews: list[Earlier]) -> list[Finding]:
    """Every problem that they found or carried, fixed or not, since a later push can undo a fix."""
    here = {each.dive.state.id for each in reviews}
    found: dict[str, Finding] = {}
    for review in reviews:
        state = review.dive.state
        for finding in review.findings:
            if finding.dive not in here and (review.vouched or finding.key not in found):
                found[finding.key] = finding if review.vouched else finding.model_copy(update={"ruling": None})
            if not finding.ruling and is_waived(state, finding) and review.believes(raised_again(state, finding)):
                found.pop(finding.key, None)
        found |= {each.key: each for each in _own_findings(review)}
    compared = [each for each in reviews if each.dive.state.compared]
    fixed = {each.key for last in compared[-1:] for each in last.findings if is_fixed(last.dive.state, each)}
    return [each.model_copy(update={"old_news": key in fixed}) for key, each in found.items()]


def _own_findings(review: Earlier) -> Iterator[Finding]:
    state = review.dive.state
    repeats = {row.id: each.first for each in review.findings if (row := raised_again(state, each))}
    for row in state.map.rows.values() if state.draft and not on_trial(state) else ():
        bare = row.changed(ruling=None, verdict=None, overrule=None, sorting=None, context=Context())
        believed = row.changed(verdict=None, context=Context()) if review.believes(row) else bare
        called, same_as = row if review.vouched else believed, repeats.get(row.id, "")
        if severity := weight(state, called):
            yield _finding(state, called, severity, same_as)
        elif called.ruling and called.bucket != "out" and (severity := weight(state, bare)):
            yield _finding(state, bare, severity, same_as).model_copy(update={"ruling": called.ruling})


def _finding(state: DiveState, row: Row, severity: str, same_as: str) -> Finding:
    claims = tuple(state.statements[each.statement] for each in accusers(state, row))
    outcomes = (state.checks.get(claim.check) for claim in claims if claim.check)
    shown = [each for each in outcomes if each and each.reproduced]
    return Finding(
        dive=state.id,
        row=row.id,
        title=problem_title(state, row),
        severity=severity,
        claims=claims,
        checks=tuple(dict.fromkeys(each.check for each in shown)),
        at_base=bool(shown) and all(each.was_there for each in shown),
        same_as=same_as,
    )
