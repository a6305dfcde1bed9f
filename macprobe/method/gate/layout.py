"""From points, and the clerk's links between them, to rows. Whatever the clerk said gives a whole map."""

from collections.abc import Iterator, Sequence
from itertools import product

from macprobe.method.gate.grouping import Grouping, is_proposition, read_whole
from macprobe.method.gate.points import Point, Points, calls_for_work, fits_with, may_join, stance_on
from macprobe.records.map.appendix import Remark
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.row import Link, Position, Row, opposite
from macprobe.records.packet import UNSURE
from macprobe.records.sealed import Statement


class Layout:
    def __init__(self, points: Points, said: Grouping) -> None:
        self._points, self._said, self._groups = points, said, said.by_member()

    def arrange(self, look_alikes: Sequence[Sequence[Statement]], *, again: bool) -> None:
        """With `again`, two rows that are on the map already may be found to conflict."""
        for group in self._said.groups:
            self._points.gather(group)
        opposed = [pair for pair in self._opposed() if again or pair[0].newcomers or pair[1].newcomers]
        for pair in opposed:
            self._set_against(*sorted(pair, key=_claim_to_the_row))
        for one, other in opposed:
            if one.row == other.row and _side(one) == _side(other):  # The clerk has contradicted itself.
                one.doubt()
                other.doubt()
            self._object_from_afar(one, other)
            self._object_from_afar(other, one)
        for alike in look_alikes:
            self._points.gather_look_alikes(alike, {each.id for each in alike if each.id not in self._groups})

    def arrivals(self, ids: Iterator[str]) -> list[Arrival]:
        points = [point for point in dict.fromkeys(self._points.of.values()) if not point.host]
        return [
            self._arrival(point, ids)
            for point in points
            if point.newcomers or point.rivals or point.objections or (point.on_crux and point.group)
        ]

    def _opposed(self) -> list[tuple[Point, Point]]:
        pairs: dict[frozenset[Point], tuple[Point, Point]] = {}
        for ones, others in self._said.oppositions:
            for pair in product(self._contenders(ones), self._contenders(others)):
                pairs.setdefault(frozenset(pair), pair)
        return list(pairs.values())

    def _contenders(self, keys: Sequence[str]) -> list[Point]:
        """A question opposes nothing, and a crux speaks for the reasons that are grouped with it."""
        points = [point for point in self._points.named(keys) if point.anchor.kind != "unknown"]
        cruxes = {point.row for point in points if point.on_crux and is_proposition(point.anchor)}
        return [point for point in points if point.row not in cruxes or is_proposition(point.anchor)]

    def _set_against(self, guest: Point, host: Point) -> None:
        """Opposites must meet on one row, or each side could pass for an Agree on its own."""
        if self._has_room(host, guest):
            guest.host = host
            host.rivals.append(guest)
        elif host.on_crux and is_proposition(host.anchor):
            guest.crux = host.home

    def _has_room(self, host: Point, guest: Point) -> bool:
        """Two points that oppose a third need not be the same, so only a crux takes several on one side."""
        if guest is host or guest.home or guest.host or guest.rivals or host.host or _one_voice(guest, host):
            return False
        opposing = self._points.on_side(host, opposite(host.side))
        if host.home and host.on_crux:
            return all(may_join(each, host.home) for each in guest.newcomers) and fits_with(guest.newcomers, opposing)
        return not opposing

    def _object_from_afar(self, objector: Point, target: Point) -> None:
        """A claim sits on one row, and may oppose several."""
        host = target.host or target
        in_dispute = host.rivals and not is_proposition(host.anchor)
        if objector.row == target.row or in_dispute or _one_voice(objector, target):
            return
        home, seats = host.home, {voice.seat for voice in target.voices}
        voices = objector.newcomers if home and home.contested else objector.voices
        voices = [each for each in voices if not (home and host.on_crux and stance_on(home, each.seat))]
        if voice := min(voices, key=lambda each: each.seat in seats, default=None):
            said = {"seat": voice.seat, "words": voice.text, "citations": voice.citations}
            side = "for" if target.host else "against"
            remark = Remark.model_validate({"stage": "draft", "move": "objects", "side": side, **said})
            if not any(remark in point.objections for point in self._points.on_row(host)):
                host.objections.append(remark)

    def _arrival(self, point: Point, ids: Iterator[str]) -> Arrival:
        placed = [*point.newcomers, *(each for rival in point.rivals for each in rival.newcomers)]
        unworded = point.home and is_proposition(point.anchor)
        first = point.anchor if unworded or not placed else placed[0]
        lines = [self._groups[each.id].excluded_by if each.id in self._groups else None for each in placed]
        row = Row(
            id=point.row if unworded else next(ids),
            kind="question" if first.kind == "unknown" else "claim",
            text=first.row_text,
            title=(first.title or point.title) if len(point.newcomers) == 1 else (point.title or first.title),
            positions=(*_positions(point), *(each for rival in point.rivals for each in _positions(rival))),
            excluded_by=lines[0] if lines and all(lines) else None,
            remarks=tuple(point.objections),
            part_of=None if point.home else self._cause(point),
            skill=point.group and point.group.skill,
        )
        return Arrival(row=row, beside=point.anchor.id if point.home and not unworded else None)

    def _cause(self, point: Point) -> str | None:
        """The statement at the root of its chain of causes, since folds are one deep. A circle has no root."""
        chain = [point]
        while (cause := self._next_cause(chain[-1])) and not cause.on_crux:
            if cause in chain:
                return None
            chain.append(cause)
        if len(chain) > 1:
            return chain[-1].anchor.id if chain[-1].row != point.row else None
        return _stance_that_it_qualifies(point, (cause.host or cause).home if cause else point.crux)

    def _next_cause(self, point: Point) -> Point | None:
        if point.home or point.host or not point.group or point.anchor.kind == "unknown":
            return None
        cause = self._points.of.get(point.group.part_of or "")
        return cause if cause and cause is not point and cause.anchor.kind != "unknown" else None


def _stance_that_it_qualifies(point: Point, crux: Row | None) -> str | None:
    """A seat that takes a side on a crux and also narrows it has read it in two ways. That is one row's business."""
    if not crux or any(map(calls_for_work, point.newcomers)):
        return None
    return next(filter(None, (stance_on(crux, each.seat) for each in point.newcomers)), None)


def _claim_to_the_row(point: Point) -> tuple[bool, bool, int]:
    """Which of two opposites words their row. A problem does, so that the row is true when there is work to do."""
    return bool(point.home), point.anchor.reports == "problem", len(point.newcomers)


def _side(point: Point) -> str:
    return opposite(point.host.side) if point.host else point.side


def _one_voice(one: Point, other: Point) -> bool:
    """A seat that weighs both sides is in no dispute."""
    return len({each.seat for point in (one, other) for each in (point.anchor, *point.newcomers)}) == 1


def _positions(point: Point) -> Iterator[Position]:
    """With sides as if the row's first point were "for"."""
    for statement in point.newcomers:
        side = UNSURE if statement.kind == "unknown" else "against" if point.host else "for"
        yield Position.of(statement, side, _link(statement, point))


def _link(statement: Statement, point: Point) -> Link:
    if statement is not point.anchor:
        return "unconfirmed" if statement.id in point.unconfirmed else "clerk"
    if not point.host:
        return "own"
    # Against a crux it could add to an Agree. Against a claim it can only make a Disagree.
    doubtful = statement.id in point.unconfirmed or not read_whole(statement)
    return "unconfirmed" if doubtful and is_proposition(point.host.anchor) else "clerk"
