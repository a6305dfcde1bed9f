"""Deleted dives. They stay beside the others, where git ignores them, so that one rename moves a whole folder."""

import filecmp
import shutil
import time
from pathlib import Path

from macprobe.errors import BadInput
from macprobe.store import keeping
from macprobe.store.claims import Claims
from macprobe.store.dive import IGNORE_RAW
from macprobe.store.files import make_folder, write_whole
from macprobe.store.upkeep import upkeep

_JOINED = ("journal.jsonl", "freeze.json", "packets/*.json")
"""Records in which a merge keeps the lines of both sides."""


class Trash:
    def __init__(self, dives: Path) -> None:
        self._dives, self.folder = dives, dives / ".trash"
        if self.folder.is_symlink():
            raise BadInput(f"{self.folder}: it is a link, and macprobe will not follow it.")

    def contents(self) -> list[Path]:
        """The last deleted first."""
        found = (each for each in self.folder.glob("*/*") if each.is_dir())
        return sorted((each for each in found if not (each.is_symlink() or each.parent.is_symlink())), reverse=True)

    def take(self, dive: Path) -> Path:
        upkeep.catch_up()
        refuse_running(dive)
        place, shared = self.folder / str(time.time_ns()) / dive.name, keeping.is_kept(dive)
        keeping.hide(self.folder)
        make_folder(place.parent)
        dive.rename(place)
        if shared:  # a teammate's pull leaves their raw/ behind, and git must go on ignoring it
            write_whole(dive / ".gitignore", IGNORE_RAW)
        return place

    def give_back(self, deleted: Path) -> Path:
        """Git may have brought some of it back meanwhile, with a teammate's entries. Then the two are joined."""
        place = self._dives / deleted.name
        if place.is_symlink() or any(each.is_symlink() for each in place.rglob("*")):
            raise BadInput(f"{place}: it is or holds a link, and macprobe will not follow it. Move it away first.")
        if any(each.name != ".gitignore" for each in place.glob("*")):
            refuse_running(place)
            for file in [each for each in deleted.rglob("*") if each.is_symlink() or not each.is_dir()]:
                _join(file, place, file.relative_to(deleted))
            upkeep.fell_behind(place)
        else:
            (place / ".gitignore").unlink(missing_ok=True)
            deleted.rename(place)
        shutil.rmtree(deleted.parent)
        return place


def refuse_running(dive: Path) -> None:
    locks = (each / "raw" / "locks" for each in (dive, *dive.glob("rounds/*")))
    if any(Claims(folder).of_others() for folder in locks):
        raise BadInput(f"{dive.name} is running. Let it finish, or stop it, and try again.")


def _join(file: Path, dive: Path, name: Path) -> None:
    there = dive / name
    if there.exists():
        if filecmp.cmp(file, there, shallow=False):
            return
        if "raw" not in name.parts and any(map(name.match, _JOINED)):
            lines = dict.fromkeys([*there.read_bytes().splitlines(), *file.read_bytes().splitlines()])
            write_whole(there, b"".join(line + b"\n" for line in lines))
            return
        there = dive / "raw" / "restored" / name
    make_folder(there.parent)
    file.replace(there)
