"""What colleagues have said and signed, replayed."""

from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from macprobe.records import journal
from macprobe.records.at_once.rivals import Rivals
from macprobe.records.map.row import Rows, opposite
from macprobe.records.team.entries import Commented, Cosigned, HandedOver, Withdrawn
from macprobe.records.team.names import person, same_person

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState

ROLE = "Integrator's role"
Standing = Literal["comment", "objection", "withdrawn", "lapsed"]
"""An objection lapses when the side that it opposed no longer stands."""


class Comment(NamedTuple):
    entry: str
    by: str
    at: datetime
    said: Commented
    row: str
    """Where it is now."""
    standing: Standing


class Cosignature(NamedTuple):
    by: str
    at: datetime
    stale: bool


class Team:
    def __init__(self, state: "DiveState") -> None:
        self._state, self._rivals = state, Rivals(state)
        self.opener = state.integrator
        self.vacant = False
        """CI or an agent opened the dive, and no person has the role yet."""
        self.hand_overs: list[journal.Entry] = []
        self.entries: list[journal.Entry] = []
        """All but the first, with the ids that their rows now have."""
        self._said: list[tuple[journal.Entry, Commented]] = []
        self._withdrawn: set[str] = set()
        self._cosigned: dict[str, dict[str, journal.Entry]] = {}
        """By person, then by what each covers."""
        self._placed: tuple[Rows, dict[str, list[Comment]]] | None = None

    def copy_for(self, state: "DiveState") -> "Team":
        """To be read beside a copy of the state. Later entries do not reach it."""
        twin = copy(self)
        twin.__dict__ = {name: copy(value) for name, value in vars(self).items()}
        twin._state, twin._cosigned = state, {name: dict(signed) for name, signed in self._cosigned.items()}
        return twin

    def apply(self, entry: journal.Entry) -> None:
        self.entries.append(entry)
        match what := entry.what:
            case Commented():
                self._said.append((entry, what))
                self._placed = None
            case Withdrawn(objections=objections):
                self._withdrawn.update(objections)
                self._placed = None
            case Cosigned(covers=covers):
                self._cosigned.setdefault(person(entry.by), {})[covers] = entry
                self._state.map_log.append((entry, "co-sign"))
            case HandedOver():
                self._hand_over(entry, what)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.opener, *(each.by for each in self.entries)]))

    def spelling(self, name: str) -> str:
        """As this dive already has that person's name, so that their earlier work is still theirs."""
        known = self.names
        return name if name in known else next((each for each in known if same_person(each, name)), name)

    def is_integrator(self, name: str) -> bool:
        return same_person(name, self._state.integrator)

    def answers(self, name: str) -> bool:
        """Whether that person's calls are the Integrator's, or would make them the Integrator."""
        return self.vacant or self.is_integrator(name)

    @property
    def comments(self) -> dict[str, list[Comment]]:
        """By row. A reply comes after what its writer had read."""
        if not (self._said and self._state.draft):
            return {}
        rows = self._state.map.rows
        if not self._placed or self._placed[0] is not rows:
            self._placed = rows, self._place(rows)
        return self._placed[1]

    @property
    def objections(self) -> list[Comment]:
        """Those that stand."""
        return [each for said in self.comments.values() for each in said if each.standing == "objection"]

    def objections_by(self, name: str, row_id: str) -> list[Comment]:
        open_ones = (each for each in self.comments.get(row_id, ()) if each.standing in ("objection", "lapsed"))
        return [each for each in open_ones if same_person(each.by, name)]

    @property
    def cosignatures(self) -> list[Cosignature]:
        """One for each person."""
        found = []
        for signed in self._cosigned.values():
            current = None if self._state.map.holding_gate else signed.get(self._state.signed_as())
            entry = current or next(reversed(signed.values()))
            found.append(Cosignature(entry.by, entry.at, stale=not current))
        return found

    def _hand_over(self, entry: journal.Entry, what: HandedOver) -> None:
        """While two are in conflict, the role stays where it was."""
        verb = f"took it from {what.previous}" if same_person(entry.by, what.to) else f"handed it to {what.to}"
        words = verb + f": {what.why}" * bool(what.why)
        self._rivals.contest(ROLE, entry, person(what.to), words)
        first = self._rivals.standing(ROLE)[0].entry.what
        assert isinstance(first, HandedOver)
        self._state.integrator = first.previous if ROLE in self._state.stage_conflicts else first.to
        self.vacant = False
        self.hand_overs.append(entry)
        self._state.map_log.append((entry, f"the {ROLE}: {words}"))

    def _place(self, rows: Rows) -> dict[str, list[Comment]]:
        holders = {position.statement: row.id for row in rows.values() for position in row.positions}
        placed: dict[str, list[Comment]] = {}
        for entry, said in self._said:
            if not (home := self._state.map.home(said.row)):
                continue
            standing: Standing = "comment"
            if against := said.objects_to:
                ruling, side = rows[home.id].ruling, against.side
                holds = ruling and ruling.side == (side and opposite(side) if home.flipped else side)
                standing = "withdrawn" if entry.id in self._withdrawn else "objection" if holds else "lapsed"
            for key in dict.fromkeys([home.id, *(holders[each] for each in said.statements if each in holders)]):
                placed.setdefault(key, []).append(Comment(entry.id, entry.by, entry.at, said, key, standing))
        return placed
