"""Putting a dive's views on disk. What someone typed into one is set aside before it is replaced."""

from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from macprobe.records.dive import DiveState
from macprobe.records.hardening import DOCUMENT
from macprobe.records.outcomes import view_lines
from macprobe.store.checksums import is_untouched, same_content, stated_checksum, with_checksum
from macprobe.store.dive import MARKER, DiveFolder
from macprobe.store.files import text_on_disk, write_whole
from macprobe.store.summary import keep_summary
from macprobe.views.markdown import log_of, page
from macprobe.views.model import DiveView

EDITED = "edited"


def write_views(folder: Path) -> list[str]:
    """Returns a note for each file that was set aside."""
    if not (folder / MARKER).is_file():
        return []
    dive = DiveFolder(folder, "")
    with dive.writing_views():
        notes = [write_view(folder, name, text) for name, text in _views(dive.state).items()]
        notes.append(_write_document(dive))
        keep_summary(dive)
    return [*filter(None, notes), *(write_views(folder.parent.parent) if dive.state.round else ())]


def _views(state: DiveState) -> dict[str, str]:
    if state.hardening:
        return {"README.md": log_of(state)}
    dive = DiveView(state)
    views = {"README.md": page("dive", dive=dive, retro=view_lines(state) if state.retro else None)}
    views |= {f"packets/{seat}.md": page("packet", dive=dive, packet=packet) for seat, packet in dive.packets.items()}
    if dive.rows:
        views["map.md"] = page("map", dive=dive)
    if dive.plan:
        views["plan.md"] = page("plan", dive=dive)
    return views


def write_view(folder: Path, name: str, text: str) -> str | None:
    text = with_checksum(text)
    if stated_checksum(text_on_disk(folder / name)) == stated_checksum(text):
        return None  # it is current, and a note in it can stay
    return _replace(folder, name, text, lambda old: is_untouched(old) if stated_checksum(old) else _within(old, text))


def _write_document(dive: DiveFolder) -> str | None:
    """It is the bare text, with no room for a checksum. But the journal knows every text that it ever had."""
    hardening = dive.state.hardening
    if not hardening or text_on_disk(dive.folder / DOCUMENT) == hardening.text:
        return None

    def untouched(old: str) -> bool:
        return any(same_content(old, text) for text in {s.hardening.text for s in dive.history() if s.hardening})

    return _replace(dive.folder, DOCUMENT, hardening.text, untouched)


def _within(old: str, new: str) -> bool:
    """For a view from format 1, which has no checksum: all of its words are still there, however they are escaped."""
    before, after = (Counter(text.replace("\\", "").split()) for text in (old, new))
    return before <= after


def _replace(folder: Path, name: str, text: str, untouched: Callable[[str], bool]) -> str | None:
    path, note = folder / name, None
    if not path.is_symlink() and (old := text_on_disk(path)) and not untouched(old):
        copies = (folder / EDITED / f"{path.stem}-{number}{path.suffix}" for number in count(1))
        copy = next(copy for copy in copies if not copy.exists())
        write_whole(copy, path.read_bytes())
        note = f"{name} was edited by hand, and has been written anew. Your version is kept as {copy}."
    write_whole(path, text)
    return note
