"""What changed between two states, as one patch for each file. The same two states give the same bytes anywhere.

Both sides are redacted whole before they are compared: a hunk alone may not show that it holds a secret.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from macprobe.evidence.admission import MAX_FILE_BYTES, is_safe_name
from macprobe.evidence.objects import bare_git
from macprobe.evidence.secrets import Placeholders, redact_with
from macprobe.evidence.snapshot import Snapshot
from macprobe.records.decoding import LINE_END, Decoded, decode, is_binary
from macprobe.records.freeze import DIFF_PREFIX
from macprobe.records.text import plain

_OPTIONS = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--text", "-M", "-l0")
_SETTINGS = ("core.quotePath=false", f"core.attributesFile={os.devnull}")
_LINE_ENDS = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}


class Patch(NamedTuple):
    paths: tuple[str, ...]
    """Its path, or the old and the new path of a rename."""
    text: str
    note: str = ""
    """What changed that its lines cannot show."""

    @property
    def noted(self) -> str:
        return self.text.replace("\n", f"\n{self.note}\n", 1) if self.note else self.text


def changed_paths(old: Snapshot, new: Snapshot) -> set[str]:
    touched = new.edited | new.deleted
    return {path for path in old.paths | new.paths if path in touched or old.entries.get(path) != new.entries.get(path)}


def patches_between(
    old: Snapshot, new: Snapshot, changed: Collection[str], redact: Callable[[str], str] | None = None
) -> list[Patch]:
    """Files that no seat may see are compared too, since only that shows which other file is one of them renamed."""
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "a"), Path(scratch, "b")
        before.mkdir()
        after.mkdir()
        # One numbering for all, since a file may turn out to be renamed. A clone may lack the edits, so they come last.
        notes, redact = {}, redact or partial(redact_with, Placeholders(DIFF_PREFIX))
        for path in sorted(filter(is_safe_name, changed), key=lambda path: (path in new.edited, path)):
            now = _side(new, path)
            was = _side(old, path, now.encoding)
            for state, folder, side in ((old, before, was), (new, after, now)):
                if path in state.paths:
                    _write(folder / path, redact(plain(side.lines_ended_alike)), state.is_executable(path))
            notes[path] = _note(was, now, from_disk=path in new.edited)
        patches = [Patch(paths, text, notes[paths[-1]]) for paths, text in _compare(Path(scratch))]
    compared = {path for patch in patches for path in patch.paths}
    bare = (path for path, note in notes.items() if note and path not in compared)
    return patches + [Patch((path,), f"diff --git a/{path} b/{path}\n", notes[path]) for path in bare]


def _side(state: Snapshot, path: str, like: str = "") -> Decoded:
    content = state.read(path) if path in state.paths else b""
    if is_binary(content):
        return Decoded(hashlib.sha256(content).hexdigest(), "binary")
    return decode(content[:MAX_FILE_BYTES], like)


def _note(was: Decoded, now: Decoded, *, from_disk: bool) -> str:
    if not (was.text and now.text):
        return ""
    before, after = _form(was), _form(now)
    if from_disk and was.lines_ended_alike != now.lines_ended_alike:
        del after["line ends"]  # git may convert them on their way into a commit
    changed = (name for name in after if before[name] and after[name] and before[name] != after[name])
    return "; ".join(f"{name} changed from {before[name]} to {after[name]}" for name in changed)


def _form(side: Decoded) -> dict[str, str]:
    """Each is empty where the text does not tell."""
    encoding = "" if side.text.isascii() and not side.encoding.startswith(("utf_16", "utf_32")) else side.encoding
    ends = {_LINE_ENDS[end[-2:]] for end in set(LINE_END.findall(side.text))}
    text = side.lines_ended_alike
    hidden = len(text) - len(plain(text))
    return {"encoding": encoding, "line ends": " and ".join(sorted(ends)), "control characters": str(hidden)}


def _write(file: Path, text: str, executable: bool) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    file.chmod(0o700 if executable else 0o600)


def _compare(scratch: Path) -> Iterator[tuple[tuple[str, ...], str]]:
    git = bare_git(scratch)

    def diff(*options: str) -> bytes:
        command = git(c=_SETTINGS).diff  # it exits with 1 when there is a difference
        return bytes(command(*_OPTIONS, *options, "a", "b", stdout_as_string=False, with_exceptions=False))

    fields = iter(os.fsdecode(diff("--name-status", "-z")).split("\0"))
    for patch in re.split(r"(?m)^(?=diff --git )", diff().decode(errors="replace"))[1:]:
        sides = 2 if next(fields).startswith("R") else 1
        paths = tuple(next(fields)[len("a/") :] for _ in range(sides))
        yield paths, re.sub(r"(?m)^index .*\n", "", patch, count=1)
