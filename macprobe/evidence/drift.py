"""How far the working tree has moved since the freeze."""

import hashlib
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError
from typing import NamedTuple

from git import GitCommandError

from macprobe.evidence.admission import MAX_CONVERTED_BYTES, admitted
from macprobe.evidence.changes import changed_since
from macprobe.evidence.lineage import Lineage
from macprobe.evidence.objects import blob_ids
from macprobe.evidence.raw import RawFolder, stored_forms
from macprobe.evidence.repository import Repository
from macprobe.records.freeze import Commit, Freeze, Stored
from macprobe.store.places import under


class Drift(NamedTuple):
    commits: int
    changed: tuple[str, ...]
    elsewhere: bool = False
    """What is checked out did not grow from the frozen commit, as when that is someone else's pull request."""


def drift(freeze: Freeze, root: Path, raw: Path) -> Drift | None:
    """The commits since the freeze and the frozen files that now differ. None where that cannot be told."""
    files = [item for item in freeze.stored if item.kind in ("uncommitted", "document")]
    if not freeze.commit and not files:
        return None
    home = freeze.commit.folder if freeze.commit else "."
    changed = {item.source for item in files if _differs(item, under(root, item.folder or home), RawFolder(raw))}
    if not freeze.commit:
        return Drift(0, tuple(sorted(changed)))
    repository = Repository(under(root, home))
    with suppress(GitCommandError, CalledProcessError):
        if not repository.problem() and repository.tree(freeze.commit.sha):
            changed |= _changed_tracked(repository, freeze, freeze.commit)
            elsewhere = not Lineage(repository.folder).is_ancestor(freeze.commit.sha, "HEAD")
            return Drift(repository.commits_since(freeze.commit.sha), tuple(sorted(changed)), elsewhere)
    return None


def _changed_tracked(repository: Repository, freeze: Freeze, commit: Commit) -> set[str]:
    suspects = {*changed_since(repository.folder, commit.sha), *repository.uncommitted()}
    if not suspects:
        return set()
    blobs, is_source = repository.blobs(commit.tree), admitted(freeze)
    return {
        path
        for path in suspects & blobs.keys()
        if is_source(path, 0) and ((now := _read(repository.folder / path)) is None or blobs[path] not in blob_ids(now))
    }


def _differs(item: Stored, folder: Path, raw: RawFolder) -> bool:
    if (content := _read(folder / item.source)) is None:
        return True
    original = raw.original(item)
    forms = [content] if original else stored_forms(content, item.source)
    return all(hashlib.sha256(form).hexdigest() != (original or item.sha256) for form in forms)


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_CONVERTED_BYTES:
            return path.read_bytes()
    return None
