"""The map as it stands, and the history from which it is worked out."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import count

from macprobe.errors import BadInput
from macprobe.records.ancestry import Ancestry
from macprobe.records.conflicts import Conflict, Side
from macprobe.records.ids import full_id, with_tail
from macprobe.records.map.appendix import Remark, Verdict
from macprobe.records.map.arrivals import Arrival, land
from macprobe.records.map.change import Arrived, Change, EditMade, Work, in_effect
from macprobe.records.map.context import in_context
from macprobe.records.map.disputes import Dispute
from macprobe.records.map.edits import Split
from macprobe.records.map.following import FirstStatements, Home, Trail
from macprobe.records.map.redraft import redrafted
from macprobe.records.map.row import DECISION, Row, Rows, in_reading_order
from macprobe.records.map.signing import calls_digest
from macprobe.records.map.undoing import UndoStacks
from macprobe.records.map.weave import Weave


class ConflictMap:
    """Rows are worked out when they are read, so a journal with many undos is still replayed once."""

    def __init__(
        self, draft: Iterable[Row], ancestry: Ancestry | None = None, raised: dict[str, Conflict] | None = None
    ) -> None:
        """`raised` are the conflicts that are not between edits, which the caller keeps up to date."""
        self._draft, self._ancestry = {row.id: row for row in draft}, ancestry or Ancestry()
        self._raised, self._shown = {} if raised is None else raised, list[Conflict]()
        self._changes: list[Change] = []
        self.edits = UndoStacks()
        self._firsts: FirstStatements = {}
        self._regrouped: set[str] = set()
        self._weave: Weave | None = None
        self._unwoven: list[Change] = []
        self._rows: Rows | None = None
        self._digest = ""
        self._remember(self._draft.values())

    def __copy__(self) -> "ConflictMap":
        """One that later changes do not reach."""
        twin = ConflictMap(self._draft.values(), self._ancestry, dict(self._raised))
        twin._changes, twin.edits = deepcopy((self._changes, self.edits))
        twin._firsts, twin._regrouped = dict(self._firsts), set(self._regrouped)
        return twin

    @property
    def rows(self) -> Rows:
        if self._rows is None or self._shown != list(self._raised.values()):
            self._shown, self._digest = list(self._raised.values()), ""
            self._rows = in_context(self._with_conflicts(self._woven))
        return self._rows

    def row(self, typed: str) -> Row:
        """The tail of its id may be left off."""
        if (row_id := full_id(typed, self.rows)) in self.rows:
            return self.rows[row_id]
        row_id = full_id(typed, self._firsts)
        if trail := self._woven.trail.merges_of(row_id):
            raise BadInput(f"Row {row_id} was merged into {', and that into '.join(home.id for home in trail)}.")
        if row_id in self._regrouped and (home := self.home_of(row_id)):
            raise BadInput(f"When the map was drafted again, row {row_id} became part of {home}.")
        raise BadInput(f'The map has no row "{row_id}".')

    def home(self, row_id: str) -> Home | None:
        """The row itself, or the one that has taken it in."""
        return self._woven.trail.home(row_id, self._woven.rows)

    def home_of(self, row_id: str) -> str | None:
        return home.id if (home := self.home(row_id)) else None

    def current(self, row_id: str) -> Row | None:
        """The row, or the one that holds its first statement."""
        if row_id in self.rows:
            return self.rows[row_id]
        home = self._woven.trail.of_first_statement(row_id, self.rows)
        return self.rows[home.id] if home else None

    def fresh_ids(self, seed: object = None) -> Iterator[str]:
        """Ids that no row has ever had. A stage gives a seed, so that it makes the same ones when it runs again."""
        highest = max((int(found[1]) for used in self._firsts if (found := re.match(r"r(\d+)", used))), default=0)
        return (with_tail(f"r{number}", seed) for number in count(highest + 1))

    @property
    def holding_gate(self) -> list[Row]:
        return [row for row in self.rows.values() if row.holds_gate]

    @property
    def routable(self) -> list[Row]:
        """The rows that a specialist could settle, or has. The decision and conflicts are the Integrator's."""
        return [
            row
            for row in in_reading_order(self.rows)
            if row.verdict or row.awaits_specialist or (row.unsettled and row.id != DECISION and not row.conflicts)
        ]

    @property
    def conflicts(self) -> list[Conflict]:
        return list(dict.fromkeys(each for row in self.rows.values() for each in row.conflicts))

    @property
    def unapplied(self) -> list[Side]:
        """The edits that a merge of journals made impossible."""
        return self._woven.unapplied

    @property
    def calls(self) -> str:
        """A digest of what people have made of the map."""
        rows = self.rows
        self._digest = self._digest or calls_digest(rows, self._woven.edited)
        return self._digest

    def disputes_on(self, row_id: str) -> list[Dispute]:
        weave = self._woven
        return [each for each in weave.disputes.open if row_id in each.rows(weave.trail, weave.rows)]

    def edit(self, made: EditMade) -> None:
        self.edits.push(made)
        self._firsts |= dict.fromkeys(made.new_rows)
        for part in made.edit.parts if isinstance(made.edit, Split) else ():
            self._firsts[part.row] = part.statements[0], "for"
        self._add(made)
        if made.edit.kind == "settle" or self.edits.missed_an_undo(made.entry, self._ancestry):
            self._weave = None  # it may take an earlier edit out of effect, or keep one in

    def work_on(self, row_id: str, work: Work) -> None:
        self.edits.work.setdefault(row_id, []).append(work)
        if self.edits.missed_an_undo(work.entry, self._ancestry):
            self._changed(anew=True)

    def undo(self, entry: str, target: str | None) -> EditMade | None:
        self._changed(anew=True)
        return self.edits.undo(entry, target, self._ancestry.saw)

    def redo(self, entry: str, target: str | None) -> EditMade | None:
        self._changed(anew=True)
        return self.edits.redo(entry, target, self._ancestry.saw)

    def join(self, arrivals: tuple[Arrival, ...], entry: str) -> list[str]:
        """Take in a late packet, and name the rows that it disturbed."""
        _, disturbed = land(self._woven.rows, arrivals)
        self._remember(each.row for each in arrivals)
        self._add(Arrived(lambda rows: land(rows, arrivals)[0], entry))
        return disturbed

    def redraft(self, lifted: tuple[str, ...], arrivals: tuple[Arrival, ...]) -> bool:
        """Whether the map changed. What was undone cannot be redone, since its rows may be gone."""
        before = dict(self._woven.rows)
        self._remember(each.row for each in arrivals)
        self._add(Arrived(lambda rows: redrafted(rows, lifted, arrivals)))
        self._regrouped |= before.keys() - self._woven.rows.keys()
        self.edits.forget_undone()
        return self._woven.rows != before

    def attach(self, row_id: str, verdict: Verdict) -> None:
        """A verdict holds only for the words that were examined. On any others it is history."""

        def change(row: Row, _: bool) -> Row:
            if row.id == row_id and (row.id == DECISION or row.text == verdict.statement):
                return row.changed(verdict=verdict)
            return row.changed(
                f'{verdict.staffing.seat} found "{verdict.statement}" {verdict.outcome}: {verdict.findings}'
            )

        self._at_home(row_id, change)

    def hear(self, row_id: str, remark: Remark, entry: str) -> None:
        self._at_home(row_id, lambda row, flipped: row.hearing(remark, flipped=flipped), entry)

    def _at_home(self, row_id: str, change: Callable[[Row, bool], Row], entry: str = "") -> None:
        """A row that was merged away, or whose split was undone, is followed by its first statement."""

        def apply(rows: Rows) -> Rows:
            if row_id in rows:
                return rows | {row_id: change(rows[row_id], False)}
            if not (home := Trail(self._firsts).of_first_statement(row_id, rows)):
                return rows
            row = rows[home.id]
            return rows | {row.id: change(row, home.flipped)}

        self._add(Arrived(apply, entry))

    @property
    def _woven(self) -> Weave:
        if self._weave is None:
            self._weave = Weave(self._draft, self._firsts, self._ancestry.saw)
            self._unwoven = in_effect(self._changes, self.edits.work, self._ancestry)
        for change in self._unwoven:
            self._weave.take(change)
        self._unwoven = []
        return self._weave

    def _with_conflicts(self, weave: Weave) -> Rows:
        rows = {key: self._under_merged_cause(row, weave) for key, row in weave.rows.items()}
        conflicts = []
        for dispute in weave.disputes.open:
            conflicts.append(dispute.conflict(dispute.rows(weave.trail, rows)))
            rows |= {key: dispute.withheld(rows[key], weave.trail, rows) for key in conflicts[-1].rows}
        for conflict in (*conflicts, *self._shown):
            for key in filter(None, map(self.home_of, conflict.rows)):
                rows[key] = rows[key].changed(conflicts=(*rows[key].conflicts, conflict))
        if DECISION in rows and rows[DECISION].conflicts:  # a ruling in free words would still read as the answer
            rows[DECISION] = rows[DECISION].changed(ruling=None)
        return rows

    def _under_merged_cause(self, row: Row, weave: Weave) -> Row:
        first = self._firsts.get(row.part_of) if row.part_of in weave.trail.merged else None
        return row.changed(part_of=first[0]) if first else row

    def _add(self, change: Change) -> None:
        self._changes.append(change)
        self._unwoven.append(change)
        self._changed()

    def _changed(self, *, anew: bool = False) -> None:
        self._rows = None
        self._weave = None if anew else self._weave

    def _remember(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._firsts.setdefault(row.id, next(((each.statement, each.side) for each in row.positions), None))
