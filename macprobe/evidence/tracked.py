"""Freezing the tracked files of a repository."""

import os
import posixpath
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from git import GitCommandError

from macprobe.errors import BadInput
from macprobe.evidence.admission import (
    FILTERED,
    OWN,
    SUBMODULE,
    UNNAMED,
    UNTRACKED,
    is_converted,
    omission,
    own_files,
)
from macprobe.evidence.diffs import Diff, Unfetched, unshown
from macprobe.evidence.importer import FileImporter, require_readable
from macprobe.evidence.messages import messages_of
from macprobe.evidence.objects import ObjectStore
from macprobe.evidence.repository import Repository
from macprobe.evidence.snapshot import Snapshot
from macprobe.evidence.withheld import Withheld
from macprobe.records.brief import Evidence
from macprobe.records.freeze import Commit, Freeze, Omitted, Stored, Unshown, covers
from macprobe.store.places import under
from macprobe.store.settings import FILE_NAME


class EmptyDiff(BadInput):
    def __init__(self, diff: str | None, unshown: str) -> None:
        super().__init__(f'diff "{diff}": nothing that seats may see differs between the two.{unshown}')
        self.unshown = unshown


def freeze_tracked(
    root: Path, wanted: Evidence, raw: Path, importer: FileImporter, added: Collection[str] = ()
) -> Freeze:
    """The named revision, or else HEAD with the uncommitted changes to tracked files, and the `added` ones, on top."""
    folder = wanted.repo or "."
    repository = Repository(under(root, folder).resolve())
    sha, tree = _pin(repository, folder, wanted.revision or "HEAD")
    base = _base(repository, wanted.diff, sha) if wanted.diff else None
    commit = Commit(folder=folder, sha=sha, tree=tree, files=0, base=base)
    try:
        with closing(ObjectStore(raw / "objects", tree)) as store:
            frozen = _freeze(root, wanted, repository, commit, store, importer, added)
    except (Unfetched, GitCommandError):
        if not (base and repository.is_partial()):
            raise
        raise BadInput(f'diff "{wanted.diff}": {repository.unfetched(base, sha)}') from None
    if base and not any(item.kind == "diff" for item in frozen.stored):
        raise EmptyDiff(wanted.diff, _besides(frozen))
    return frozen


def _freeze(
    root: Path,
    wanted: Evidence,
    repository: Repository,
    commit: Commit,
    store: ObjectStore,
    importer: FileImporter,
    added: Collection[str],
) -> Freeze:
    if commit.base and not repository.has(commit.base):
        raise Unfetched
    base_tree = repository.tree(commit.base) if commit.base else None
    with ThreadPoolExecutor(1) as aside:
        status = None if wanted.revision else aside.submit(lambda: (repository.uncommitted(), repository.untracked()))
        store.fill(repository, base_tree)
        old = Snapshot(store, store.entries(base_tree) if base_tree else {}, repository.folder, (), importer.withheld)
        entries = store.entries(commit.tree)
        changed, untracked = status.result() if status else ([], [])
    changed, untracked = [*changed, *added], [path for path in untracked if path not in added]
    new = Snapshot(
        store, entries, repository.folder, changed, importer.withheld, repository.removed() if changed else ()
    )
    named = tuple(_locate(path, root, repository.folder, new.paths, commit.sha) for path in wanted.paths)
    diff = Diff(old, new, importer) if commit.base else None
    barred = dict.fromkeys(repository.filtered(sorted(new.edited)), FILTERED)
    frozen = _admit(new, named, importer, barred | (diff.withhold_renamed() if diff else {}))
    changes = diff.freeze(frozen.omitted) if diff else Freeze(unshown=_unshown_edits(new, frozen, importer.withheld))
    deleted = tuple(sorted(filter(str.isprintable, new.deleted)))
    # A message may retell what is withheld in other words.
    is_open = diff and not importer.withheld.holds_anything
    messages = messages_of(repository, commit, changes, own_files(old.paths | new.paths, ())) if is_open else ()
    commit = commit.model_copy(update={"files": _count(new, frozen), "deleted": deleted, "messages": messages})
    return (
        changes + frozen + _strays(new, untracked, importer.withheld) + Freeze(commit=commit, encodings=new.encodings)
    )


