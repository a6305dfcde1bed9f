"""Replaying changes into rows. Edits that were made at once combine, or become a dispute, and none can fail."""

from dataclasses import replace

from macprobe.errors import BadInput
from macprobe.records.conflicts import Side
from macprobe.records.map.change import Arrived, Change, EditMade, Saw
from macprobe.records.map.disputes import Disputes
from macprobe.records.map.edits import Add, Confirm, Edit, Fold, Merge, Reword, Settle, Split
from macprobe.records.map.following import FirstStatements, Home, Trail
from macprobe.records.map.news import News
from macprobe.records.map.row import DECISION, Rows
from macprobe.records.map.stakes import RESHAPING, Stake


class Weave:
    def __init__(self, draft: Rows, firsts: FirstStatements, saw: Saw) -> None:
        self.rows, self.trail, self.disputes = dict(draft), Trail(firsts), Disputes(saw)
        self.edited: Rows = {}
        """The rows that people have worked on, each as the last edit but staffing left it."""
        self.unapplied: list[Side] = []
        self._news = News(saw)
        self._stakes: dict[tuple[str, str], Stake] = {}

    def take(self, change: Change) -> None:
        if isinstance(change, Arrived):
            before, self.rows = self.rows, dict(change.apply(self.rows))
            self._news.note(change.entry, before, self.rows)
            return
        edit = change.edit
        if isinstance(edit, Add):
            if not self.trail.home(edit.rows[0], self.rows):  # one person may add it in two clones
                self.rows |= edit.apply({}, change.by)
        elif isinstance(edit, Settle):
            self._settle(change, edit)
        elif isinstance(edit, Merge):
            self._merge(change, edit)
        else:
            for origin in dict.fromkeys(edit.rows):
                self._edit_row(change, origin, change.entry, final=change.by_integrator)
        self._mark(*change.new_rows)
        if change.undone_in:
            self._note(edit.rows[0], f"{change.by} undid “{edit.describe()}”, but it stays: other work rests on it")

    def _edit_row(self, made: EditMade, origin: str, entry: str, *, final: bool) -> None:
        if not (home := self.trail.home(origin, self.rows)):
            return self._pass_over(made, f"row {origin} is gone")
        for edit in self.trail.followed(made.edit, origin, home):
            stake = self._stakes[entry, origin] = Stake(made, edit, self.rows[home.id], origin, entry)
            unseen = self.disputes.unseen(entry, home.id)
            reshaped = [each for each in unseen if each.kind in (*RESHAPING, "correct")]
            if isinstance(edit, Reword) and origin != home.id and reshaped:  # its words are not for this row
                self.disputes.place(stake, final=False, rivals=reshaped)
                continue
            try:
                self._apply(stake, unseen, final=final)
            except BadInput as error:
                self._impossible(stake, reshaped, error)
            else:
                self.disputes.place(stake, final=final, rivals=self._circle(stake))
        return None

    def _apply(self, stake: Stake, unseen: list[Stake], *, final: bool) -> None:
        row, edit, by = stake.before, stake.edit, stake.made.by
        shared = any(each.kind == "rule" and each.made.by != by for each in self.disputes.holding.get(row.id, ()))
        if edit.kind == "rule" and shared and row.ruling and row.ruling.by != by and not final:
            self.rows[row.id] = row.changed(f"Beside the ruling by {row.ruling.by}, {stake.side}")
            return
        edited = edit.apply({row.id: row}, by)
        if taken := [key for key in edited if key != row.id and (key in self.rows or key in self.trail.merged)]:
            raise BadInput(f"The id {taken[0]} is taken.")
        self.rows |= edited
        self._restore(row.id, unseen)
        if edit.kind in ("rule", "move"):
            self.rows[row.id] = self._news.heard_after(stake.entry, self.rows[row.id])
        if edit.kind != "staff":
            self._mark(row.id)

    def _mark(self, *row_ids: str) -> None:
        self.edited |= {key: self.rows[key] for key in row_ids if key in self.rows}

    def _restore(self, row_id: str, unseen: list[Stake]) -> None:
        """An edit may reopen a row, but only for the calls that it saw."""
        for stake in unseen:
            row = self.rows[row_id]
            if (stake.kind == "rule" and not row.ruling) or (stake.kind == "move" and not row.overrule):
                self.rows |= stake.edit.apply({row_id: row}, stake.made.by)

    def _impossible(self, stake: Stake, rivals: list[Stake], error: BadInput) -> None:
        if any(_does_the_same(stake.edit, each.edit) for each in rivals):
            return
        if rivals:
            self.disputes.place(stake, final=False, rivals=rivals)
        else:
            self._pass_over(stake.made, str(error))

    def _circle(self, stake: Stake) -> list[Stake]:
        """The folds that lead from this one's cause back to its row, unless its author saw them all."""
        links: list[Stake] = []
        last = stake
        while isinstance(last.edit, Fold) and (home := self.trail.home(last.edit.cause or "", self.rows)):
            if home.id == stake.before.id:
                unseen = (each in self.disputes.unseen(stake.entry, each.before.id) for each in links)
                return links if any(unseen) else []
            folds = [each for each in self.disputes.holding.get(home.id, ()) if each.kind == "fold"]
            if not folds or folds[-1] in links:
                break
            links.append(last := folds[-1])
        return []

    def _merge(self, made: EditMade, merge: Merge) -> None:
        for origin in dict.fromkeys(merge.rows[1:]):
            target, source = (self.trail.home(each, self.rows) for each in (merge.rows[0], origin))
            if not (target and source):
                self._pass_over(made, "one of its rows is gone")
                continue
            opposed = merge.opposed ^ target.flipped ^ source.flipped
            one = merge.model_copy(update={"rows": (merge.rows[0], origin)})
            stake = self._stakes[made.entry, origin] = Stake(made, one, self.rows[target.id], origin, made.entry)
            ways = {*one.rows, *(home.id for key in one.rows for home in self.trail.merges_of(key))}
            unseen = self.disputes.unseen(made.entry, source.id)
            rivals = [each for each in unseen if each.kind == "merge" and each.origin in ways]
            if origin in self.rows and source.id != target.id:
                self._absorb(stake, source.id, Home(target.id, opposed))
            elif source.id == target.id and not opposed and origin not in self.rows:
                continue  # someone else did the same
            elif rivals:
                self.disputes.place(stake, final=False, rivals=rivals)
            else:
                self._pass_over(made, f"row {origin} is part of {source.id}")

    def _absorb(self, stake: Stake, source: str, into: Home) -> None:
        merge = stake.edit.model_copy(update={"rows": (into.id, source), "opposed": into.flipped})
        try:
            merged = merge.apply({key: self.rows[key] for key in merge.rows}, stake.made.by)
        except BadInput as error:
            return self._pass_over(stake.made, str(error))
        unseen = self.disputes.unseen(stake.entry, source)
        following = [each for each in unseen if each.kind not in RESHAPING]
        self.trail.merged.pop(into.id, None)  # a late packet may have made it again, and a trail must not go round
        self.trail.merged[source] = self.rows.pop(source), into
        self.rows |= merged
        self._restore(into.id, self.disputes.unseen(stake.entry, into.id))
        self._mark(into.id)
        for each in following:
            self.disputes.close(each)
        self.disputes.place(stake, final=stake.made.by_integrator)
        self.disputes.holding[into.id] += [each for each in unseen if each.kind in RESHAPING]
        for each in following:
            self._edit_row(each.made, each.origin, each.entry, final=False)
        return None

    def _settle(self, made: EditMade, settlement: Settle) -> None:
        if kept := self._stakes.get((settlement.kept, settlement.origin)):
            for dispute in self.disputes.close(kept):
                for key in dispute.rows(self.trail, self.rows):
                    self.rows[key] = dispute.withheld(self.rows[key], self.trail, self.rows)
                    self._mark(key)
            if kept.kind in RESHAPING:
                upheld = self._stakes[made.entry, kept.origin] = replace(kept, entry=made.entry)
                self.disputes.place(upheld, final=True)
            else:
                self._edit_row(kept.made, kept.origin, made.entry, final=True)
        self._note(settlement.rows[0], f"{made.by} settled a conflict. {settlement.account}")

    def _pass_over(self, made: EditMade, why: str) -> None:
        words = f"tried to {made.edit.describe()}, but {why[0].lower()}{why[1:].removesuffix('.')}"
        self.unapplied.append(Side(entry=made.entry, by=made.by, at=made.at, words=words))

    def _note(self, row_id: str, note: str) -> None:
        key = (self.trail.home(row_id, self.rows) or Home(DECISION)).id
        self.rows[key] = self.rows[key].changed(note)


def _does_the_same(edit: Edit, other: Edit) -> bool:
    if isinstance(edit, Split) and isinstance(other, Split):
        return {frozenset(part.statements) for part in edit.parts} <= {frozenset(p.statements) for p in other.parts}
    return isinstance(edit, Confirm) and isinstance(other, Confirm) and edit.same == other.same
