"""Filing issues through the `gh` program. GitHub holds the only record of what is filed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from macprobe.engine.gh import MAX_BODY, gh
from macprobe.errors import BadInput, Remedy
from macprobe.records.text import clip, counted, plain
from macprobe.store.dive import DiveFolder
from macprobe.views.issues import MARKER, Issue, issues_of

PUBLISHES = "Each issue is a work order: it quotes the brief, the seats and the cited lines of code."
MAX_LISTED = 20_000
_REPOSITORY = re.compile(r"(?:\w[\w.-]*/){1,2}[\w.-]+")


@dataclass
class Tracker:
    root: Path
    name: str
    """HOST/OWNER/NAME."""
    visibility: str

    @classmethod
    def find(cls, root: Path, repository: str | None) -> "Tracker":
        """The repository is fixed here, so that the preview and the filing cannot mean different ones."""
        if repository and not _REPOSITORY.fullmatch(repository):
            raise BadInput(f'"{repository}" is not a repository. Write it as OWNER/NAME.')
        found = json.loads(_gh(root, "repo", "view", *filter(None, [repository]), "--json", "url,isPrivate"))
        return cls(root, found["url"].partition("://")[2], "private" if found["isPrivate"] else "public")

    def filed(self) -> dict[str, str]:
        """Each issue's address by its marker. With no filter, gh lists them without the search index."""
        wanted = ("--state", "all", "--limit", str(MAX_LISTED), "--json", "url,body")
        listed = json.loads(_gh(self.root, "issue", "list", "--repo", self.name, *wanted))
        if len(listed) >= MAX_LISTED:
            raise BadInput(f"{self.name} has too many issues to rule out duplicates.", Remedy("export_files"))
        return {marker[0]: issue["url"] for issue in listed if (marker := MARKER.search(issue["body"]))}

    def create(self, issue: Issue) -> str:
        arguments = ("--repo", self.name, f"--title={issue.title}", "--body-file", "-")
        return plain(_gh(self.root, "issue", "create", *arguments, stdin=issue.body)).strip()


@dataclass
class Filing:
    dive: DiveFolder
    tracker: Tracker
    issues: list[Issue]
    urls: dict[str, str]
    """By marker."""

    @classmethod
    def preview(cls, root: Path, dive: DiveFolder, repository: str | None) -> "Filing":
        issues, tracker = issues_of(dive.state), Tracker.find(root, repository)
        filing = cls(dive, tracker, issues, tracker.filed())
        if long := next((issue for issue in filing.pending if len(issue.body) > MAX_BODY), None):
            raise BadInput(f"{long.item.id} is over GitHub's {MAX_BODY:,} characters.", Remedy("export_files"))
        return filing

    @property
    def pending(self) -> list[Issue]:
        return [issue for issue in self.issues if issue.marker not in self.urls and issue.item.status != "done"]

    @property
    def question(self) -> str:
        return f"Create {counted(len(self.pending), 'issue')} in {self.tracker.name} ({self.tracker.visibility})?"

    def lines(self) -> Iterator[str]:
        for issue in self.issues:
            fate = self.urls.get(issue.marker, "done, so not filed" if issue.item.status == "done" else "new")
            yield f"{issue.item.id}  {clip(issue.item.title, 60)}  ({plain(fate)})"

    def report(self) -> dict[str, object]:
        issues = [
            {"item": issue.item.id, "title": issue.title, "body": issue.body, "url": self.urls.get(issue.marker)}
            for issue in self.issues
        ]
        return {"repository": self.tracker.name, "pending": [issue.item.id for issue in self.pending], "issues": issues}

    def create(self) -> None:
        """It looks again first, since someone may have filed while the preview was on screen."""
        # Opened anew, since this may be a thread, and a screen goes on reading the dive.
        with DiveFolder(self.dive.folder, self.dive.operator).claimed("the export of issues"):
            self.urls |= self.tracker.filed()
            for issue in self.pending:
                self.urls[issue.marker] = self.tracker.create(issue)


def _gh(root: Path, *arguments: str, stdin: str = "") -> str:
    return gh(root, *arguments, stdin=stdin, missing=Remedy("install_gh"))
