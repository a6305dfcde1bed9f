"""Where the projects of a repository are."""

import os
from pathlib import Path

NOT_PROJECTS = {"node_modules", "vendor", "third_party", "examples", "example", "docs", "tests", "test", "testdata"}
DEPTH = 2


def projects_in(root: Path, *manifests: str, depth: int = DEPTH) -> list[Path]:
    """The folders that hold one of these files, from the top down to `packages/NAME`. No link is followed."""
    try:
        with os.scandir(root) as listing:
            is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except OSError:
        return []
    inner = [name for name in sorted(is_folder) if depth and is_folder[name] and _may_be_project(name)]
    below = [project for name in inner for project in projects_in(root / name, *manifests, depth=depth - 1)]
    return below if is_folder.keys().isdisjoint(manifests) else [root, *below]


def _may_be_project(name: str) -> bool:
    return name not in NOT_PROJECTS and not name.startswith(".")
