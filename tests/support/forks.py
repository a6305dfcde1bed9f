"""One dive in two clones, without git."""

import shutil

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
            if source.is_dir() or "raw" in name.parts:
                continue
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, target)
            elif source.name in ("journal.jsonl", "freeze.json") or source.match("packets/*.json"):
                lines = dict.fromkeys([*target.read_bytes().splitlines(), *source.read_bytes().splitlines()])
                target.write_bytes(b"".join(line + b"\n" for line in lines))
    ours.refresh()
    return ours
