"""Telling which new file is a deleted one under another name."""

from collections.abc import Sequence
from typing import NamedTuple

from macprobe.records.patch import FileChange, Version


class Move(NamedTuple):
    """A change, with a rename as one. Any other has the same path twice."""

    source: str
    path: str
    before: Version | None
    after: Version | None


def with_renames(changes: Sequence[FileChange]) -> list[Move]:
    """As in git, a renamed file keeps at least half of its lines."""
    gone = {each.path: each.before for each in changes if each.before and not each.after}
    lines = {path: set(version.content.splitlines()) for path, version in gone.items()}
    moves = []
    for path, before, after in changes:
        if after and not before and (source := _likest(set(after.content.splitlines()), lines)):
            del lines[source]
            moves.append(Move(source, path, gone.pop(source), after))
        elif after:
            moves.append(Move(path, path, before, after))
    moves += [Move(path, path, before, None) for path, before in gone.items()]
    return sorted(moves, key=lambda move: move.path)


def _likest(new: set[bytes], gone: dict[str, set[bytes]]) -> str | None:
    shares = {path: len(old & new) / max(len(old), len(new), 1) for path, old in gone.items()}
    return max((path for path in shares if shares[path] >= 0.5), key=shares.__getitem__, default=None)
