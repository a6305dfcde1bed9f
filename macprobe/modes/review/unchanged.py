"""Knowing a change that has been reviewed as it is."""

import hashlib
from contextlib import suppress
from pathlib import Path

from macprobe.evidence.branches import Branches
from macprobe.modes.review.earlier import Earlier
from macprobe.records.base import digest
from macprobe.records.headline import on_trial
from macprobe.records.review import ReviewOf
from macprobe.store.witness import was_opened_on
from macprobe.store.workspace import Workspace


def work_seal(root: Path, change: ReviewOf) -> str:
    """Of the uncommitted work, which has no commit to be known by."""
    paths = Branches(root).work_in_hand() if change.uncommitted else []
    return digest({path: _seal(root / path) for path in paths})


def _seal(path: Path) -> str:
    with suppress(OSError):
        if path.is_symlink():
            return str(path.readlink())
        with path.open("rb") as file:
            return f"{path.stat().st_mode} {hashlib.file_digest(file, 'sha256').hexdigest()}"
    return "gone"


def is_review_of(workspace: Workspace, last: Earlier, change: ReviewOf, work: str, seats: tuple[str, ...]) -> bool:
    """A trial-size panel's review does not stand in for one by other seats."""
    state = last.dive.state
    then = state.review
    return bool(
        then
        and last.vouched
        and all(
            getattr(then, name) == getattr(change, name) for name in ("base", "head", "uncommitted", "rules_commit")
        )
        and (not change.uncommitted or was_opened_on(last.dive.folder, work))
        and (not on_trial(state) or set(seats or workspace.settings().seats) <= state.panel.keys())
    )
