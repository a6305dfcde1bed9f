"""Putting a review on its pull request: one comment that is kept up to date, and findings on their lines."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from macprobe.engine.gh import MAX_BODY, Api, Refused
from macprobe.engine.pulls import Pull
from macprobe.engine.threads import Marker, Thread, fate_of, paired
from macprobe.errors import BadInput, MacprobeError
from macprobe.evidence.hunks import file_numbers
from macprobe.evidence.remote import path_from_top
from macprobe.evidence.secrets import redact
from macprobe.records.dive import DiveState
from macprobe.records.sealed import CheckedCitation
from macprobe.records.text import plain
from macprobe.views.pull import FATES, SUMMARY_MARK, Finding, Place, PullComments

MOST_ON_LINES = 10
"""Each one notifies the author, so only the gravest findings get one."""
_HOME = re.compile(r"(?<![\w.])/(?:home|Users)/[\w.-]+")
_SCRATCH = re.compile(r"(?<![\w.])(?:/private)?/(?:var/folders/[\w/+-]+?/T|tmp)/(?:tmp|macprobe)[\w.-]+/")


@dataclass(frozen=True)
class LineComment:
    path: str
    line: int | None
    body: str
    row: str = ""
    removed: bool = False
    replaces: int | None = None
    """The id of the comment that it is an edit of."""


class Posting:
    """Making one only reads. It holds what `send` would write."""

    def __init__(self, root: Path, state: DiveState, pull: Pull) -> None:
        if not (state.review and state.draft) or state.review.uncommitted:
            raise BadInput("Only a finished review of pushed commits can be posted.")
        self.pull, self._state, self._root, self._head = pull, state, root, state.review.head
        host, _, name = pull.repository.partition("/")
        self._api, self._repo = Api(root, host), f"repos/{name}"
        self._comments = PullComments(state, pull.site, self._repository_path, partial(scrubbed, root))
        self._require_same_head()
        self._login = self._api.login()
        self._in_diff = _lines_in_diff(self._api.each(f"{self._repo}/pulls/{pull.number}/files"))
        self.line_comments: list[LineComment] = []
        self._look()

    @property
    def summary(self) -> str:
        return self._comments.summary(self._on_lines, MAX_BODY)

    @property
    def pending(self) -> bool:
        return bool(self.line_comments) or not self._standing or self._standing["body"] != self.summary

    @property
    def url(self) -> str | None:
        return plain(self._standing["html_url"]) if self._standing else None

    @property
    def question(self) -> str:
        return f"Post this to {self.pull} ({self.pull.visibility}) as {plain(self._login)}?"

    def preview(self) -> Iterator[tuple[str, str]]:
        """Each comment that would be written, under a heading."""
        yield "The comment, updated" if self._standing else "The comment", self.summary
        for each in self.line_comments:
            yield plain(each.path) + f":{each.line}" * bool(each.line) + ", updated" * bool(each.replaces), each.body

    def send(self) -> None:
        """It looks again first, since someone may have pushed or posted while the preview was on screen."""
        self._require_same_head()
        self._look()
        try:
            for comment in self.line_comments:
                self._send_line(comment)
            self.line_comments = []
            self._send_summary()
        except Refused as refused:
            if refused.status in (403, 404):
                raise MacprobeError(
                    f"This token may not comment on {self.pull}. It needs `pull-requests: write`, "
                    f"which a workflow run for a fork does not get. {refused}"
                ) from None
            raise

    def _require_same_head(self) -> None:
        now = Pull.read(self._root, self.pull.repository, self.pull.number).head
        if now != self._head:
            raise MacprobeError(f"{self.pull} has moved on from {self._head[:7]} to {now[:7]}. Review it again.")

    def _look(self) -> None:
        summaries = (each for each in self._ours("issues") if each["body"].startswith(SUMMARY_MARK))
        self._standing = next(summaries, None)
        threads = [thread for each in self._ours("pulls") if (thread := Thread.read(each))]
        pairs = paired(self._state, self._comments.findings.values(), threads)
        gravest = list(self._comments.findings.values())[:MOST_ON_LINES]
        new = list(filter(None, (self._opened(each) for each in gravest if each.row.id not in pairs)))
        edits = [self._updated(self._comments.findings[row], thread) for row, thread in pairs.items()]
        edits += [self._closed(thread) for thread in threads if thread not in pairs.values()]
        self.line_comments = [*new, *filter(None, edits)]
        self._on_lines = {*pairs, *(each.row for each in new)}

    def _ours(self, kind: str) -> Iterator[Mapping[str, Any]]:
        comments = self._api.each(f"{self._repo}/{kind}/{self.pull.number}/comments")
        return (each for each in comments if each["user"] and each["user"]["login"] == self._login)

    def _opened(self, finding: Finding) -> LineComment | None:
        for place in finding.places:
            if line := self._last_in_diff(place):
                body = Marker.of(self._state, finding, place).above(self._comments.on_line(finding))
                return LineComment(place.path, line, body, finding.row.id, place.removed)
        return None

    def _last_in_diff(self, place: Place) -> int | None:
        """GitHub shows the code above a comment."""
        shown, sign = self._in_diff.get(place.path, set()), -1 if place.removed else 1
        return next((line for line in range(place.last, place.first - 1, -1) if sign * line in shown), None)

    def _updated(self, finding: Finding, thread: Thread) -> LineComment | None:
        place = next((each for each in finding.places if each.path == thread.path), None)
        marker, words = Marker.of(self._state, finding, place), self._comments.on_line(finding)
        if (thread.marker.row, thread.marker.fate, thread.words) == (marker.row, marker.fate, words):
            return None
        return LineComment(thread.path, thread.line, marker.above(words), replaces=thread.id)

    def _closed(self, thread: Thread) -> LineComment | None:
        fate = fate_of(self._state, thread)
        if not fate or thread.marker.fate in (fate, "fixed") or (fate == "unraised" and thread.marker.fate != "open"):
            return None
        body = thread.marker._replace(fate=fate).above(thread.words, FATES[fate].format(head=self._head[:7]))
        return LineComment(thread.path, thread.line, body, replaces=thread.id)

    def _send_line(self, comment: LineComment) -> None:
        if comment.replaces:
            self._api.write("PATCH", f"{self._repo}/pulls/comments/{comment.replaces}", body=comment.body)
            return
        where = {"path": comment.path, "line": comment.line, "side": "LEFT" if comment.removed else "RIGHT"}
        address = f"{self._repo}/pulls/{self.pull.number}/comments"
        try:
            self._api.write("POST", address, body=comment.body, commit_id=self._head, **where)
        except Refused as refused:
            if refused.status != 422:
                raise
            self._on_lines.remove(comment.row)  # GitHub has the last word on what is in the diff

    def _send_summary(self) -> None:
        if self.pending:
            self._require_same_head()
            standing = self._standing
            address = f"comments/{standing['id']}" if standing else f"{self.pull.number}/comments"
            method = "PATCH" if standing else "POST"
            self._standing = self._api.write(method, f"{self._repo}/issues/{address}", body=self.summary)

    def _repository_path(self, citation: CheckedCitation) -> str | None:
        assert self._state.review
        commit = self._state.review.base if citation.removed else self._head
        return path_from_top(self._root, commit, citation.path)


def _lines_in_diff(files: Iterator[Mapping[str, Any]]) -> dict[str, set[int]]:
    """As `Passage.numbers` holds them. GitHub gives no patch for a binary or very large file."""
    return {each["filename"]: set(file_numbers(each.get("patch", "").split("\n"))) for each in files}


def scrubbed(root: Path, words: str) -> str:
    """Without secrets, or the names of this machine's folders."""
    words = redact(plain(words))
    for folder, short in ((root, "."), (Path.home(), "~")):
        if folder.name:
            words = re.sub(rf"(?<![\w.]){re.escape(str(folder))}(?![\w-])", short, words)
    return _HOME.sub("~", _SCRATCH.sub("", words))
