"""The commit messages that go with a diff."""

import re
from collections.abc import Collection

from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import redact
from macprobe.records.freeze import DIFF_PREFIX, Commit, Freeze
from macprobe.records.text import plain

MAX_MESSAGES = 20
MESSAGE_CHARS = 1_500
MESSAGES_CHARS = 6_000
_SIGNATURE = re.compile(r"^[\w-]+-by: .*\n?", re.IGNORECASE | re.MULTILINE)


def messages_of(repository: Repository, commit: Commit, changes: Freeze, own: Collection[str]) -> tuple[str, ...]:
    """Of the latest commits that touch a file whose diff is shown and none of macprobe's `own`, the oldest first."""
    shown = {item.source.removeprefix(DIFF_PREFIX) for item in changes.stored}
    commits = repository.log(commit.base, commit.sha, MAX_MESSAGES) if commit.base else []
    texts = (text for text, paths in commits if shown.intersection(paths) and not any(p in own for p in paths))
    room, messages = MESSAGES_CHARS, dict.fromkeys(map(_shown, texts))
    return tuple(reversed([text for text in messages if text and (room := room - len(text)) >= 0]))


def _shown(message: str) -> str:
    """Redacted before it is cut, since half a secret is not known for one."""
    text = redact(_SIGNATURE.sub("", plain(message))).strip()
    return text[:MESSAGE_CHARS] + "…" * (len(text) > MESSAGE_CHARS)
