"""A point is what one side of one row says. Here statements are gathered into points."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from macprobe.method.gate.grouping import Group, is_proposition, proposition, read_whole
from macprobe.records.map.appendix import Remark
from macprobe.records.map.row import Row, Rows
from macprobe.records.sealed import Statement


@dataclass(eq=False)
class Point:
    anchor: Statement
    home: Row | None = None
    """The row that holds the anchor already. What is on the map stays where it is."""
    side: str = "for"
    """The anchor's, on that row."""
    newcomers: list[Statement] = field(default_factory=list)
    unconfirmed: set[str] = field(default_factory=set)
    group: Group | None = None
    title: str = ""
    rivals: list["Point"] = field(default_factory=list)
    """The points that go on the other side of its row."""
    host: "Point | None" = None
    """The point whose rival it is."""
    objections: list[Remark] = field(default_factory=list)
    crux: Row | None = None
    """A crux that it repeats or denies, and whose row it could not join."""

    @property
    def row(self) -> str:
        return self.host.row if self.host else self.home.id if self.home else self.anchor.id

    @property
    def on_crux(self) -> bool:
        return self.host.on_crux if self.host else bool(self.home and self.home.kind == "crux")

    @property
    def voices(self) -> list[Statement]:
        return [*self.newcomers, *([self.anchor] if self.home and not is_proposition(self.anchor) else [])]

    def doubt(self) -> None:
        self.unconfirmed |= {statement.id for statement in self.newcomers}
        self.title = ""


class Points:
    def __init__(self, newcomers: Sequence[Statement], rows: Rows, statements: Mapping[str, Statement]) -> None:
        self.newcomers = {statement.id: statement for statement in newcomers}
        self.of = {statement.id: Point(statement, newcomers=[statement]) for statement in newcomers}
        self._on_row: dict[str, list[Point]] = {}
        for statement, row, side in standing_on(rows, statements):
            self.of[statement.id] = Point(statement, row, side)
            self._on_row.setdefault(row.id, []).append(self.of[statement.id])

    def named(self, keys: Iterable[str]) -> list[Point]:
        return list(dict.fromkeys(self.of[key] for key in keys if key in self.of))

    def on_row(self, point: Point) -> list[Point]:
        return self._on_row[point.home.id] if point.home else [point]

    def on_side(self, point: Point, side: str) -> list[Statement]:
        """What is on one side of a point's row, or is bound for it."""
        points = self.on_row(point)
        rivals = [rival for each in points if each.side != side for rival in each.rivals]
        return [voice for each in (*(each for each in points if each.side == side), *rivals) for voice in each.voices]

    def gather(self, group: Group) -> None:
        """A group is divided where its authors' own words keep its members apart."""
        members = [self.newcomers[key] for key in group.members if key in self.newcomers]
        standing = self.named(key for key in group.members if key not in self.newcomers)
        # Sharing one seat's reason on a crux is not taking its side.
        open_to = [point for point in standing if is_proposition(point.anchor) or not point.on_crux]
        for statement in sorted(members, key=lambda each: not read_whole(each)):
            if point := next((each for each in open_to if self._admits(each, statement)), None):
                self._move(statement, point, confirmed=read_whole(statement) and read_whole(point.anchor))
            else:
                open_to.append(self.of[statement.id])
        made = [point for point in open_to if not point.home]
        for point in open_to:
            point.group = point.group or group
        for point in made:
            point.crux = next((each.home for each in open_to if each.on_crux), None)
        if len(made) == 1 and len(made[0].newcomers) == len(members) and read_whole(made[0].anchor):
            made[0].title = group.title

    def gather_look_alikes(self, alike: Sequence[Statement], unjudged: Collection[str]) -> None:
        """A crux's row holds only what an id or the clerk put there."""
        movable = [each for each in alike if each.id in self.of and not self.of[each.id].on_crux]
        for statement in (each for each in movable if each.id in unjudged):
            hub = self.of[min(movable, key=lambda each: (not self.of[each.id].home, self._alone(each))).id]
            if self._alone(statement) and hub is not self.of[statement.id] and self._admits(hub, statement):
                self._move(self.newcomers[statement.id], hub, confirmed=False)

    def _alone(self, statement: Statement) -> bool:
        point = self.of[statement.id]
        return not (point.home or point.host or point.rivals or point.objections) and len(point.newcomers) == 1

    def _admits(self, point: Point, statement: Statement) -> bool:
        if statement.kind != point.anchor.kind or (point.home and not may_join(statement, point.home)):
            return False
        return fits_with([statement], self.on_side(point, point.side))

    def _move(self, statement: Statement, point: Point, *, confirmed: bool) -> None:
        self.of[statement.id] = point
        point.newcomers.append(statement)
        point.unconfirmed |= set() if confirmed else {statement.id}


def fits_with(statements: Sequence[Statement], allies: Sequence[Statement]) -> bool:
    def clash(one: Statement, other: Statement) -> bool:
        return {one.leans, other.leans} == {"for", "against"} or {one.reports, other.reports} == {"problem", "benefit"}

    return not any(clash(statement, ally) for statement in statements for ally in allies)


def may_join(statement: Statement, row: Row) -> bool:
    """A seat's own word on a crux is final, and what calls for work needs a row of its own in the plan."""
    return row.kind != "crux" or not (calls_for_work(statement) or stance_on(row, statement.seat))


def calls_for_work(statement: Statement) -> bool:
    return statement.reports in ("problem", "condition")


def stance_on(crux: Row, seat: str) -> str | None:
    """The statement in which a seat took its own side."""
    return next((each.statement for each in crux.positions if each.seat == seat and each.link == "id"), None)


def standing_on(rows: Rows, statements: Mapping[str, Statement]) -> list[tuple[Statement, Row, str]]:
    """What a newcomer can be compared with, and its side: each claim, and each row that no claim has worded."""
    standing = []
    for row in (each for each in rows.values() if each.kind != "decision"):
        for position in row.positions:
            if (said := statements[position.statement]).kind not in ("crux", "choice"):
                standing.append((said.model_copy(update={"reports": position.reports}), row, position.side))
        if all(position.link != "own" for position in row.positions):
            standing.append((proposition(row.id, row.text), row, "for"))
    return standing
