"""The entries that one person has looked at. An entry's id is the same in every clone, so one list serves them all."""

from collections.abc import Iterable
from contextlib import suppress

from macprobe.records.base import digest
from macprobe.records.team.names import person
from macprobe.store import places


class Seen:
    def __init__(self, name: str) -> None:
        self._path = places.state_home() / "seen" / digest(person(name))[:16]
        self.ids: set[str] = set()
        with suppress(OSError):
            self.ids.update(self._path.read_text(encoding="utf-8", errors="replace").split())

    def add(self, ids: Iterable[str]) -> None:
        """Appended, so that two consoles lose nothing of each other's."""
        if new := set(ids) - self.ids:
            self.ids |= new
            with suppress(OSError):  # a dive can be read where nothing can be written
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="utf-8") as file:
                    file.write("\n" + " ".join(sorted(new)))
