"""A review: a dive on one change, whose brief macprobe writes."""

from typing import Literal

from pydantic import PositiveInt

from macprobe.records.base import Record, Text
from macprobe.records.freeze import Hash


def rules_permissions(commit: str) -> list[str]:
    return [f"Take settings, skills and the seats' programs from commit {commit}"]


def pull_subject(number: int | str) -> str:
    return f"pull request {number}"


class PullRequest(Record):
    number: PositiveInt
    repository: Text
    """OWNER/NAME."""


class ReviewRequest(Record):
    range: Text | None = None
    """A..B, A...B, a commit or a branch. None for the work in hand."""
    subject: Text | None = None
    """A name for the change, in place of its branch or range. It titles the brief: never the author's words."""
    pr: PullRequest | None = None
    description: Text = ""
    """The author's own account of the change. Seats get it as evidence."""
    author_family: Text | None = None
    """The family of the model that wrote the change."""
    rules_from: Text | None = None
    """The commit whose settings apply, in place of the base: for a pull request, the tip of the branch it targets."""


class ReviewOf(Record):
    kind: Literal["review_of"] = "review_of"
    subject: Text
    """The branch, pull request or range. It stays the same from one push to the next."""
    base: Hash
    head: Hash
    uncommitted: bool = False
    """Whether the change has uncommitted work on top of `head`."""
    pr: PullRequest | None = None
    description: Text = ""
    """Redacted, and cut to a length that seats can take."""
    author_family: Text | None = None
    rules_from: Hash | None = None
    unused: tuple[Text, ...] = ()
    """The settings, skills, guidelines, programs and dives that the change edits, to no effect on its own review."""

    @property
    def rules_commit(self) -> str:
        return self.rules_from or self.base

    def permissions(self) -> list[str]:
        return rules_permissions(self.rules_commit)

    @property
    def span(self) -> str:
        commits = f"{self.base[:7]}..{self.head[:7]}"
        if not self.uncommitted:
            return commits
        return "the uncommitted work" if self.base == self.head else f"{commits} and the uncommitted work"
