"""Which paths have changed since a commit. `list` asks, so it does without GitPython, which is slow to import."""

import os
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from macprobe.records.freeze import covers
from macprobe.records.ground import Watch
from macprobe.store.places import under

SAFE_SETTINGS = ("safe.bareRepository=explicit", "core.fsmonitor=false")
"""A cloned tree can hold a bare repository whose configuration names a command."""


def changed_since(folder: Path, sha: str) -> set[str]:
    """The paths that differ between that commit and HEAD. Raises CalledProcessError if git cannot tell."""
    git = ["git", *(word for setting in SAFE_SETTINGS for word in ("-c", setting))]
    asked = [*git, "diff-tree", "-r", "-z", "--name-only", "--relative", sha, "HEAD", "--"]
    said = subprocess.run(asked, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
    return set(os.fsdecode(said).split("\0")[:-1])


def changed_under(root: Path, watches: Sequence[Watch]) -> list[set[str]]:
    """For each watch. A commit that git no longer has tells nothing."""

    @cache
    def since(folder: str, commit: str) -> set[str] | None:
        place = under(root, folder)
        try:
            return changed_since(place, commit) if place.is_dir() else None
        except subprocess.CalledProcessError:
            return None

    def changed(watch: Watch) -> set[str]:
        known = [paths for commit in watch.commits if (paths := since(watch.folder, commit)) is not None]
        files = set.intersection(*known) if known else set()
        return {name for name in watch.paths if any(covers(name, file) for file in files)}

    return [changed(watch) if watch.paths else set() for watch in watches]
