"""The author's own words that go with a diff: commit messages, and a description."""

import re
from collections.abc import Collection

from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import redact
from macprobe.formats.markdown import without_comments
from macprobe.records.freeze import DIFF_PREFIX, Commit, Freeze
from macprobe.records.text import plain

MAX_MESSAGES = 20
MESSAGE_CHARS = 1_500
MESSAGES_CHARS = 6_000
DESCRIPTION_CHARS = 6_000
_WRAPPER = re.compile(r"<(?=\s*/?\s*(?:commit_message|description)\b)", re.IGNORECASE)
_SIGNATURE = re.compile(r"^[\w-]+-by: .*\n?", re.IGNORECASE | re.MULTILINE)


def messages_of(repository: Repository, commit: Commit, changes: Freeze, own: Collection[str]) -> tuple[str, ...]:
    """Of the latest commits that touch a file whose diff is shown and none of macprobe's `own`, the oldest first."""
    shown = {item.source.removeprefix(DIFF_PREFIX) for item in changes.stored}
    commits = repository.log(commit.base, commit.sha, MAX_MESSAGES) if commit.base else []
    texts = (text for text, paths in commits if shown.intersection(paths) and not any(p in own for p in paths))
    room, messages = MESSAGES_CHARS, dict.fromkeys(map(_shown, texts))
    return tuple(reversed([text for text in messages if text and (room := room - len(text)) >= 0]))


def shown_description(description: str) -> str:
    """Without its comments, which no person who reads the page sees."""
    return _shown(without_comments(description), DESCRIPTION_CHARS) if description else ""


def _shown(message: str, chars: int = MESSAGE_CHARS) -> str:
    """Redacted before it is cut, since half a secret is not known for one."""
    text = redact(_SIGNATURE.sub("", plain(message))).strip()
    text = _WRAPPER.sub("&lt;", text)  # it may not close the tag that marks it as the author's
    return text[:chars] + "…" * (len(text) > chars)
