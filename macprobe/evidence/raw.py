"""Evidence that git does not hold, kept in the dive's raw folder under its hash."""

import codecs
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from macprobe.errors import CheckFailed
from macprobe.evidence.secrets import PLACEHOLDER, is_redacted, redact, secrets_in, unnumbered
from macprobe.records.decoding import LINE_END, UTF_8, decode
from macprobe.records.freeze import Redaction, Stored
from macprobe.records.text import plain
from macprobe.store.files import write_whole

Kind = Literal["uncommitted", "document", "page", "diff"]

_REDACTED_EARLIER = {"diff": "value in the diff", "page": "value on the page"}


def shown_text(content: bytes, source: str) -> str:
    """A file as a seat reads it."""
    return redact(plain_text(content), source)


def may_picture_a_secret(url: str, shown: str) -> bool:
    """A secret in a page's address or text is likely in its screenshots too."""
    return is_redacted(url) or is_redacted(shown)


def redacted_bytes(content: bytes, source: str) -> bytes:
    """A file with its secrets taken out. Every line that held none keeps its bytes."""
    return _rewritten(content, lambda text: redact(text, source))


def stored_forms(content: bytes, source: str) -> Iterator[bytes]:
    """What a freeze may have kept of this file. Format 1 did not number its placeholders, and found fewer secrets."""
    yield content
    yield (redacted := redacted_bytes(content, source))
    yield _rewritten(redacted, unnumbered)


def redactions_in(text: str, marked_as: str = "") -> tuple[Redaction, ...]:
    """With `marked_as`, the placeholders that the text already holds count too, as of that kind."""
    found = [(secret.start, secret.kind) for secret in secrets_in(text)]
    found += [(mark.start(), marked_as) for mark in PLACEHOLDER.finditer(text) if marked_as]
    redactions, line, position = [], 1, 0
    for start, kind in sorted(found):
        line, position = line + text.count("\n", position, start), start
        redactions.append(Redaction(line=line, kind=kind))
    return tuple(redactions)


def _rewritten(content: bytes, rewrite: Callable[[str], str]) -> bytes:
    decoded = decode(content)
    text = plain(decoded.lines_ended_alike)
    if (shown := rewrite(text)) == text:
        return content
    pieces = LINE_END.split(decoded.text)
    lines = zip(pieces[::2], text.split("\n"), shown.split("\n"), strict=True)
    pieces[::2] = [whole if old == new else new for whole, old, new in lines]
    mark = codecs.BOM_UTF8 if decoded.encoding == UTF_8 and content.startswith(codecs.BOM_UTF8) else b""
    return mark + "".join(pieces).encode(decoded.encoding, errors="replace")


def plain_text(content: bytes) -> str:
    return plain(decode(content).lines_ended_alike)


class RawFolder:
    def __init__(self, raw: Path) -> None:
        self._folder, self._originals = raw / "evidence", raw / "originals"

    def keep_text(self, source: str, kind: Kind, text: str) -> Stored:
        return self.keep_bytes(source, kind, plain(text).encode())

    def keep_bytes(self, source: str, kind: Kind, content: bytes) -> Stored:
        kept, marked_as = redacted_bytes(content, source), _REDACTED_EARLIER.get(kind, "")
        found = redactions_in(plain_text(content), marked_as) if kept != content or b"[redacted" in kept else ()
        return Stored(source=source, kind=kind, sha256=self.keep(kept, ".txt"), size=len(kept), redactions=found)

    def note_original(self, item: Stored, content: bytes) -> None:
        """A hash lets a secret be guessed, so this one stays out of the freeze and of what teammates copy."""
        write_whole(self._originals / item.sha256, hashlib.sha256(content).hexdigest())

    def original(self, item: Stored) -> str | None:
        """The hash of the file that it was made from, where that is known."""
        noted = self._originals / item.sha256
        return item.original or (noted.read_text() if noted.is_file() else None)

    def keep(self, content: bytes, suffix: str) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        write_whole(self.path(sha256, suffix), content)
        return sha256

    def path(self, sha256: str, suffix: str) -> Path:
        return self._folder / f"{sha256}{suffix}"

    def read(self, sha256: str, suffix: str) -> bytes:
        path = self.path(sha256, suffix)
        content = path.read_bytes() if path.is_file() else b""
        if hashlib.sha256(content).hexdigest() != sha256:
            hint = "" if path.exists() else " It cannot be made again here. Copy raw/evidence from whoever froze it."
            raise CheckFailed(f"{path}: this piece of the freeze is missing or was changed.{hint}")
        return content
