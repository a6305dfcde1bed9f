"""Which files may be evidence."""

import re
from collections.abc import Callable, Collection, Iterable

from macprobe.evidence.secrets import is_secret_file
from macprobe.records.decoding import is_binary
from macprobe.records.freeze import EXPORT_MARK, Freeze, Omitted, covers
from macprobe.store.dive import MARKER
from macprobe.store.settings import FILE_NAME

MAX_FILE_BYTES = 2_000_000
MAX_CONVERTED_BYTES = 20_000_000

SECRET = "a secret file"
OWN = "macprobe's own files are evidence only where the brief names them"
EXPORT = "an export of macprobe's"
WITHHELD = "withheld by the brief"
DOCTRINE = "doctrine, which no seat sees"
LOGIN = "the saved login"
AUDITED = "an audit sees no dive and no brief"
FOLLOWED = "a follow-up sees no dive and no brief"
KEPT_BACK = (WITHHELD, DOCTRINE, LOGIN, AUDITED, FOLLOWED)
BINARY = "binary"
UNNAMED = "a PDF, Word file or image that the brief does not name"
LINK = "a symbolic link"
SUBMODULE = "a submodule"
UNFETCHED = "this partial clone has not fetched it"
UNTRACKED = "not tracked by git"
LARGE = {limit: f"larger than {limit // 1_000_000} MB" for limit in (MAX_FILE_BYTES, MAX_CONVERTED_BYTES)}
IGNORED = "ignored by git"
FILTERED = 'edited under a git filter, such as encryption; only a "file:" line sends it'

_CONVERTED = (".pdf", ".docx", ".png", ".jpg", ".jpeg", ".gif", ".webp")
_UNSAFE_PART = re.compile(r"/(?:\.{0,2}|\.git)/", re.IGNORECASE)
_MARK = EXPORT_MARK.encode()


class Unreadable(Exception):
    """Carries the reason why a PDF, a Word file or an image cannot be evidence."""


def is_converted(path: str) -> bool:
    return path.lower().endswith(_CONVERTED)


def is_safe_name(path: str) -> bool:
    """Whether the path can be written below a folder without leaving it or making it a repository."""
    return path.isprintable() and not _UNSAFE_PART.search(f"/{path}/")


def refusal(path: str, size: int) -> str | None:
    if not is_safe_name(path):
        return "its name is not one that a checkout has" if path.isprintable() else "its name is not printable UTF-8"
    if is_secret_file(path):
        return SECRET
    if size > MAX_FILE_BYTES and size > (limit := MAX_CONVERTED_BYTES if is_converted(path) else MAX_FILE_BYTES):
        return LARGE[limit]
    return None


def content_refusal(path: str, content: bytes, *, may_be_export: bool) -> str | None:
    if not may_be_export and _MARK in content[:400].replace(b"\0", b"")[:200]:
        return EXPORT
    if content.startswith(b"version https://git-lfs") and len(content) < 1024:
        return "a Git LFS pointer"
    if not is_converted(path) and is_binary(content):
        return BINARY
    return None


def admitted(freeze: Freeze) -> Callable[[str, int], bool]:
    """Tells by path and size whether a file of the frozen commit is evidence as it was committed."""
    barred = {*(item.path for item in freeze.omitted), *freeze.uncommitted, *(item.source for item in freeze.stored)}
    dives = tuple(item.path for item in freeze.omitted if item.reason == OWN and item.path.endswith("/"))
    # The manifest may have come with a clone, so its word on secret files is not enough.
    return lambda path, size: path not in barred and not path.startswith(dives) and not refusal(path, size)


def omission(path: str, reason: str) -> Omitted:
    return Omitted(path=path if path.isprintable() else ascii(path)[1:-1], reason=reason)


def own_files(paths: Collection[str], named: Iterable[str]) -> dict[str, str]:
    """Each dive file, brief and settings file that the brief does not ask for, with the name to list it under."""
    dives = {path.removesuffix(MARKER) for path in paths if path.endswith(f"/{MARKER}")}
    dives = {folder for folder in dives if f"{folder}journal.jsonl" in paths}
    homes = {path: home for path in paths if (home := _home(path, dives))}
    # Naming a parent such as "." does not ask for them.
    asked = [
        name
        for name in named
        if name.split("/")[-1] in ("dives", "briefs") or _home(f"{name}/", dives) or name in homes
    ]
    return {
        path: path if any(name.startswith(home) for name in asked) else home
        for path, home in homes.items()
        if not any(covers(name, path) for name in asked)
    }


def _home(path: str, dives: set[str]) -> str | None:
    if path == FILE_NAME or (path.startswith("briefs/") and path.endswith(".md")):
        return path
    if not dives:
        return None
    return next((path[: at + 1] for at, char in enumerate(path) if char == "/" and path[: at + 1] in dives), None)
