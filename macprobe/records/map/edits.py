"""What the Integrator can do to a map. No edit can take a statement off it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from macprobe.errors import BadInput
from macprobe.records.base import BY_KIND, Record, Text
from macprobe.records.map.appendix import Staffing
from macprobe.records.map.base_edit import BaseEdit
from macprobe.records.map.calls import Bucket, Ground, Overrule, Ruling, Sorting, as_typed
from macprobe.records.map.row import DECISION, Position, Row, Rows, opposite
from macprobe.records.packet import UNSURE, ClaimKind


class Move(BaseEdit):
    kind: Literal["move"] = "move"
    bucket: Bucket

    def _change(self, row: Row, by: str) -> Row:
        return row.changed(overrule=Overrule(bucket=self.bucket, by=by, why=self._reason("Moving a row")))

    def describe(self) -> str:
        return f"move {self._names} to {self.bucket.title()}"


class Rule(BaseEdit):
    kind: Literal["rule"] = "rule"
    side: Text | None = None
    ground: Ground | None = None
    first_by: Text = ""
    """Who made it, where it is carried over from an earlier review."""

    def _change(self, row: Row, by: str) -> Row:
        earlier = f"Earlier ruling by {row.ruling.by}: {row.ruling.account}" if row.ruling else ""
        ruling = Ruling(by=self.first_by or by, why=self._reason("A ruling"), side=self.side, ground=self.ground)
        return row.changed(earlier, ruling=ruling)

    def describe(self) -> str:
        return f"rule on {self._names}"


class Staff(BaseEdit):
    kind: Literal["staff"] = "staff"
    staffings: tuple[Staffing | None, ...]

    @model_validator(mode="after")
    def _one_for_each_row(self) -> Self:
        if len(self.staffings) != len(self.rows):
            raise ValueError("there must be one staffing for each row")
        return self

    def _change(self, row: Row, by: str) -> Row:
        staffing = self.staffings[self.rows.index(row.id)]
        if staffing is None:
            return row.changed(staffing=None)
        return row.reopened(f"{by} sent it to a specialist").changed(staffing=staffing, overrule=_unparked(row))

    def describe(self) -> str:
        return f"{'staff' if any(self.staffings) else 'unstaff'} {self._names}"


def _unparked(row: Row) -> Overrule | None:
    if row.computed_bucket == "out" and row.bucket == "out":
        raise BadInput(f"Row {row.id} is Out. Move it back before staffing it.")
    return None if row.bucket == "out" else row.overrule


class Reword(BaseEdit):
    kind: Literal["reword"] = "reword"
    text: Text

    def _change(self, row: Row, by: str) -> Row:
        text, first = _worded(self.text), row.first_text or row.text
        return row.changed(
            f'Reworded by {by} from "{row.text}"', text=text, title="", first_text="" if first == text else first
        )

    def describe(self) -> str:
        return f"reword {self._names}"


class Add(BaseEdit):
    kind: Literal["add"] = "add"
    text: Text
    reports: ClaimKind | None = None

    def apply(self, rows: Rows, by: str) -> Rows:
        sorting = Sorting(by=by, reports=self.reports) if self.reports else None
        row = Row(id=self.rows[0], kind="claim", text=_worded(self.text), sorting=sorting, history=(f"Added by {by}",))
        return rows | {row.id: row}

    def describe(self) -> str:
        return f"add {self._names}"


def _worded(text: str) -> str:
    if not text.strip():
        raise BadInput("A row needs words.")
    return text.strip()


class Sort(BaseEdit):
    """Say what rows report if `side` stands, and of which options."""

    kind: Literal["sort"] = "sort"
    reports: ClaimKind
    options: tuple[Text, ...] = ()
    side: Literal["for", "against"] = "for"

    def _change(self, row: Row, by: str) -> Row:
        if not row.needs_side:
            raise BadInput(f"Row {row.id} is a question, so it is no {self.reports}.")
        return row.changed(sorting=Sorting(by=by, reports=self.reports, options=self.options, side=self.side))

    def describe(self) -> str:
        return f"sort {self._names} as {self.reports}" + (f" of {', '.join(self.options)}" if self.options else "")


class Fold(BaseEdit):
    """Put rows under the one that causes them. With no cause, they stand by themselves again."""

    kind: Literal["fold"] = "fold"
    cause: Text | None = None

    def _change(self, row: Row, by: str) -> Row:
        if row.kind in ("decision", "crux") or self.cause in (row.id, DECISION):
            raise BadInput("Only a finding or a question folds, and only under another finding.")
        return row.changed(part_of=self.cause)

    def describe(self) -> str:
        return f"fold {self._names} under {self.cause}" if self.cause else f"unfold {self._names}"


class Correct(BaseEdit):
    """Put right a stance that was misread. `who` is a seat, or one of its statements."""

    kind: Literal["correct"] = "correct"
    who: Text
    side: Text

    def _change(self, row: Row, by: str) -> Row:
        if not any(self.who in (position.seat, position.statement) for position in row.positions):
            raise BadInput(f'"{self.who}" said nothing on row {row.id}, and silence is no stance.')
        note = f"{by} corrected {self.who} to {as_typed([self.side])}: {self._reason('Correcting a stance')}"
        return row.changed(note, positions=tuple(map(self._corrected, row.positions)), overrule=None)

    def _corrected(self, position: Position) -> Position:
        if self.who not in (position.seat, position.statement):
            return position
        first_read = position.corrected_from or position.side
        return position.model_copy(
            update={
                "side": self.side,
                "link": "own" if position.link == "own" else "integrator",
                "corrected_from": None if first_read == self.side else first_read,
            }
        )

    def describe(self) -> str:
        return f"correct {self.who} on {self._names}"


class Confirm(BaseEdit):
    """The look-alikes make the same point. On the decision row, `same` may instead declare the choices distinct."""

    kind: Literal["confirm"] = "confirm"
    same: bool = True

    def _change(self, row: Row, by: str) -> Row:
        waiting = [position for position in row.positions if position.link == "unconfirmed"]
        if not waiting:
            raise BadInput(f"Row {row.id} has no look-alikes to confirm.")
        if row.id == DECISION and self.same and len(waiting) == 1:
            raise BadInput(f"Only {waiting[0].seat} chose in free words. To group that with an option, correct it.")
        update = {"link": "integrator"} | ({"side": waiting[0].side} if self.same and row.id == DECISION else {})
        positions = tuple(p.model_copy(update=update) if p in waiting else p for p in row.positions)
        return row.changed(f"{by} confirmed that they {'are alike' if self.same else 'differ'}", positions=positions)

    def describe(self) -> str:
        return f"confirm {self._names}"


class Merge(BaseEdit):
    """The first row takes in the others. With `opposed`, they say its opposite."""

    kind: Literal["merge"] = "merge"
    opposed: bool = False

    def apply(self, rows: Rows, by: str) -> Rows:
        target, *sources = self._targets(rows)
        if not sources:
            raise BadInput("Merging takes two rows or more.")
        if target.id == DECISION or any(source.kind in ("decision", "crux") for source in sources):
            raise BadInput("The decision row merges with nothing, and a crux can only take in claims.")
        for source in sources:
            target = self._absorb(target, source, by)
        gone = {source.id for source in sources}
        return {row.id: row for row in rows.values() if row.id not in gone} | {target.id: target}

    def _absorb(self, target: Row, source: Row, by: str) -> Row:
        arrivals = tuple(self._moved(position) for position in source.positions)
        note = "; ".join([f'{by} merged in {source.id}, "{source.text}"', *source.history, *source.calls(in_full=True)])
        for remark in source.remarks:
            target = target.hearing(remark, flipped=self.opposed)
        return target.receiving(arrivals, f"{source.id} was merged in").changed(
            note,
            excluded_by=target.excluded_by if source.excluded_by else None,
            staffing=target.staffing or source.staffing,
            sorting=target.sorting or self._sorting_of(source),
        )

    def _sorting_of(self, source: Row) -> Sorting | None:
        sorting = source.sorting
        return sorting.model_copy(update={"side": opposite(sorting.side)}) if sorting and self.opposed else sorting

    def _moved(self, position: Position) -> Position:
        link = "unconfirmed" if position.link == "unconfirmed" else "integrator"
        side = opposite(position.side) if self.opposed else position.side
        return position.model_copy(update={"link": link, "side": side})

    def describe(self) -> str:
        return f"merge {', '.join(self.rows[1:])} into {self.rows[0]}"


class Part(Record):
    """A new row, worded from the first of its statements."""

    row: Text
    text: Text
    title: Text = ""
    statements: tuple[Text, ...] = Field(min_length=1)


class Split(BaseEdit):
    kind: Literal["split"] = "split"
    parts: tuple[Part, ...] = Field(min_length=1)

    def apply(self, rows: Rows, by: str) -> Rows:
        (row,) = self._targets(rows)
        staying = {position.statement: position for position in row.positions}
        new_rows = [self._new_row(part, [self._take(staying, s) for s in part.statements], by) for part in self.parts]
        note = f"{by} split off {', '.join(part.row for part in self.parts)}"
        return rows | {new.id: new for new in (row.changed(note, positions=tuple(staying.values())), *new_rows)}

    def _take(self, staying: dict[str, Position], statement: str) -> Position:
        if statement not in staying:
            raise BadInput(f'"{statement}" is not on row {self.rows[0]}.')
        if staying[statement].link == "own":
            raise BadInput(f"Row {self.rows[0]} is worded from {statement}. Split off the others instead.")
        return staying.pop(statement)

    def _new_row(self, part: Part, leaving: list[Position], by: str) -> Row:
        first = leaving[0]
        positions = tuple(
            position.model_copy(
                update={
                    "side": opposite(position.side) if first.side == "against" else position.side,
                    "link": "own" if position is first else "integrator",
                    "corrected_from": None,
                }
            )
            for position in leaving
        )
        kind = "question" if first.side == UNSURE else "claim"
        note = f"Split from {self.rows[0]} by {by}"
        return Row(id=part.row, kind=kind, text=part.text, title=part.title, positions=positions, history=(note,))

    def describe(self) -> str:
        return f"split {self._names}"


class Settle(BaseEdit):
    """The Integrator keeps one side of a conflict on the row. The others become history."""

    kind: Literal["settle"] = "settle"
    kept: Text
    """The entry that is kept."""
    origin: Text
    """The row that it was made on."""
    dropped: tuple[Text, ...] = ()
    """The entries of merges, splits and confirmations that lose, without which the map is replayed."""
    account: Text

    def _change(self, row: Row, by: str) -> Row:
        return row

    def describe(self) -> str:
        return f"settle {self._names}"


Edit = Annotated[
    Move | Rule | Staff | Reword | Add | Sort | Fold | Correct | Confirm | Merge | Split | Settle,
    BY_KIND,
]
