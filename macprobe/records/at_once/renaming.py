"""Two clones may give one id to two things. What each then wrote is read with the ids that it meant."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from macprobe.records import journal
from macprobe.records.journal import Entry
from macprobe.records.map.edits import Correct

_SEAT_FIELDS = ("seat", "seats", "who")
_WITHOUT_IDS = journal.Called | journal.Filed | journal.Failed | journal.Launched


@dataclass(frozen=True)
class Renaming:
    source: str
    """The entry whose ids these are."""
    earlier: tuple[str, ...]
    """Its rivals. Whoever saw one of them had merged already, and used the ids as they now are."""
    ids: Mapping[str, str]
    seats: Mapping[str, str] = field(default_factory=dict)
    """The new names of second packets. Their positions make no Agree."""

    def applied(self, entry: Entry, saw: Callable[[str, str], bool]) -> Entry:
        if isinstance(entry.what, _WITHOUT_IDS) or not saw(entry.id, self.source):
            return entry
        if any(saw(entry.id, rival) for rival in self.earlier):
            return entry
        what = entry.what
        renamed = self._renamed(what.model_dump(), self.seats if _places_statements(what) else {})
        return entry.model_copy(update={"what": type(what).model_validate(renamed)})

    def _renamed(self, value: Any, seats: Mapping[str, str], name: str = "") -> Any:
        if isinstance(value, dict) and name != "clerk_failure":
            renamed = {self.ids.get(key, key): self._renamed(each, seats, key) for key, each in value.items()}
            return renamed | {"tainted": True} if name == "positions" and value["seat"] in seats else renamed
        if isinstance(value, list | tuple):
            return [self._renamed(each, seats, name) for each in value]
        if isinstance(value, str):
            return (seats if name in _SEAT_FIELDS else self.ids).get(value, value)
        return value


def _places_statements(what: journal.Happening) -> bool:
    """Elsewhere a seat's name means the model, which is the same in both clones."""
    corrects = isinstance(what, journal.Edited) and isinstance(what.edit, Correct)
    return corrects or isinstance(what, journal.Drafted | journal.Joined | journal.Redrafted)


def with_their_items(rows: Mapping[str, str]) -> dict[str, str]:
    """A work item that was read off the map is named after its row."""
    return {prefix + old: prefix + new for prefix in ("", "w-", "q-") for old, new in rows.items() if old != new}
