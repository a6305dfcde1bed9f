"""A dive in a few facts, kept beside its journal so that a list of dives need not replay every one."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from macprobe.records.listing import Listing, listing
from macprobe.records.text import plain
from macprobe.store.files import write_json

if TYPE_CHECKING:
    from macprobe.store.dive import DiveFolder

Summary = dict[str, Any]
"""A Listing as JSON. A dive that does not open has only "dive", "stage" and "error"."""
FILE = "summary.json"
_TAIL_BYTES = 64


def kept_summary(folder: Path) -> Summary | None:
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        kept = json.loads((folder / FILE).read_bytes())
        if kept["of"] == _stamp(folder):
            return Listing.model_validate(kept["summary"]).model_dump(mode="json") | {"dive": plain(folder.name)}
    return None


def keep_summary(dive: "DiveFolder") -> Summary:
    stamp = _stamp(dive.folder)
    dive.refresh()  # after the stamp, so that a summary is never older than its stamp says
    summary = listing(dive.state).model_dump(mode="json")
    with suppress(OSError):  # a read-only checkout can still be listed
        if kept_summary(dive.folder) != summary:
            write_json(dive.folder / FILE, {"of": stamp, "summary": summary})
    return summary


def _stamp(folder: Path) -> dict[str, object]:
    stamp = {"format": json.loads((folder / "dive.json").read_bytes())["format"], "hash": _last_hash(folder)}
    if not (folder / "rounds").is_dir():
        return stamp
    return stamp | {"rounds": [_last_hash(marker.parent) for marker in sorted(folder.glob("rounds/*/dive.json"))]}


def _last_hash(folder: Path) -> str | None:
    """It covers all of the journal."""
    with (folder / "journal.jsonl").open("rb") as journal:
        journal.seek(max(journal.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        last = re.findall(r'"hash": "(\w+)"', journal.read().decode(errors="replace"))
    return last[-1] if last else None
