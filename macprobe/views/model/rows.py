"""What a row shows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from macprobe.records.checks import RowCheck, best_check, checks_on
from macprobe.records.dive import DiveState
from macprobe.records.map import wording
from macprobe.records.map.appendix import Remark
from macprobe.records.map.calls import Bucket
from macprobe.records.map.debate import debate_closed_on
from macprobe.records.map.row import DECISION, FALSE, Position, Row
from macprobe.records.packet import UNSURE, Basis
from macprobe.records.problems import fixes_of, problem_title
from macprobe.records.recheck import RowNow
from macprobe.records.reproduction import CheckOutcome
from macprobe.records.sealed import CheckedCitation, Reported
from macprobe.views.model.comments import CommentView
from macprobe.views.model.questions import QuestionView, questions_on
from macprobe.views.model.seats import SeatView
from macprobe.views.model.sections import Section, section_of

SIGNS = {"for": "T", "against": "F", "unsure": "?", "mixed": "±"}
_MEANINGS = {
    "T": "true",
    "F": "false",
    "?": "unsure",
    "±": "both sides",
    "t": "true on a second look",
    "f": "false on a second look",
    "*": "own words",
    "≈": "look-alike",
    "·": "silent",
    "×": "no packet",
}


class Side(NamedTuple):
    id: str
    name: str
    sign: str

    @classmethod
    def of(cls, state: DiveState, side: str) -> "Side":
        if side in SIGNS:
            return cls(side, wording.side_text(state, side), SIGNS[side])
        return cls(side, wording.side_name(state, side), side[1:] if side[1:].isdigit() else "*")


class Mark(NamedTuple):
    """A seat's cell in the stance matrix."""

    sign: str
    meaning: str
    side: str = ""
    kind: Literal["blind", "later", "look-alike", "silent"] = "silent"


_SILENT, _ABSENT = Mark("·", "silent"), Mark("×", "no packet")


class PositionView(NamedTuple):
    seat: SeatView
    side: Side
    own_side: bool
    """It is a choice in the seat's own words, which name the side."""
    overruled: bool
    """It is against the side that stands."""
    qualifiers: tuple[str, ...]
    words: str
    citations: tuple[CheckedCitation, ...]


