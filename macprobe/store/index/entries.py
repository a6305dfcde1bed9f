"""What the index keeps of one dive, and how it knows that the dive has changed."""

import json
import os
import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from macprobe.errors import MacprobeError
from macprobe.records.findable import PARTS, grounds, paths_cited, paths_touched, wordings
from macprobe.records.listing import listing
from macprobe.records.past import PastDive, past_dive
from macprobe.store.dive import MARKER, DiveFolder
from macprobe.store.files import file_stamp
from macprobe.store.summary import Summary

GAP = "\u200b"
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class Card(NamedTuple):
    summary: Summary
    rows: list[list[str]]
    """The row of each line of the entry's words."""
    grounds: Sequence[tuple[str, list[str]]]


class IndexEntry(NamedTuple):
    opened: float
    card: bytes
    """Compressed, as `past` is, since zlib's checksum gives damage away."""
    past: bytes | None
    words: list[str]
    """For each part, a line for each wording."""
    paths: dict[str, bool]
    """With whether a decision rests on it."""


def entry_of(folder: Path) -> IndexEntry | None:
    """None for a dive that does not open."""
    try:
        state = DiveFolder(folder, "").state
    except (MacprobeError, OSError):
        return None
    summary, grounded = listing(state).model_dump(mode="json"), grounds(state)
    rested_on = {path for each in grounded for path in each.paths}
    worded = wordings(state, summary["title"])
    parts = [[each for each in worded if each.part == part] for part in PARTS]
    card = Card(summary, [[each.row for each in part] for part in parts], grounded)
    return IndexEntry(
        opened=state.opened.timestamp(),
        card=zlib.compress(json.dumps(card).encode(), 1),
        past=zlib.compress(past_format().dump_json(past_dive(state, state.retro)), 1) if state.retro else None,
        words=[spaced("\n".join(each.text for each in part)) for part in parts],
        paths={path: path in rested_on for path in paths_touched(state) | paths_cited(state) | rested_on},
    )


@cache
def past_format() -> TypeAdapter[PastDive]:
    return TypeAdapter(PastDive)


def spaced(text: str) -> str:
    """In a script that does not part its words, each character is one, and a word is looked up as a phrase."""
    return text if text.isascii() else _UNSPACED.sub(rf"{GAP}\g<0>{GAP}", unicodedata.normalize("NFC", text))


def stamps_in(parent: Path) -> dict[str, str]:
    """By folder name. Every question pays for this, so it reads no file and does without pathlib."""
    stamps = {}
    for entry in list(os.scandir(parent)) if parent.is_dir() else ():
        if not entry.is_symlink() and (marker := file_stamp(f"{entry.path}/{MARKER}")):
            stamps[entry.name] = marker + file_stamp(f"{entry.path}/journal.jsonl")
            if os.access(rounds := f"{entry.path}/rounds", os.F_OK):
                stamps[entry.name] += str(sorted(stamps_in(Path(rounds)).items()))
    return stamps
