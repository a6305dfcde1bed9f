"""Taking single files into the raw folder: text, PDFs, Word files and images."""

import hashlib
import stat
from pathlib import Path
from typing import Literal

from macprobe.errors import BadInput
from macprobe.evidence.admission import (
    EXPORT,
    KEPT_BACK,
    LINK,
    OWN,
    SECRET,
    Unreadable,
    content_refusal,
    is_converted,
    omission,
    refusal,
)
from macprobe.evidence.conversion import DOCUMENTS, keep_document
from macprobe.evidence.raw import RawFolder
from macprobe.evidence.withheld import COPY, Withheld
from macprobe.records.decoding import UTF_8, decode
from macprobe.records.freeze import Omitted, Stored
from macprobe.store.files import is_inside

MAX_CONVERTED = 50

Kind = Literal["uncommitted", "document"]


def require_readable(omitted: Omitted, line: str) -> None:
    """A named file that cannot be read stops the dive. One that is kept back on purpose is only listed."""
    if omitted.reason not in (SECRET, COPY, EXPORT, OWN, *KEPT_BACK):
        raise BadInput(f"{line} cannot be evidence: {omitted.reason}")


class FileImporter:
    def __init__(self, raw: Path, withheld: Withheld) -> None:
        self.raw, self.withheld = RawFolder(raw), withheld
        self.encodings: dict[str, str] = {}
        """Of the text files kept that are not UTF-8."""
        self._converted = 0

    def keep_found(self, base: Path, source: str, kind: Kind, *, named: bool = False) -> Stored | Omitted:
        """A file met in a folder or a repository, where links are not followed."""
        path = base / source
        if path.is_symlink() or not is_inside(path, base):
            return omission(source, LINK)
        return self.keep_file(path, source, kind, named=named)

    def keep_file(self, path: Path, source: str, kind: Kind, *, named: bool) -> Stored | Omitted:
        if not path.is_file():
            return omission(source, "not a regular file")
        status = path.stat()
        if reason := self.withheld.on_disk(path) or refusal(source, status.st_size):
            return omission(source, reason)
        try:
            kept = self.keep(path.read_bytes(), source, kind, named=named)
        except OSError as error:
            return omission(source, str(error.strerror))
        executable = isinstance(kept, Stored) and status.st_mode & stat.S_IXUSR
        return kept.model_copy(update={"executable": True}) if executable else kept

    def keep(self, content: bytes, source: str, kind: Kind, *, named: bool) -> Stored | Omitted:
        """`named` says that the brief names this very file."""
        if self.withheld.has_content(content):
            return omission(source, COPY)
        if reason := content_refusal(source, content, may_be_export=named and not self.withheld.hides_dives):
            return omission(source, reason)
        if not is_converted(source):
            if (encoding := decode(content).encoding) != UTF_8:
                self.encodings[source] = encoding
            kept = self.raw.keep_bytes(source, kind, content)
            if kept.redactions:
                self.raw.note_original(kept, content)
            return kept
        try:
            kept = self._convert(content, source, kind)
        except Unreadable as error:
            return omission(source, str(error))
        return kept.model_copy(update={"original": hashlib.sha256(content).hexdigest()})

    def _convert(self, content: bytes, source: str, kind: Kind) -> Stored:
        self._converted += 1
        if self._converted > MAX_CONVERTED:
            raise Unreadable(f"past the limit of {MAX_CONVERTED} PDFs, Word files and images")
        if source.lower().endswith(tuple(DOCUMENTS)):
            return keep_document(self.raw, source, kind, content)
        from macprobe.evidence.images import bare_png

        png, (width, height) = bare_png(content)
        caption = f"[An image of {width} by {height} pixels. Only a seat with vision can see it.]"
        return self.raw.keep_text(source, kind, caption).model_copy(update={"picture": self.raw.keep(png, ".png")})