@dataclass(frozen=True)
class RowView:
    """The fields are a line in a list. The rest is worked out when it is first read."""

    id: str
    bucket: Bucket
    text: str
    """It begins with "False: " if the statement was rejected."""
    status: str
    blocking: bool
    record: Row = field(repr=False)
    """For what is shown as it was stored: the ruling, the verdict and the history."""
    _state: DiveState = field(repr=False, compare=False)

    @classmethod
    def of(cls, state: DiveState, row: Row) -> "RowView":
        return cls(row.id, row.bucket, row.reading, row.status, row.blocking, row, state)

    @property
    def title(self) -> str:
        """What a list shows. Like the text, it says so if it was rejected."""
        return FALSE * self.record.is_false + self.record.label

    @property
    def worded_by_a_seat(self) -> bool:
        """Its text stands among its positions, so whatever shows those need not repeat it."""
        return any(position.words == self.record.text for position in self.positions)

    @property
    def section(self) -> Section:
        """An effect is listed with its cause."""
        return section_of((self.cause or self).record)

    @property
    def kind(self) -> Reported | None:
        return self.record.reports

    @property
    def finding(self) -> str:
        """The title of the problem or benefit itself, which may lie in the row's being false."""
        row = self.record
        title = problem_title(self._state, row) if self.kind == "problem" else row.label
        return FALSE * (self._reports_if_false and title == row.label) + title

    @property
    def _reports_if_false(self) -> bool:
        row = self.record
        sides = (
            {row.sorting.side} if row.sorting else {each.side for each in row.positions if each.reports == self.kind}
        )
        return self.kind in ("problem", "benefit") and sides == {"against"}

    @property
    def severity(self) -> str:
        return self.record.severity

    @property
    def options(self) -> tuple[Side, ...]:
        """Those that it is true of. With none, it is true whatever is chosen."""
        return tuple(Side.of(self._state, option) for option in self.record.options)

    @property
    def avoided(self) -> bool:
        return self.record.context.avoided

    @cached_property
    def basis(self) -> Basis | None:
        return wording.basis_of(self._state, self.record)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        row = self.record
        kind = self.kind or {"claim": "kind unknown"}.get(row.kind, row.kind)
        weighed = self.severity == "blocker" or (row.kind == "claim" and self.kind in ("problem", None))
        ran = [self.check.label] if self.check and self.check.head.status != "not_run" else []
        basis = None if ran and self.basis == "ran" else self.basis  # code's word replaces the seat's
        what, *rest = wording.tags(kind, row.options, self.severity * weighed, basis)
        return (what + " if false" * self._reports_if_false, *rest, *ran)

    @cached_property
    def fixes(self) -> tuple[str, ...]:
        return tuple(fixes_of(self._state, self.record))

    @cached_property
    def checks(self) -> tuple[RowCheck, ...]:
        return tuple(checks_on(self._state, self.record))

    @cached_property
    def check(self) -> CheckOutcome | None:
        """The one that speaks for the row."""
        return best_check(self._state, self.record)

    @property
    def rechecked(self) -> RowNow | None:
        return self._state.rechecked.get(self.id)

    @cached_property
    def cause(self) -> "RowView | None":
        cause = self.record.context.cause
        return RowView.of(self._state, self._state.map.row(cause)) if cause else None

    @cached_property
    def effects(self) -> tuple["RowView", ...]:
        return tuple(RowView.of(self._state, self._state.map.row(key)) for key in self.record.context.effects)

    @cached_property
    def reason(self) -> str:
        return wording.reason(self._state, self.record)

    @cached_property
    def standing(self) -> str:
        return wording.standing(self._state, self.record)

    @property
    def standing_beside_conflicts(self) -> str:
        """For a view that sets the conflicts out by themselves."""
        return wording.standing(self._state, self.record, conflicts=False)

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        state, row = self._state, self.record
        marks = dict.fromkeys(state.packets, _SILENT)
        for remark in row.remarks:
            if remark.stage == "ballot" and remark.takes_a_side:
                sign, name = SIGNS.get(remark.side, "*").lower(), wording.side_name(state, remark.side)
                marks[remark.seat] = Mark(sign, f"{name}, on a second look", remark.side, "later")
        for seat, stance in row.stances().items():
            side = Side.of(state, stance)
            marks[seat] = Mark(side.sign, side.name, side.id, "blind")
        for position in row.positions:
            if position.link == "unconfirmed" and row.id != DECISION:
                marks[position.seat] = Mark("≈", "a look-alike, not confirmed", UNSURE, "look-alike")
        return tuple(marks.get(seat, _ABSENT) for seat in state.panel)

    @cached_property
    def positions(self) -> tuple[PositionView, ...]:
        return tuple(map(self._position, wording.spoken(self._state, self.record)))

    @cached_property
    def claims(self) -> tuple[str, ...]:
        said = (self._state.statements[position.statement] for position in self.record.positions)
        return tuple(statement.id for statement in said if statement.kind == "claim")

    @cached_property
    def remarks(self) -> tuple[tuple[Remark, Side], ...]:
        return tuple((remark, Side.of(self._state, remark.side)) for remark in self.record.remarks)

    @cached_property
    def questions(self) -> tuple[QuestionView, ...]:
        return questions_on(self._state, self.record)

    @cached_property
    def comments(self) -> tuple[CommentView, ...]:
        return tuple(map(CommentView.of, self._state.team.comments.get(self.id, ())))

    @property
    def objections(self) -> tuple[CommentView, ...]:
        return tuple(each for each in self.comments if each.standing == "objection")

    @cached_property
    def ruled_side(self) -> Side | None:
        ruling = self.record.ruling
        return Side.of(self._state, ruling.side) if ruling and ruling.side else None

    @cached_property
    def movement(self) -> str:
        """What the appendices did to it, if it has any."""
        row = self.record
        if not (row.remarks or row.verdict):
            return ""
        blind, now = row.changed(remarks=()).computed_bucket.title(), row.computed_bucket.title()
        parts = [f"stays {now} by the stances" if blind == now else f"moved from {blind} to {now}"]
        parts += [f"seat {r.seat} ({r.label})" for r in row.remarks if r.move not in ("abstains", "holds", "misses")]
        if side := debate_closed_on(row):
            parts.append(f"the debate closed on {wording.side_name(self._state, side)}")
        if row.verdict:
            parts.append(f"{row.verdict.outcome} by {row.verdict.staffing.seat} in Tier 2")
        return "; ".join(parts) + "."

    def _position(self, position: Position) -> PositionView:
        state, held = self._state, self.record.held
        return PositionView(
            SeatView.of(state, position.seat),
            Side.of(state, position.side),
            own_side=position.side == position.statement,
            overruled=held is not None and position.side not in (held, UNSURE),
            qualifiers=tuple(wording.qualifiers(state, position)),
            words=wording.words_of(state, position),
            citations=tuple(wording.cited_for(state, position)),
        )


def signs_used(rows: Iterable[RowView]) -> list[tuple[str, str]]:
    """Each sign of a stance that these rows show, with its meaning."""
    used = {mark.sign for row in rows for mark in row.marks}
    options = "\xa0".join(sorted(filter(str.isdigit, used), key=int))
    return [(options, "option")] * bool(options) + [each for each in _MEANINGS.items() if each[0] in used]
