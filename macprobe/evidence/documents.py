"""Freezing files as they are on disk, with no repository needed."""

import os
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.evidence.admission import IGNORED, OWN, SECRET, omission, own_files
from macprobe.evidence.importer import FileImporter, require_readable
from macprobe.evidence.repository import Repository
from macprobe.evidence.secrets import leads_to_secret_file
from macprobe.records.brief import Evidence
from macprobe.records.freeze import Freeze, Omitted, Stored
from macprobe.store.places import under

MAX_DOCUMENTS = 2_000


def freeze_documents(root: Path, names: tuple[str, ...], importer: FileImporter) -> Freeze:
    frozen = [_freeze_one(root, name, importer) for name in names]
    hashes: dict[str, tuple[str, str | None]] = {}
    for item in (item for part in frozen for item in part.stored):
        if hashes.setdefault(item.source, (item.sha256, item.original)) != (item.sha256, item.original):
            raise BadInput(f'two different files in the evidence are called "{item.source}". Rename one.')
    return sum(frozen, Freeze())


def with_options(frozen: Freeze, root: Path, wanted: Evidence) -> Freeze:
    """Each option's picture gets the option's id."""
    stored = {item.source: item for item in frozen.stored}
    for option, name in ((option, name) for option, name in wanted.shown.items() if name in wanted.files):
        _, _, source = _located(root, name)
        if not (source in stored and stored[source].picture):
            raise BadInput(f'{option} is shown by "{name}", which is withheld or is not a picture.')
        stored[source] = stored[source].model_copy(update={"option": option})
    return frozen.model_copy(update={"stored": tuple(stored.values())})


def _located(root: Path, name: str) -> tuple[Path, Path, str]:
    """A source from outside is known by its last name alone, so that no seat learns this machine's layout."""
    path = Path(os.path.normpath(under(root, name)))
    base = root if path.is_relative_to(root) else path.parent
    return path, base, path.relative_to(base).as_posix()


def _freeze_one(root: Path, name: str, importer: FileImporter) -> Freeze:
    path, base, source = _located(root, name)
    if not path.exists():
        raise BadInput(f'file "{name}": there is no such file in {root}')
    kept = _keep_folder(importer, base, path) if path.is_dir() else [_keep_named(importer, path, source, name)]
    folder = "." if base == root else Path(name).parent.as_posix()
    return Freeze(
        stored=tuple(item.model_copy(update={"folder": folder}) for item in kept if isinstance(item, Stored)),
        named=(source,),
        omitted=tuple(item for item in kept if isinstance(item, Omitted)),
    )


def _keep_named(importer: FileImporter, path: Path, source: str, name: str) -> Stored | Omitted:
    if leads_to_secret_file(path):
        return omission(source, SECRET)
    kept = importer.keep_file(path, source, "document", named=True)
    if isinstance(kept, Omitted):
        require_readable(kept, f'file "{name}"')
    return kept


def _keep_folder(importer: FileImporter, base: Path, folder: Path) -> list[Stored | Omitted]:
    sources, ignored = [], _ignored(folder)
    for parent, folders, files in os.walk(folder):
        unwanted = ("__pycache__", "raw") if "journal.jsonl" in files else ("__pycache__",)
        shown = (name for name in folders if not name.startswith(".") and name not in unwanted)
        folders[:] = sorted(name for name in shown if Path(parent, name) not in ignored)
        paths = (Path(parent, name) for name in sorted(files))
        sources += [path.relative_to(base).as_posix() for path in paths if path not in ignored]
        if len(sources) > MAX_DOCUMENTS:
            raise BadInput(f"{folder} holds more than {MAX_DOCUMENTS:,} files. Put it under git, or name fewer.")
    own = own_files(set(sources), [] if importer.withheld.hides_dives else [folder.relative_to(base).as_posix()])
    kept = [importer.keep_found(base, source, "document") for source in sources if source not in own]
    kept += [omission(path.relative_to(base).as_posix(), IGNORED) for path in sorted(ignored)]
    return [*kept, *(omission(home, OWN) for home in sorted(set(own.values())))]


def _ignored(folder: Path) -> set[Path]:
    """Whoever names a folder that is itself ignored means what is in it."""
    repository = Repository(folder)
    if not repository.exists() or repository.ignores_all():
        return set()
    return {folder / name for name in repository.ignored()}
