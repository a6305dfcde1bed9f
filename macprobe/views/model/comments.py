"""What colleagues said on a row."""

from datetime import date
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.map.row import Row
from macprobe.records.map.wording import standing
from macprobe.records.plan import Point, Voice
from macprobe.records.team.team import Comment, Standing

_DID: dict[Standing, str] = {
    "comment": "commented",
    "objection": "objects to the ruling",
    "withdrawn": "objected to the ruling, and withdrew",
    "lapsed": "objected to an earlier ruling",
}


class CommentView(NamedTuple):
    by: str
    on: date
    did: str
    text: str
    standing: Standing

    @classmethod
    def of(cls, comment: Comment) -> "CommentView":
        where = f", on {comment.said.row}" * (comment.said.row != comment.row)
        return cls(comment.by, comment.at.date(), _DID[comment.standing] + where, comment.said.text, comment.standing)


def with_objections(state: DiveState, dissent: tuple[Point, ...]) -> tuple[Point, ...]:
    """They are read afresh, and not from the stored plan, which an objection does not make stale."""
    points = {point.row: point for point in dissent}
    for each in state.team.objections:
        point = points.get(each.row) or _point(state, state.map.rows[each.row])
        voice = Voice(seat=each.by, side=_DID["objection"], words=each.said.text)
        points[each.row] = point.model_copy(update={"voices": (*point.voices, voice)})
    return tuple(points.values())


def _point(state: DiveState, row: Row) -> Point:
    return Point(row=row.id, text=row.reading, standing=standing(state, row), blocking=row.blocking)
