"""PDFs and Word files as text and pictures. Each is read in its own process, as a small one can ask for any memory."""

import base64
import json
import resource
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from macprobe.environment import BASICS, PYTHON, variables
from macprobe.evidence.admission import MAX_FILE_BYTES, Unreadable
from macprobe.evidence.raw import Kind, RawFolder
from macprobe.evidence.secrets import redact
from macprobe.records.freeze import Stored

DOCUMENTS = {".pdf": "PDF", ".docx": "Word file"}
MAX_PICTURES = 20
MAX_SECONDS = 30
MAX_MEMORY_BYTES = 2_000_000_000
_REFUSED = 3


@dataclass
class Converted:
    text: str = ""
    pictures: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By label: the PNG in base64 if there is one, and the text that it also shows."""

    def add_picture(self, label: str, png: bytes | None, beside: str = "") -> str:
        """Returns the line that stands for it in the text."""
        self.pictures[label] = base64.b64encode(png or b"").decode(), beside
        return picture_note(label)


def picture_note(label: str) -> str:
    return f"[A picture, which this text lacks: {label}. Unless you were shown it, say that you could not see it.]"


def keep_document(raw: RawFolder, source: str, kind: Kind, content: bytes) -> Stored:
    converted = convert(content, next(what for end, what in DOCUMENTS.items() if source.lower().endswith(end)))
    # A secret in a page's text is in its picture too.
    pictured = {
        label: raw.keep(base64.b64decode(png), ".png") if png and redact(beside) == beside else None
        for label, (png, beside) in converted.pictures.items()
    }
    stored = raw.keep_text(source, kind, converted.text)
    return Stored.model_validate(stored.model_dump() | {"pictured": pictured})


def convert(content: bytes, what: str) -> Converted:
    # -P: the reviewed folder is the working directory, and nothing may be imported from it.
    command = [sys.executable, "-P", "-m", __name__, what]
    try:
        done = subprocess.run(
            command, input=content, env=variables(BASICS, PYTHON), capture_output=True, timeout=MAX_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"a {what} that takes more than {MAX_SECONDS} seconds to read") from None
    if done.returncode:
        raise Unreadable(done.stdout.decode() if done.returncode == _REFUSED else f"a broken {what}")
    converted = Converted(**json.loads(done.stdout))
    if len(converted.text) > MAX_FILE_BYTES:
        raise Unreadable(f"a {what} with more than {MAX_FILE_BYTES // 1_000_000} MB of text")
    return converted


def _main(what: str) -> None:
    if what == "PDF":
        from macprobe.evidence.pdf import read_pdf as read
    else:
        from macprobe.evidence.word import read_word as read
    with suppress(ValueError):  # macOS takes no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        json.dump(asdict(read(sys.stdin.buffer.read())), sys.stdout)
    except Unreadable as error:
        sys.stdout.write(str(error))
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main(sys.argv[1])
