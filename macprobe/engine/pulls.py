"""A pull request, as GitHub has it now."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from macprobe.engine.gh import Api, gh
from macprobe.errors import BadInput
from macprobe.evidence.remote import fetch_commits
from macprobe.evidence.repository import Repository
from macprobe.records.review import PullRequest, ReviewRequest, pull_subject


@dataclass(frozen=True)
class Pull:
    repository: str
    """HOST/OWNER/NAME of the repository that it asks to change, never of a fork."""
    number: int
    title: str
    description: str
    base: str
    """The base branch's commit, which may be past the point where the two parted."""
    head: str
    is_open: bool
    visibility: str
    site: str
    """The repository's page."""
    clone_url: str

    @classmethod
    def read(cls, root: Path, repository: str, number: int) -> Self:
        host, _, name = repository.partition("/")
        found = Api(root, host).get(f"repos/{name}/pulls/{number}")
        target = found["base"]["repo"]
        return cls(
            repository,
            number,
            found["title"],
            found["body"] or "",
            found["base"]["sha"],
            found["head"]["sha"],
            found["state"] == "open",
            "private" if target["private"] else "public",
            target["html_url"],
            target["clone_url"],
        )

    def request(self, author_family: str | None = None) -> ReviewRequest:
        return ReviewRequest(
            range=f"{self.base}...{self.head}",
            subject=pull_subject(self.number),
            pr=PullRequest(number=self.number, repository=self.repository.partition("/")[2]),
            description=f"{self.title}\n\n{self.description}".strip(),
            author_family=author_family,
            rules_from=self.base,
        )

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


def find_pull(root: Path, number: int | None) -> Pull:
    """With its commits fetched. With no number it is the current branch's, which must hold what was pushed."""
    repository = Repository(root)
    if problem := repository.problem():
        raise BadInput(f"There is no pull request to review here: {problem}.")
    url = urlsplit(json.loads(gh(root, "pr", "view", *[str(number)] * bool(number), "--json", "url"))["url"])
    name, _, found = url.path.rpartition("/pull/")
    pull = Pull.read(root, url.netloc + name, int(found))
    if not number:
        _require_pushed(pull, repository.commit("HEAD"))
    # GitHub keeps a fork's commits in the repository that they are offered to.
    fetch_commits(root, pull.clone_url, (pull.head, pull.base), "!gh auth git-credential")
    return pull


def _require_pushed(pull: Pull, here: str) -> None:
    if not pull.is_open:
        raise BadInput(f"This branch's pull request is closed. To review it anyway, add --pr {pull.number}.")
    if here != pull.head:
        raise BadInput(
            f"This branch is at {here[:7]}, and its pull request at {pull.head[:7]}. "
            f"Push or pull first, or review what GitHub has with --pr {pull.number}."
        )
