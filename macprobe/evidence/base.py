"""Another state of the repository, as evidence. What is kept from the seats at the head is kept from them here."""

from pathlib import Path

from macprobe.evidence.admission import MAX_CONVERTED_BYTES
from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.importer import FileImporter
from macprobe.evidence.tracked import freeze_tracked
from macprobe.evidence.withheld import COPY, HIDDEN, Withheld
from macprobe.records.brief import Brief, Evidence
from macprobe.records.freeze import Freeze, Omitted


def freeze_base(head: FrozenEvidence, brief: Brief, raw: Path, scratch: Path, rev: str | None = None) -> FrozenEvidence:
    """`raw` is the head's folder, and `scratch` an empty one that must outlive the result. `rev` replaces the base."""
    assert head.freeze.commit
    return _freeze(head, brief, raw, scratch, rev or head.freeze.commit.base)


def freeze_checkout(head: FrozenEvidence, brief: Brief, raw: Path, scratch: Path) -> FrozenEvidence:
    """The tracked files as they are now, with any uncommitted changes."""
    return _freeze(head, brief, raw, scratch, None)


def _freeze(head: FrozenEvidence, brief: Brief, raw: Path, scratch: Path, rev: str | None) -> FrozenEvidence:
    commit = head.freeze.commit
    assert commit
    (raw / "evidence").mkdir(exist_ok=True)
    (scratch / "evidence").symlink_to((raw / "evidence").resolve())
    # A withheld file may have had another name at the base, and only the diff knows it.
    hidden = [item.path for item in head.freeze.omitted if item.reason in HIDDEN]
    hidden += [item.path for item in head.freeze.unshown if item.withheld]
    importer = FileImporter(scratch, _withheld(head, brief, hidden))
    frozen = freeze_tracked(head.root, Evidence(repo=commit.folder, rev=rev), scratch, importer)
    # Documents from outside the repository are no part of the change, so both sides have them.
    documents = tuple(item for item in head.freeze.stored if item.folder and item.source not in head.committed)
    frozen += Freeze(stored=documents, omitted=tuple(Omitted(path=path, reason=COPY) for path in hidden))
    return FrozenEvidence(frozen, scratch, head.root)


def _withheld(head: FrozenEvidence, brief: Brief, hidden: list[str]) -> Withheld:
    withheld = Withheld(head.root, brief)
    held = [path for path in hidden if path in head.committed and 0 < head.committed[path].size <= MAX_CONVERTED_BYTES]
    for _, content in head.unredacted(held):
        withheld.remember(content, COPY)
    return withheld
