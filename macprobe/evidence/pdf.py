"""The text of a PDF. It is read in a process of its own, since a small file can ask for any time and memory."""

import io
import resource
import subprocess
import sys
from contextlib import suppress

from macprobe.environment import BASICS, PYTHON, variables
from macprobe.evidence.admission import MAX_FILE_BYTES, Unreadable

MAX_PAGES = 500
MAX_SECONDS = 30
MAX_MEMORY_BYTES = 2_000_000_000
_REFUSED = 3


def pdf_text(content: bytes) -> str:
    """Each page under a line such as "[Page 3]"."""
    # -P: the reviewed folder is the working directory, and nothing may be imported from it.
    command = [sys.executable, "-P", "-m", "macprobe.evidence.pdf"]
    try:
        done = subprocess.run(
            command, input=content, env=variables(BASICS, PYTHON), capture_output=True, timeout=MAX_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"a PDF that takes more than {MAX_SECONDS} seconds to read") from None
    if done.returncode:
        raise Unreadable(done.stdout.decode() if done.returncode == _REFUSED else "a broken PDF")
    return done.stdout.decode()


def _extract(content: bytes) -> str:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(content))
    if reader.is_encrypted:
        raise Unreadable("an encrypted PDF")
    if len(reader.pages) > MAX_PAGES:
        raise Unreadable(f"a PDF of more than {MAX_PAGES} pages")
    pages = [page.extract_text().strip() for page in reader.pages]
    if not any(pages):
        raise Unreadable("a PDF with no text, such as a scan")
    if sum(map(len, pages)) > MAX_FILE_BYTES:
        raise Unreadable(f"a PDF with more than {MAX_FILE_BYTES // 1_000_000} MB of text")
    return "\n".join(f"[Page {number}]\n{text or '[No text]'}\n" for number, text in enumerate(pages, 1))


def _main() -> None:
    from pypdf.errors import DependencyError

    with suppress(ValueError):  # macOS takes no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        sys.stdout.buffer.write(_extract(sys.stdin.buffer.read()).encode(errors="replace"))
    except (Unreadable, DependencyError) as error:  # what pypdf can lack is a cipher
        sys.stdout.write(str(error) if isinstance(error, Unreadable) else "an encrypted PDF")
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main()
