"""One dive in two clones, without git."""

import filecmp
import shutil

from macprobe.records.call import Call
from macprobe.records.journal import Called
from macprobe.store.dive import DiveFolder
from macprobe.store.upkeep import upkeep


def fork(dive, place, operator):
    """A copy of a DiveFolder, under the folder `place`, for another person."""
    upkeep.catch_up()
    return DiveFolder(shutil.copytree(dive.folder, place / dive.folder.name), operator)


def pull(ours, *others):
    """Join as git's union merge does, with the files that only the others have. `ours` stays open, and is returned."""
    upkeep.catch_up()
    for theirs in others:
        for source in sorted(theirs.folder.rglob("*")):
            name = source.relative_to(theirs.folder)
            target = ours.folder / name
            if source.is_dir() or "raw" in name.parts or (target.exists() and filecmp.cmp(source, target, False)):
                continue
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, target)
            elif source.name in ("journal.jsonl", "freeze.json") or source.match("packets/*.json"):
                lines = dict.fromkeys([*target.read_bytes().splitlines(), *source.read_bytes().splitlines()])
                target.write_bytes(b"".join(line + b"\n" for line in lines))
    ours.refresh()
    return ours


def note(dive, text):
    """Record an entry that bears on nothing else, and return its id."""
    free = {"input_tokens": 0, "output_tokens": 0, "cost": 0, "seconds": 0}
    dive.record(Called(call=Call(id=text, stage="note", seat="a", asked="a", answered=None, **free)))
    return dive.heads[0]


def notes(dive):
    return [call.id for call in dive.state.calls if call.stage == "note"]


def lines(dive):
    return (dive.folder / "journal.jsonl").read_bytes().splitlines(keepends=True)
