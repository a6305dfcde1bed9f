"""A dive's place among the others: its name, whether it is archived, and what has taken its place."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from macprobe.records.base import Record, Text


class Renamed(Record):
    kind: Literal["renamed"] = "renamed"
    name: Text | None
    """None goes back to the brief's title."""


class Archived(Record):
    kind: Literal["archived"] = "archived"
    archived: bool


class Superseded(Record):
    """Each of the two dives has one in its journal, so that either can be read alone."""

    kind: Literal["superseded"] = "superseded"
    link: Literal["supersedes", "superseded_by"]
    dive: Text
    stands: bool = True


ShelfEntry = Renamed | Archived | Superseded


class Shelving(Record):
    name: Text | None = None
    archived: bool = False
    supersedes: tuple[Text, ...] = ()
    superseded_by: tuple[Text, ...] = ()

    def after(self, what: ShelfEntry) -> "Shelving":
        if isinstance(what, Superseded):
            others = {*getattr(self, what.link)} - {what.dive}
            return self.model_copy(update={what.link: tuple(sorted([*others, *[what.dive] * what.stands]))})
        return self.model_copy(update=what.model_dump(exclude={"kind"}))


def folded(name: str) -> str:
    """So that "Orders: take 2" can be typed as orders-take-2."""
    return "-".join(re.findall(r"\w+", name.casefold())) or name


def chain(successors: Mapping[str, Sequence[str]], first: str, last: str) -> list[str]:
    """The dives from `first` to `last`, each superseded by the next. From a dive to itself, it is a circle."""
    came_from: dict[str, str] = {}
    queue = [first]
    for dive in queue:
        fresh = [each for each in successors.get(dive, ()) if each not in came_from]
        came_from |= dict.fromkeys(fresh, dive)
        queue += fresh
    if last not in came_from:
        return []
    back = [last, came_from[last]]
    while back[-1] != first:
        back.append(came_from[back[-1]])
    return back[::-1]
