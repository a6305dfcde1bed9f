"""A dive in a few facts, kept beside its journal so that a list of dives need not replay every one."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from macprobe.records.listing import Listing, listing
from macprobe.records.text import plain
from macprobe.store.files import text_on_disk, write_whole

if TYPE_CHECKING:
    from macprobe.store.dive import DiveFolder

Summary = dict[str, Any]
"""A Listing as JSON. A dive that does not open has only "dive", "stage" and "error"."""
FILE = "summary.json"
"""Written last of the views, so it also tells whether they are current. It is one line, which git never blends."""
_SPARE = f"raw/{FILE}"
"""For a dive whose views are behind. Git ignores it, so listing changes nothing."""
_ID_BYTES = 32


def kept_summary(folder: Path) -> Summary | None:
    for name in (FILE, _SPARE):
        with suppress(ValueError):
            return Listing.model_validate(_current(folder, name)).model_dump(mode="json") | {"dive": plain(folder.name)}
    return None


def keep_summary(dive: "DiveFolder", *, with_views: bool = False) -> Summary:
    stamp = _stamp(dive.folder)
    dive.refresh()  # after the stamp, so that a summary is never older than its stamp says
    summary = listing(dive.state).model_dump(mode="json")
    path = dive.folder / (FILE if with_views else _SPARE)
    text = json.dumps({"of": stamp, "summary": summary}, ensure_ascii=False) + "\n"
    with suppress(OSError):  # a read-only checkout can still be listed
        if text_on_disk(path) != text:
            write_whole(path, text)
    return summary


def is_outrun(folder: Path) -> bool:
    """The journal is not the one that the views were written from."""
    return (folder / FILE).is_file() and not _current(folder, FILE)


def was_merged(folder: Path) -> bool:
    """Git has joined two clones' views since they were written."""
    return text_on_disk(folder / FILE).count('{"of": ') > 1


def _current(folder: Path, name: str) -> object:
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        kept = json.loads((folder / name).read_bytes())
        if kept["of"] == _stamp(folder):
            return kept["summary"]
    return None


def _stamp(folder: Path) -> dict[str, object]:
    stamp = {"format": json.loads((folder / "dive.json").read_bytes())["format"], "hash": _entries(folder)}
    if not (folder / "rounds").is_dir():
        return stamp
    return stamp | {"rounds": [_entries(marker.parent) for marker in sorted(folder.glob("rounds/*/dive.json"))]}


def _entries(folder: Path) -> str:
    """A line ends with its id. Their order and repeats differ between clones, and do not count."""
    ends = {line.rstrip()[-_ID_BYTES:] for line in (folder / "journal.jsonl").read_bytes().split(b"\n")}
    return hashlib.sha256(b"".join(sorted(end for end in ends if end.endswith(b'"}')))).hexdigest()[:16]
