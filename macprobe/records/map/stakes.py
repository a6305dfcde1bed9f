"""What an edit says of one row, and which two such things cannot both stand."""

from dataclasses import dataclass

from macprobe.records.conflicts import Side
from macprobe.records.map.calls import as_typed
from macprobe.records.map.change import EditMade
from macprobe.records.map.edits import Confirm, Correct, Edit, Fold, Merge, Move, Reword, Rule, Sort, Split, Staff
from macprobe.records.map.row import Row

RESHAPING = ("merge", "split", "confirm")
"""These cannot be overwritten. To settle against one, the map is replayed without it."""
_ABOUT = {
    "rule": "ruling",
    "move": "bucket",
    "reword": "wording",
    "sort": "kind",
    "correct": "stance",
    "staff": "specialist",
    "confirm": "look-alikes",
}


@dataclass(eq=False)
class Stake:
    made: EditMade
    edit: Edit
    """As it falls on `before`, which may have taken in the row that it was made on."""
    before: Row
    origin: str
    """The row that it was made on."""
    entry: str
    """That of the edit, or of the settlement that upheld it."""

    @property
    def kind(self) -> str:
        return self.edit.kind

    @property
    def about(self) -> str:
        return _ABOUT.get(self.kind, self.kind)

    @property
    def value(self) -> object:
        """Edits of one kind agree if this is equal. Their reasons may differ."""
        if isinstance(self.edit, Rule):
            return self.edit.side or self.edit.why
        if isinstance(self.edit, Staff):
            return [each and (each.skill, each.seat) for each in self.edit.staffings]
        return self.edit.model_dump(exclude={"rows", "why", "who"})

    @property
    def statements(self) -> set[str]:
        """Those whose stance it corrects."""
        who = self.edit.who if isinstance(self.edit, Correct) else None
        return {each.statement for each in self.before.positions if who in (each.seat, each.statement)}

    def replaces(self, other: "Stake") -> bool:
        if self.kind in ("merge", "split"):
            return self.edit == other.edit
        return self.kind == other.kind and self.statements >= other.statements

    def clashes_with(self, other: "Stake") -> bool:
        if self.kind != other.kind:
            kinds = {self.kind, other.kind}
            return "rule" in kinds and bool(kinds & {"reword", "merge", "split"})
        apart = self.kind in ("merge", "split") or (self.kind == "correct" and not self.statements & other.statements)
        return not apart and self.value != other.value

    @property
    def side(self) -> Side:
        made = self.made
        through = f" (on {self.origin})" * (self.origin != self.before.id and self.kind not in RESHAPING)
        words = _deed(self.edit) + through + f": {made.edit.why}" * bool(made.edit.why)
        return Side(entry=self.entry, by=made.by, at=made.at, words=words)

    def withheld(self, row: Row) -> Row:
        """The row while this is in dispute."""
        match self.edit:
            case Rule():
                return row.changed(ruling=None)
            case Move():
                return row.changed(overrule=None)
            case Sort():
                return row.changed(sorting=None)
            case Staff():
                return row.changed(staffing=None)
            case Fold():
                return row.changed(part_of=None)
            case Reword() if self.before.id == row.id:
                return row.changed(text=self.before.text, title=self.before.title, first_text=self.before.first_text)
            case Correct() if self.before.id == row.id:
                was = {each.statement: each for each in self.before.positions if each.statement in self.statements}
                return row.changed(positions=tuple(was.get(each.statement, each) for each in row.positions))
        return row


def _deed(edit: Edit) -> str:
    match edit:
        case Rule():
            return f"ruled {as_typed([edit.side])}" if edit.side else "ruled"
        case Reword():
            return f"reworded it to “{edit.text}”"
        case Sort():
            options = f" of {', '.join(edit.options)}" * bool(edit.options)
            return f"sorted it as a {edit.reports}{options}" + " if false" * (edit.side == "against")
        case Correct():
            return f"corrected {edit.who} to {as_typed([edit.side])}"
        case Staff(staffings=(staffing, *_)):
            return f"sent it to {staffing.skill}, seat {staffing.seat}" if staffing else "unstaffed it"
        case Move():
            return f"moved it to {edit.bucket.title()}"
    return _reshaping(edit)


def _reshaping(edit: Edit) -> str:
    match edit:
        case Fold():
            return f"folded {edit.rows[0]} under {edit.cause}" if edit.cause else "unfolded it"
        case Merge():
            return f"merged {', '.join(edit.rows[1:])} into {edit.rows[0]}" + " as its opposite" * edit.opposed
        case Split():
            return f"split off {', '.join(key for part in edit.parts for key in part.statements)}"
        case Confirm():
            return f"confirmed that the look-alikes {'are alike' if edit.same else 'differ'}"
    return f"tried to {edit.describe()}"
