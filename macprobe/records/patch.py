"""A builder's patch: each file that it changed, whole, before and after."""

from typing import Literal, NamedTuple

from macprobe.records.base import Record, Text

Fate = Literal["applied", "discarded"]


class PatchJudged(Record):
    """A journal entry: what the operator did with a build's patch."""

    kind: Literal["patch_judged"] = "patch_judged"
    build: Text
    fate: Fate


class Version(NamedTuple):
    content: bytes
    executable: bool = False
    link: bool = False
    """A symbolic link, whose content is its target."""


class FileChange(NamedTuple):
    """A new file has no `before`, and a deleted one no `after`. A rename is one of each."""

    path: str
    before: Version | None
    after: Version | None


class FileDiff(NamedTuple):
    """One file's change, fit to be shown."""

    path: str
    note: str
    """What its lines cannot show, such as "new" or "renamed from a.py"."""
    lines: tuple["DiffLine", ...]

    @property
    def text(self) -> str:
        return "\n".join(line.text if line.sign == "@" else line.sign + line.text for line in self.lines)

    def counted(self, sign: str) -> int:
        return sum(line.sign == sign for line in self.lines)


class DiffLine(NamedTuple):
    sign: str
    """"+", "-", " ", or "@" for the head of a hunk."""
    number: int
    """In the file as it becomes, or for a removed line as it was."""
    text: str
