"""The freeze as a tree that tests can run in: the sources, and the tracked files that no seat could read."""

import os
import posixpath
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

from macprobe.evidence import admission
from macprobe.evidence.admission import MAX_CONVERTED_BYTES, content_refusal, is_converted, is_safe_name
from macprobe.evidence.binaries import harmless, is_container_name, readable_text
from macprobe.evidence.clean import CleanFiles
from macprobe.evidence.export import export_tree, write_new
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.objects import TreeEntry, blob_ids
from macprobe.evidence.secrets import PLACEHOLDER, is_secret_file

_ONLY_UNREADABLE = (admission.BINARY, admission.UNNAMED, admission.LINK, *admission.LARGE.values())
_URL_MASK = re.compile(PLACEHOLDER.pattern.encode() + b"@")


def export_runnable(evidence: FrozenEvidence, folder: Path, only: Collection[str] | None = None) -> None:
    """With `only`, other files may be left out. Links and stored sources never are, as they bear on what is where."""
    extras = _extras(evidence)
    skipped = {*evidence.diffs, *extras}
    if only is not None:
        skipped |= evidence.sizes.keys() - {*only, *(item.source for item in evidence.freeze.stored)}
        extras = {path: entry for path, entry in extras.items() if path in only or entry.is_link}
    export_tree(evidence, folder, skipped.__contains__, partial(_with_valid_urls, evidence))
    clean, links = CleanFiles(evidence.root), {}
    for path, content in evidence.unredacted(list(extras)):
        if extras[path].is_link:
            links[path] = os.fsdecode(content)
        elif (screened := _screened(path, content, clean)) is not None:
            write_new(folder, path, _with_valid_urls(evidence, path, screened), extras[path].is_executable)
    clean.save()
    _link(folder.resolve(), links)  # last, so that nothing is written through one


def _extras(evidence: FrozenEvidence) -> dict[str, TreeEntry]:
    freeze, entries = evidence.freeze, evidence.committed
    unreadable = {item.path for item in freeze.omitted if item.reason in _ONLY_UNREADABLE}
    # A seat gets a named PDF as text and an image encoded anew. A test needs the file.
    unreadable |= {
        item.source for item in freeze.stored if item.original and item.kind == "document" and not item.folder
    }
    barred = {item.path for item in freeze.omitted if item.reason not in _ONLY_UNREADABLE}
    barred_blobs = {entries[path].blob for path in barred & entries.keys()}
    return {
        path: entry
        for path, entry in entries.items()
        if path in unreadable and entry.blob not in barred_blobs and _may_be_copied(path, entry)
    }


def _may_be_copied(path: str, entry: TreeEntry) -> bool:
    """The manifest may have come with a clone, so its word is not enough."""
    is_private = is_secret_file(path) or is_container_name(path)
    return is_safe_name(path) and not is_private and 0 <= entry.size <= MAX_CONVERTED_BYTES


def _screened(path: str, content: bytes, clean: CleanFiles) -> bytes | None:
    reason = content_refusal(path, content, may_be_export=False)
    if reason == admission.BINARY or (not reason and is_converted(path)):
        return clean.screened(content, harmless, readable_text)
    return None if reason else clean.redacted(content, path)


def _with_valid_urls(evidence: FrozenEvidence, path: str, content: bytes) -> bytes:
    """Parsers take brackets in user:[redacted]@host for a broken IPv6 address, which fails tests that would pass."""
    entry = evidence.committed.get(path)
    if not _URL_MASK.search(content) or (entry and entry.blob in blob_ids(content)):
        return content
    return _URL_MASK.sub(rb"\1@", content)


def _link(folder: Path, links: dict[str, str]) -> None:
    made = []
    for name, target in links.items():
        path, aim = folder / name, posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        stays = target and target.isprintable() and aim.split("/")[0] not in ("", "..")
        if stays and os.path.realpath(path.parent) == str(path.parent) and _symlink(path, target):
            made.append(path)
    # Links that each stay inside can lead out together.
    for path in [path for path in made if not Path(os.path.realpath(path)).is_relative_to(folder)]:
        path.unlink()


def _symlink(path: Path, target: str) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(target)
    except OSError:  # its name is taken, or its target is too long
        return False
    return True
