"""Putting a dive's views on disk. What someone typed into one is set aside before it is replaced."""

import threading
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from macprobe.records.dive import DiveState
from macprobe.records.hardening import DOCUMENT
from macprobe.records.outcomes import view_lines
from macprobe.store import checksums
from macprobe.store.attributes import write_attributes
from macprobe.store.committed import is_committed
from macprobe.store.dive import MARKER, DiveFolder
from macprobe.store.files import text_on_disk, write_whole
from macprobe.store.summary import keep_summary, was_merged
from macprobe.views.markdown import compile_map_templates, log_of, page
from macprobe.views.model import DiveView
from macprobe.views.model.summary import summary_of

EDITED = "edited"
_README_ENTRIES = 20


def write_views(folder: Path) -> list[str]:
    """Returns a note for each file that was set aside."""
    if not (folder / MARKER).is_file():
        return []
    dive = DiveFolder(folder, "")
    with dive.writing_views():
        write_attributes(folder)  # a format 1 hardening may have changed only in a round
        views = views_of(dive.state)
        notes = [_keep_unchecked(folder, views), *(write_view(folder, name, text) for name, text in views.items())]
        notes.append(_write_document(dive))
        keep_summary(dive, with_views=True)
    if dive.state.stage in ("freeze", "tier1") and threading.current_thread() is not threading.main_thread():
        compile_map_templates()  # now, in the background, or else the verb would wait for them at its end
    return [*filter(None, notes), *(write_views(folder.parent.parent) if dive.state.round else ())]


def views_of(state: DiveState) -> dict[str, str]:
    if state.hardening:
        return {"README.md": log_of(state)}
    dive = DiveView(state)
    summary = summary_of(state).with_entries(_README_ENTRIES) if dive.lead else None
    views = {"README.md": page("dive", dive=dive, summary=summary, retro=view_lines(state) if state.retro else None)}
    views |= {f"packets/{seat}.md": page("packet", dive=dive, packet=packet) for seat, packet in dive.packets.items()}
    if dive.rows:
        views["map.md"] = page("map", dive=dive)
    if dive.plan:
        views["plan.md"] = page("plan", dive=dive)
    return views


def write_view(folder: Path, name: str, text: str) -> str | None:
    text, old = checksums.with_line_marks(text), text_on_disk(folder / name)
    if text.splitlines()[-1] in old and not checksums.is_joined(old):
        return None  # it is current, and a note in it can stay
    return _replace(folder, name, text, lambda old: checksums.is_untouched(old) or checksums.is_only_joined(old))


def _write_document(dive: DiveFolder) -> str | None:
    """It is the bare text, with no room for a checksum. But the journal knows every text that it ever had."""
    hardening = dive.state.hardening
    if not hardening or text_on_disk(dive.folder / DOCUMENT) == hardening.text:
        return None

    def untouched(old: str) -> bool:
        texts = {s.hardening.text for end in dive.branch_ends() for s in dive.history(end) if s.hardening}
        if was_merged(dive.folder):
            return checksums.is_made_of(old, texts)
        return any(checksums.same_content(old, text) for text in texts)

    return _replace(dive.folder, DOCUMENT, hardening.text, untouched)


def _keep_unchecked(folder: Path, names: Iterable[str]) -> str | None:
    """A view from 0.1.0 has no checksum, so nothing tells whether somebody typed into it."""
    paths = [folder / name for name in names if not (folder / name).is_symlink()]
    unchecked = [path for path in paths if (old := text_on_disk(path)) and not checksums.stated_checksum(old)]
    places = set()
    for path in unchecked:
        places.add("git's last commit" if is_committed(path) else str(_set_aside(folder, path).parent))
        path.unlink()
    where = " and in ".join(sorted(places))
    kept = f"The Markdown views were written anew. In case you added notes, the old ones are in {where}."
    return kept if unchecked else None


def _replace(folder: Path, name: str, text: str, untouched: Callable[[str], bool]) -> str | None:
    path, note = folder / name, None
    if not path.is_symlink() and (old := text_on_disk(path)) and not untouched(old):
        copy = _set_aside(folder, path)
        note = f"{name} was edited by hand, and has been written anew. Your version is kept as {copy}."
    write_whole(path, text)
    return note


def _set_aside(folder: Path, path: Path) -> Path:
    copies = (folder / EDITED / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    copy = next(copy for copy in copies if not copy.exists())
    write_whole(copy, path.read_bytes())
    return copy
