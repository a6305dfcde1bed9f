"""Remembering which files hold no secret, so that a repository is searched once and not for every check."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from macprobe.errors import MacprobeError
from macprobe.evidence.raw import plain_text, redacted_bytes
from macprobe.evidence.secrets import own_secrets
from macprobe.store import places
from macprobe.store.files import write_whole

MAX_REMEMBERED = 500_000
_REDACTOR = (
    "evidence/secrets/*.py",
    "evidence/raw.py",
    "evidence/binaries.py",
    "records/text.py",
    "records/decoding.py",
)


class CleanFiles:
    """Kept outside the workspace, where a clone cannot plant a verdict.

    A file is known by a hash made here: git does not verify a blob's id on reading, so a clone could lie about that.
    """

    def __init__(self, root: Path) -> None:
        self._file = places.cache_home() / "clean" / hashlib.sha256(bytes(root.absolute())).hexdigest()[:32]
        self._own_secrets = own_secrets()
        self._known: set[str] = set()
        self._new: set[str] = set()
        with suppress(OSError, ValueError):
            made_by, *known = self._file.read_text().split()
            self._known = set(known) if made_by == _redactor_version() else set()

    def redacted(self, content: bytes, source: str) -> bytes:
        def as_text(content: bytes) -> bytes:
            return redacted_bytes(content, source)

        return self.screened(content, as_text, plain_text) or b""

    def screened(
        self, content: bytes, screen: Callable[[bytes], bytes | None], text_of: Callable[[bytes], str]
    ) -> bytes | None:
        """What `screen` makes of the content. It is spared where it has let the same through before."""
        key = hashlib.sha256(screen.__name__.encode() + b"\0" + content).hexdigest()
        if (key in self._known or key in self._new) and not self._holds_own_secret(content, text_of):
            return content
        if (screened := screen(content)) == content:
            self._new.add(key)
        return screened

    def save(self) -> None:
        if self._new:
            kept = self._new | self._known if len(self._known) < MAX_REMEMBERED else self._new
            with suppress(OSError, MacprobeError):  # without it the next copy is only slower
                write_whole(self._file, "\n".join([_redactor_version(), *kept]))

    def _holds_own_secret(self, content: bytes, text_of: Callable[[bytes], str]) -> bool:
        """The environment may have gained a key since the verdict."""
        text = text_of(content) if self._own_secrets else ""
        return any(secret in text for secret in self._own_secrets)


@cache
def _redactor_version() -> str:
    files = sorted(file for pattern in _REDACTOR for file in places.PACKAGE.glob(pattern))
    versions = sys.version + version("kingfisher-secret-scanner")
    return hashlib.sha256(b"".join([versions.encode(), *(file.read_bytes() for file in files)])).hexdigest()