def _unshown_edits(state: Snapshot, frozen: Freeze, withheld: Withheld) -> tuple[Unshown, ...]:
    reasons = {item.path: item.reason for item in frozen.omitted if item.path in state.edited and item.reason != OWN}
    reasons |= dict.fromkeys(sorted(state.moved_submodules), SUBMODULE)
    return tuple(unshown(state, path, "changed", reason, withheld) for path, reason in reasons.items())


def _strays(state: Snapshot, untracked: list[str], withheld: Withheld) -> Freeze:
    paths = [path for path in untracked if not _is_ours(path) and path not in state.deleted]
    listed = (unshown(state, path, "untracked", UNTRACKED, withheld) for path in paths)
    return Freeze(
        omitted=tuple(omission(path, UNTRACKED) for path in paths),
        unshown=tuple(item for item in listed if not item.withheld),
    )


def _besides(frozen: Freeze) -> str:
    listed = "; ".join(f"{item.path} ({item.reason})" for item in frozen.unshown[:10])
    more = f"; and {len(frozen.unshown) - 10:,} more" * (len(frozen.unshown) > 10)
    return f" Not shown: {listed}{more}." * bool(listed) + " Take a new file in with `git add`." * bool(
        frozen.untracked
    )


def _pin(repository: Repository, folder: str, rev: str) -> tuple[str, str]:
    if problem := repository.problem():
        raise BadInput(f'repo "{folder}": {problem}')
    sha = repository.commit(rev)
    if not (tree := repository.tree(sha)):
        raise BadInput(f'repo "{folder}": commit {sha[:7]} has no such folder')
    return sha, tree


def _base(repository: Repository, diff: str, sha: str) -> str:
    start = repository.commit(diff.partition("..")[0])
    return repository.merge_base(start, sha) if "..." in diff else start


def _locate(path: str, root: Path, folder: Path, paths: Collection[str], sha: str) -> str:
    """A brief's path as the freeze names it. It may be written from the workspace or from the repository."""
    for name in (Path(os.path.relpath(root / path, folder)).as_posix(), posixpath.normpath(path)):
        if name in paths or any(covers(name, known) for known in paths):
            return name
    hint = f' It is on disk but not in that commit: name it with "file: {path}".' if (root / path).exists() else ""
    raise BadInput(f'path "{path}": commit {sha[:7]} has no such file or folder.{hint}')


def _admit(state: Snapshot, named: tuple[str, ...], importer: FileImporter, barred: dict[str, str]) -> Freeze:
    asked = () if importer.withheld.hides_dives else named
    own = own_files(state.paths, asked)
    refused = state.refusals(state.paths - own.keys() - state.edited, exports=asked)
    refused |= barred
    converted = {path for path in state.paths if is_converted(path)} - own.keys() - refused.keys()
    refused |= {path: UNNAMED for path in converted if not any(covers(name, path) for name in named)}
    kept = [
        importer.keep_found(state.folder, path, "uncommitted", named=path in asked)
        if path in state.edited
        else importer.keep(state.read(path), path, "document", named=path in asked)
        for path in sorted((state.edited | converted) - own.keys() - refused.keys())
    ]
    omitted = [item for item in kept if isinstance(item, Omitted)]
    omitted += [omission(path, why) for path, why in (refused | dict.fromkeys(own.values(), OWN)).items()]
    for item in (item for item in omitted if item.path in named):
        require_readable(item, f'path "{item.path}"')
    return Freeze(
        stored=tuple(item for item in kept if isinstance(item, Stored)),
        named=named,
        omitted=tuple(sorted(omitted, key=lambda item: item.path)),
    )


def _count(state: Snapshot, frozen: Freeze) -> int:
    folders = tuple(item.path for item in frozen.omitted if item.path.endswith("/"))
    return sum(not path.startswith(folders) for path in state.paths) - (len(frozen.omitted) - len(folders))


def _is_ours(path: str) -> bool:
    return path == FILE_NAME or path.startswith(("dives/", "briefs/"))
