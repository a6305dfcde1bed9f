"""Which change a review is of."""

import re
from pathlib import Path
from typing import NamedTuple

from macprobe.errors import BadInput, NothingToReview
from macprobe.evidence.branches import DEFAULT_NAMES, Branches
from macprobe.evidence.messages import shown_description
from macprobe.records.review import ReviewOf, ReviewRequest

_NO_DEFAULT = f"no default branch is here (origin/HEAD, {', '.join(DEFAULT_NAMES)}). Fetch it, or name BASE..HEAD."
_AS_THEY_STAND = "To ask about the files as they stand, use `macprobe quick`."


class _Span(NamedTuple):
    subject: str
    base: str
    head: str
    uncommitted: bool = False


def find_change(root: Path, request: ReviewRequest) -> ReviewOf:
    branches = Branches(root)
    if problem := branches.problem():
        raise BadInput(f"A review needs a commit to compare with, and in {root} {problem}. {_AS_THEY_STAND}")
    span = _named(branches, request.range.strip()) if request.range else _in_hand(branches)
    return ReviewOf(
        subject=request.subject or span.subject,
        base=span.base,
        head=span.head,
        uncommitted=span.uncommitted,
        pr=request.pr,
        description=shown_description(request.description),
        author_family=request.author_family,
    )


def _in_hand(branches: Branches) -> _Span:
    """The commits that the default branch lacks, with the uncommitted work on top."""
    head, branch, default = branches.commit("HEAD"), branches.current(), branches.default()
    others = [sha for name, sha in default.items() if name != branch]
    base = branches.fork_point(others, head) if others else head
    uncommitted = branches.has_work_in_hand()
    if base == head and not uncommitted:
        why = f"{next(iter(default))} has every commit. For the last one: macprobe review HEAD" if default else None
        raise NothingToReview(f"all work is committed, and {why or _NO_DEFAULT}")
    # Work on the default branch has no name of its own, and is known by where it began.
    is_named = branch and default and branch not in default
    return _Span(branch if branch and is_named else f"the work since {base[:7]}", base, head, uncommitted)


def _named(branches: Branches, typed: str) -> _Span:
    if parts := re.fullmatch(r"(.*?)\.{2,3}(.*)", typed):
        return _range(branches, parts[1] or "HEAD", parts[2] or "HEAD")
    head = branches.commit(typed.removesuffix("^!"))
    if typed not in ("HEAD", "@") and (branch := branches.named(typed)):
        return _branch(branches, branch, head)
    if not (parent := branches.parent(head)):
        raise BadInput(f"{head[:7]} is the first commit, so there is none to compare it with. {_AS_THEY_STAND}")
    return _Span(f"commit {head[:7]}", parent, head)


def _range(branches: Branches, start: str, end: str) -> _Span:
    """From where the two parted, with two dots or three. What the start gained since is not the author's doing."""
    head = branches.commit(end)
    if (base := branches.merge_base(branches.commit(start), head)) == head:
        raise NothingToReview(f"{end} has no commit that {start} lacks.")
    return _Span(f"{branches.named(start) or base[:7]}..{branches.named(end) or head[:7]}", base, head)


def _branch(branches: Branches, branch: str, head: str) -> _Span:
    if not (default := branches.default()):
        raise NothingToReview(_NO_DEFAULT)
    if branch in default:
        raise NothingToReview(f"{branch} is the default branch. For your commits since it: macprobe review {branch}..")
    if (base := branches.fork_point(list(default.values()), head)) == head:
        raise NothingToReview(f"{branch} has no commit that the default branch lacks.")
    return _Span(branch, base, head)
