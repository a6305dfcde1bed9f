"""Writing exports without harming a file that is somebody's own work."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from macprobe.errors import BadInput, Remedy
from macprobe.records.dive import DiveState
from macprobe.records.freeze import EXPORT_MARK
from macprobe.records.map.row import FALSE
from macprobe.store.checksums import is_untouched, same_content, stated_checksum, with_checksum
from macprobe.store.dive import DiveFolder
from macprobe.store.files import text_on_disk, write_whole

Export = Callable[[DiveState], Mapping[Path, str]]
_STATES_TRIED = 50


class OwnWork(BadInput):
    def __init__(self, files: Mapping[Path, str]) -> None:
        cause = " ".join(
            f"{path} differs from what macprobe exported, so it may hold your edits."
            if _is_marked(text)
            else f"macprobe did not export {path}."
            for path, text in files.items()
        )
        super().__init__(cause, Remedy("overwrite", file=str(next(iter(files)))))


def save(dive: DiveFolder, export: Export, *, force: bool = False) -> list[Path]:
    """If one file is refused, none is written."""
    files = export(dive.state)
    if odd := next((path for path in files if path.exists() and not path.is_file()), None):
        raise BadInput(f"{odd} is not an ordinary file. Choose another name.")
    if not force and (own := _own_work(dive, export, files)):
        raise OwnWork(own)
    for path, text in files.items():
        write_whole(path, with_checksum(text))
    return list(files)


def _own_work(dive: DiveFolder, export: Export, files: Mapping[Path, str]) -> dict[Path, str]:
    found = {path: text_on_disk(path) for path in files if path.exists()}
    own = {path: old for path, old in found.items() if not (is_untouched(old) or same_content(old, files[path]))}
    # 0.1.0 wrote no checksum. Such a file is untouched if the dive once gave exactly that.
    if any(_is_marked(old) and not stated_checksum(old) for old in own.values()):
        for number, state in enumerate(dive.history(), 2):
            if number > dive.entries - _STATES_TRIED and state.draft:
                with suppress(BadInput):  # it had no plan yet, or no such item
                    then = export(state)
                    own = {path: old for path, old in own.items() if not _as_once(old, then.get(path, ""))}
    return own


def _as_once(old: str, then: str) -> bool:
    """0.1.0 left rejected statements bare."""
    return same_content(old, then) or same_content(old, then.replace(FALSE, ""))


def _is_marked(text: str) -> bool:
    return EXPORT_MARK in text[:200]
