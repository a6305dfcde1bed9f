"""Evidence that git does not hold, kept in the dive's raw folder under its hash."""

import codecs
import hashlib
from pathlib import Path
from typing import Literal

from macprobe.errors import CheckFailed
from macprobe.evidence.secrets import redact
from macprobe.records.decoding import LINE_END, UTF_8, decode
from macprobe.records.freeze import Stored
from macprobe.records.text import plain
from macprobe.store.files import write_whole

Kind = Literal["uncommitted", "document", "page", "diff"]


def shown_text(content: bytes) -> str:
    """A file as a seat reads it."""
    return redact(plain_text(content))


def redacted_bytes(content: bytes) -> bytes:
    """A file with its secrets taken out. Every line that held none keeps its bytes."""
    decoded = decode(content)
    text = plain(decoded.lines_ended_alike)
    if (shown := redact(text)) == text:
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
        self._folder = raw / "evidence"

    def keep_text(self, source: str, kind: Kind, text: str) -> Stored:
        return self.keep_bytes(source, kind, plain(text).encode())

    def keep_bytes(self, source: str, kind: Kind, content: bytes) -> Stored:
        content = redacted_bytes(content)
        return Stored(source=source, kind=kind, sha256=self.keep(content, ".txt"), size=len(content))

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
