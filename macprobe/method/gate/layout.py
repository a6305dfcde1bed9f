"""From what looks alike and what the clerk judged, to rows. Any judgements at all give a whole map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from macprobe.records.map.appendix import Remark
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.row import Link, Position, Row, Rows, opposite
from macprobe.records.packet import UNSURE
from macprobe.records.sealed import Statement

Relation = Literal["same", "opposes", "unrelated"]
Pair = tuple[Statement, Statement]


@dataclass
class Judgements:
    relations: dict[frozenset[str], Relation] = field(default_factory=dict)
    exclusions: dict[str, str] = field(default_factory=dict)
    """The anti-brief line under which a statement falls."""

    def on(self, one: Statement, other: Statement) -> Relation | None:
        return self.relations.get(frozenset((one.id, other.id)))


@dataclass(eq=False)
class _Group:
    """Statements bound for one row, with their sides as if the anchor were "for"."""

    anchor: Statement
    home: Row | None
    """The row that holds the anchor already."""
    members: dict[str, tuple[Statement, str, Link]] = field(default_factory=dict)

    objections: dict[str, Remark] = field(default_factory=dict)
    """From claims that oppose it and sit on another row."""

    def side(self, statement: Statement) -> str:
        return self.members[statement.id][1] if statement.id in self.members else "for"

    def admits(self, statement: Statement, side: str) -> bool:
        allies = [other for other, its_side, _ in self.members.values() if its_side == side]
        allies += [self.anchor] if side == "for" else []
        return all({statement.leans, ally.leans} != {"for", "against"} for ally in allies)

    @property
    def row(self) -> str:
        return self.home.id if self.home else self.anchor.id

    @property
    def contested(self) -> bool:
        return any(side == "against" for _, side, _ in self.members.values())


class Layout:
    """`standing` holds what is on the map already, each with its row. It stays where it is."""

    def __init__(self, newcomers: Sequence[Statement], standing: Sequence[tuple[Statement, Row]], said: Judgements):
        self._said = said
        self._newcomers = newcomers
        self._groups = {statement.id: _Group(statement, None) for statement in newcomers}
        self._groups |= {statement.id: _Group(statement, row) for statement, row in standing}

    def arrange(self, candidates: Sequence[Pair], look_alikes: Sequence[Sequence[Statement]]) -> None:
        self._join_same([pair for pair in candidates if self._said.on(*pair) == "same"])
        for pair in candidates:
            if self._said.on(*pair) == "opposes" and pair[0].kind != "unknown":
                self._set_against(*pair)
        for group in look_alikes:
            self._join_unjudged(group)
        for one, other in candidates:
            if self._said.on(one, other) == "opposes" and one.kind != "unknown":
                self._object_from_afar(one, other)
                self._object_from_afar(other, one)

    def arrivals(self, ids: Iterator[str]) -> list[Arrival]:
        groups = dict.fromkeys(self._groups[statement.id] for statement in self._newcomers)
        groups |= dict.fromkeys(group for group in self._groups.values() if group.objections)
        return [self._arrival(group, next(ids)) for group in groups]

    def _object_from_afar(self, objector: Statement, target: Statement) -> None:
        """A claim sits on one row, and may oppose several."""
        own, group = self._groups[objector.id], self._groups[target.id]
        if is_proposition(objector) or own.row == group.row or group.contested or (group.home and group.home.contested):
            return
        if not any(objector.id in each.objections for each in self._groups.values() if each.row == group.row):
            side, said = opposite(group.side(target)), {"words": objector.text, "citations": objector.citations}
            group.objections[objector.id] = Remark.model_validate(
                {"stage": "draft", "seat": objector.seat, "move": "objects", "side": side, **said}
            )

    def _join_same(self, pairs: Sequence[Pair]) -> None:
        """Each member is confirmed against the anchor itself, since "same" drifts along a chain."""
        partners: dict[str, list[Statement]] = {}
        for one, other in pairs:
            partners.setdefault(one.id, []).append(other)
            partners.setdefault(other.id, []).append(one)
        for anchor in sorted(partners, key=lambda each: (not self._groups[each].home, -len(partners[each]))):
            group = self._groups[anchor]
            for partner in partners[anchor] if group.anchor.id == anchor else ():
                if self._is_alone(partner) and group.admits(partner, "for"):
                    self._move(partner, group, "for", "clerk")

    def _set_against(self, one: Statement, other: Statement) -> None:
        """Opposites must meet on one row, or each side could pass for an Agree on its own."""
        guest, host = sorted((one, other), key=self._weight)
        leaving, group = self._groups[guest.id], self._groups[host.id]
        side = opposite(group.side(host))
        if leaving is group:
            if group.side(guest) != side:  # the clerk has contradicted itself
                doubted = host if guest.id == group.anchor.id else guest
                self._move(doubted, group, group.side(doubted), "unconfirmed")
        elif leaving.home:
            if guest.id in leaving.members and not leaving.contested:
                self._move(guest, group, side, "clerk")
        elif not (leaving.contested and group.contested):
            flipped = leaving.side(guest) != side
            for statement, its_side, link in list(leaving.members.values()):
                self._move(statement, group, opposite(its_side) if flipped else its_side, link)
            self._move(leaving.anchor, group, "against" if flipped else "for", "clerk")

    def _weight(self, statement: Statement) -> tuple[bool, bool, int]:
        group = self._groups[statement.id]
        return group.home is not None, group.home is not None and statement.id == group.anchor.id, len(group.members)

    def _join_unjudged(self, look_alikes: Sequence[Statement]) -> None:
        # A crux's row holds only what an id or the clerk put there.
        movable = [each for each in look_alikes if not (home := self._groups[each.id].home) or home.kind != "crux"]
        for statement in movable:
            hub = min(movable, key=lambda each: (not self._groups[each.id].home, self._is_alone(each)))
            group = self._groups[hub.id]
            unjudged = statement.id != hub.id and self._said.on(statement, hub) is None
            if unjudged and self._is_alone(statement) and group.admits(statement, group.side(hub)):
                self._move(statement, group, group.side(hub), "unconfirmed")

    def _is_alone(self, statement: Statement) -> bool:
        group = self._groups[statement.id]
        return not group.home and not group.members

    def _move(self, statement: Statement, group: _Group, side: str, link: Link) -> None:
        self._groups[statement.id].members.pop(statement.id, None)
        self._groups[statement.id] = group
        group.members[statement.id] = (statement, side, link)

    def _arrival(self, group: _Group, row_id: str) -> Arrival:
        placed = list(group.members.values())
        if not group.home:
            placed.insert(0, (group.anchor, "for", "own"))
        first = placed[0][0] if placed else group.anchor
        lines = [self._said.exclusions.get(statement.id) for statement, _, _ in placed]
        row = Row(
            id=group.home.id if group.home and is_proposition(group.anchor) else row_id,
            kind="question" if first.kind == "unknown" else "claim",
            text=group.anchor.text if is_proposition(group.anchor) else first.text,
            positions=tuple(Position.of(s, UNSURE if s.kind == "unknown" else side, link) for s, side, link in placed),
            excluded_by=lines[0] if lines and all(lines) else None,
            remarks=tuple(group.objections.values()),
        )
        return Arrival(row=row, beside=group.anchor.id if group.home and not is_proposition(group.anchor) else None)


def standing_on(rows: Rows, statements: Mapping[str, Statement]) -> list[tuple[Statement, Row]]:
    """What a newcomer can be compared with: each claim on the map, and each row that no claim has worded."""
    standing = []
    for row in rows.values():
        said = [statements[position.statement] for position in row.positions]
        standing += [(statement, row) for statement in said if statement.kind in ("claim", "unknown")]
        if row.kind != "decision" and all(position.link != "own" for position in row.positions):
            standing.append((proposition(row.id, row.text), row))
    return standing


def proposition(key: str, text: str) -> Statement:
    """Words of the brief or the Integrator, in a statement's shape."""
    return Statement(id=key, seat="", kind="claim", text=text)


def is_proposition(statement: Statement) -> bool:
    return not statement.seat
