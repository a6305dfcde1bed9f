"""Finding a dive by the name that it was given."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from macprobe.errors import BadInput, MacprobeError
from macprobe.records.shelving import folded
from macprobe.store.dive import DiveFolder
from macprobe.store.summary import kept_summary


def given_name(folder: Path) -> str | None:
    with suppress(MacprobeError, OSError):
        if b'"renamed"' not in (folder / "journal.jsonl").read_bytes():  # few are, and this is the quickest way to tell
            return None
        if summary := kept_summary(folder):
            return summary["title"] if summary["renamed_from"] else None
        return DiveFolder(folder, "").state.shelving.name
    return None


def one_named(typed: str, folders: Sequence[Path]) -> Path | None:
    """By its whole id, else by its whole new name, else by a part of either."""
    if whole := next((each for each in folders if each.name == typed), None):
        return whole
    names: Mapping[Path, str] = {each: folded(name) for each in folders if (name := given_name(each))}
    wanted = folded(typed)
    fits = [each for each, name in names.items() if name == wanted] or [
        each for each in folders if typed and (typed in each.name or wanted in names.get(each, ""))
    ]
    if len(fits) > 1:
        raise BadInput(f'"{typed}" fits several dives: {", ".join(folder.name for folder in fits[:5])}')
    return fits[0] if fits else None
