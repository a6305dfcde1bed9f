"""Making again what a teammate's clone lacks, since git ignores a dive's raw folder. Only hashes say what is kept."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from git import GitCommandError

from macprobe.errors import CheckFailed
from macprobe.evidence.admission import MAX_FILE_BYTES
from macprobe.evidence.objects import ObjectStore
from macprobe.evidence.patches import changed_paths, patches_between
from macprobe.evidence.raw import RawFolder, stored_forms
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import redact, unnumbered
from macprobe.evidence.snapshot import Snapshot
from macprobe.records.freeze import DIFF_PREFIX, Commit, Freeze, Stored
from macprobe.records.text import plain
from macprobe.store.places import under


def remake_missing(freeze: Freeze, raw: Path, root: Path) -> None:
    folder = RawFolder(raw)
    missing = [item for item in freeze.stored if not folder.path(item.sha256, ".txt").exists()]
    home = freeze.commit.folder if freeze.commit else "."
    made: Iterable[bytes] = (it for item in missing for it in _from_disk(item, under(root, item.folder or home)))
    if freeze.commit and any(item.kind == "diff" for item in missing):
        made = chain(made, _diffs(freeze.commit, freeze.uncommitted, raw, Repository(under(root, home))))
    wanted = {item.sha256 for item in missing if item.kind != "page" and not item.original}
    for content in made:
        if hashlib.sha256(content).hexdigest() in wanted:
            wanted.remove(folder.keep(content, ".txt"))
        if not wanted:
            break


def _from_disk(item: Stored, folder: Path) -> Iterator[bytes]:
    path = folder / item.source
    if item.kind in ("document", "uncommitted") and not item.original:
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                yield from stored_forms(path.read_bytes(), item.source)


def _diffs(commit: Commit, uncommitted: list[str], raw: Path, repository: Repository) -> Iterator[bytes]:
    base = commit.base or commit.sha
    for sha in (base, commit.sha):
        if repository.problem() or not repository.has(sha):
            raise CheckFailed(f"The diff needs commit {sha[:12]}, which {repository.folder} lacks. {repository.remedy}")
    base_tree = repository.tree(base)
    with tempfile.TemporaryDirectory(dir=raw) as scratch, closing(ObjectStore(Path(scratch), commit.tree)) as store:
        try:
            store.fill(repository, base_tree)
            old = Snapshot(store, store.entries(base_tree) if base_tree else {}, repository.folder)
            new = Snapshot(store, store.entries(commit.tree), repository.folder, uncommitted, removed=commit.deleted)
        except GitCommandError:
            raise CheckFailed(repository.unfetched(base, commit.sha)) from None
        changed = changed_paths(old, new)
        if any(state.is_unfetched(path) for state in (old, new) for path in changed):
            raise CheckFailed(repository.unfetched(base, commit.sha))
        # Format 1 had no notes, did not number its placeholders, and found fewer secrets.
        for redacted in (None, lambda text: unnumbered(redact(text)), lambda text: text):
            for patch in patches_between(old, new, changed, redacted):
                for text in {patch.noted, patch.text}:
                    yield from stored_forms(plain(text).encode(), DIFF_PREFIX + patch.paths[-1])
