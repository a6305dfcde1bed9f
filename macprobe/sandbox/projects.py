"""Where the projects of a repository are."""

import os
from collections.abc import Iterator
from pathlib import Path

NOT_PROJECTS = {"node_modules", "vendor", "third_party", "examples", "example", "docs", "tests", "test", "testdata"}
DEPTH = 2


class Projects:
    """The folders from the top down to `packages/NAME`, listed once. No link is followed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listings = list(_listings(root, DEPTH))

    def holding(self, *manifests: str) -> list[Path]:
        return [folder for folder, names in self._listings if not names.isdisjoint(manifests)]


def _listings(folder: Path, depth: int) -> Iterator[tuple[Path, set[str]]]:
    try:
        with os.scandir(folder) as listing:
            is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except OSError:
        return
    yield folder, set(is_folder)
    for name in sorted(is_folder):
        if depth and is_folder[name] and name not in NOT_PROJECTS and not name.startswith("."):
            yield from _listings(folder / name, depth - 1)
