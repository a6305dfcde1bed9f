"""The Integrator's work on the map. Each step is journalled."""

from collections.abc import Iterator, Sequence

from macprobe.errors import BadInput, CheckFailed, Remedy
from macprobe.method.gate.merging import lapsed, refuse_losses
from macprobe.method.gate.settling import open_sides, settlement
from macprobe.method.gate.team import fill_vacancy
from macprobe.records import journal
from macprobe.records.conflicts import Side
from macprobe.records.map.calls import as_typed, stored_side
from macprobe.records.map.context import in_context
from macprobe.records.map.edits import Add, Confirm, Correct, Edit, Fold, Merge, Move, Part, Rule, Sort, Split, Staff
from macprobe.records.map.row import DECISION, Row
from macprobe.records.map.wording import exclusion, sides_open_to
from macprobe.records.packet import UNSURE, ClaimKind
from macprobe.records.team.entries import Cosigned
from macprobe.records.text import clip, counted
from macprobe.store.dive import DiveFolder
from macprobe.store.witness import witness_calls


class MapEditor:
    """Each method returns what it did, in a few words."""

    def __init__(self, dive: DiveFolder) -> None:
        self._dive = dive

    def unstaff(self, row_ids: Sequence[str]) -> str:
        if not (staffed := tuple(row.id for row in map(self._dive.state.map.row, row_ids) if row.staffing)):
            return f"nothing, as no specialist has {', '.join(row_ids)}"
        return self.apply(Staff(rows=staffed, staffings=(None,) * len(staffed)))

    def apply(self, change: Edit) -> str:
        with self._dive.locked():
            state, by = self._dive.state, self._dive.operator
            change = self._checked(self._with_full_ids(change))
            before = [state.map.rows[key] for key in change.rows if key in state.map.rows]
            is_carried = isinstance(change, Rule) and change.first_by  # by code, perhaps for an agent
            role = [] if is_carried else fill_vacancy(self._dive)
            self._dive.record(journal.Edited(edit=change, by_integrator=state.team.is_integrator(by)))
            witness_calls(self._dive, change.rows)
            return "; ".join([change.describe(), *self._consequences(change, before), *role])

    def settle(self, row_id: str, keep: str, why: str = "") -> str:
        with self._dive.locked():
            state = self._dive.state
            return self.apply(settlement(state, state.map.row(row_id), keep, self._dive.operator, why))

    def sides_to_settle(self, row_id: str) -> list[Side]:
        state = self._dive.state
        return [stake.side for _, stake in open_sides(state, state.map.row(row_id), self._dive.operator)]

    def _consequences(self, change: Edit, before: Sequence[Row]) -> Iterator[str]:
        state = self._dive.state
        for row in before:
            if (now := state.map.rows.get(row.id)) and now.conflicts:
                yield f"{row.id} is in conflict, and waits for {state.integrator}"
            elif now and isinstance(change, Rule) and row.ruling and row.ruling.by != self._dive.operator:
                fate = "stands" if now.ruling == row.ruling else "is now history"
                yield f"the ruling by {row.ruling.by} on {row.id} {fate}"

    def _with_full_ids(self, change: Edit) -> Edit:
        row = self._dive.state.map.row
        update: dict[str, object] = (
            {} if isinstance(change, Add) else {"rows": tuple(row(key).id for key in change.rows)}
        )
        if isinstance(change, Fold) and change.cause:
            update["cause"] = row(change.cause).id
        return change.model_copy(update=update)

    def _checked(self, change: Edit) -> Edit:
        """Replay refuses nothing, so an edit that cannot be made is refused here."""
        self._refuse_strangers(change)
        if isinstance(change, Fold):
            self._refuse_idle(change)
        if isinstance(change, Rule | Correct) and change.side:
            change = change.model_copy(update={"side": self._side(change, change.side)})
        elif isinstance(change, Rule):
            for row in map(self._dive.state.map.row, change.rows):
                if row.needs_side:
                    raise BadInput(
                        f'A ruling on {row.id} needs a side, which the plan follows: "{clip(row.text, 70)}"',
                        Remedy("take_side", self._dive.state.id, row=row.id),
                    )
        change.apply(self._dive.state.map.rows, self._dive.operator)
        return change

    def add(self, text: str, why: str = "", reports: ClaimKind = "problem") -> str:
        with self._dive.locked():
            new_id = next(self._dive.state.map.fresh_ids([self._dive.operator, text]))
            return self.apply(Add(rows=(new_id,), text=text, why=why, reports=reports))

    def _side(self, change: Rule | Correct, typed: str) -> str:
        for row in map(self._dive.state.map.row, change.rows):
            sides = [s for s in sides_open_to(self._dive.state, row) if s != UNSURE or isinstance(change, Correct)]
            if stored_side(typed) not in sides:
                raise BadInput(f'Row {row.id} has no side "{typed}". It has: {as_typed(sides)}.')
        return stored_side(typed)

    def _refuse_idle(self, fold: Fold) -> None:
        """The map passes over a fold that would hide something, so say that now."""
        conflict_map = self._dive.state.map
        rows = [conflict_map.row(row_id) for row_id in fold.rows]
        after = in_context(fold.apply(conflict_map.rows, self._dive.operator))
        for row in rows:
            if not (fold.cause or row.part_of):
                raise BadInput(f"Row {row.id} is not folded.")
            if fold.cause and after[row.id].context.cause != fold.cause:
                raise BadInput(
                    f"Row {row.id} cannot fold under {fold.cause}. Folds are one deep, and never hide a dispute, "
                    "a call made on the row, or a problem that would outlive its cause."
                )

    def _refuse_strangers(self, change: Edit) -> None:
        state = self._dive.state
        if isinstance(change, Sort) and (strangers := set(change.options) - state.brief.options_by_id.keys()):
            known = ", ".join(state.brief.options_by_id) or "none"
            raise BadInput(f'The brief has no option "{min(strangers)}". It has: {known}.')

    def park(self, row_ids: Sequence[str], why: str = "") -> str:
        """Move rows to Out. Where the anti-brief already suggests it, that is reason enough."""
        rows = [self._dive.state.map.row(row_id) for row_id in row_ids]
        if not why and all(row.excluded_by for row in rows):
            why = "falls under " + " and ".join(dict.fromkeys(exclusion(self._dive.state, row) for row in rows))
        return self.apply(Move(rows=tuple(row_ids), bucket="out", why=why))

    def merge(self, row_ids: Sequence[str], *, opposed: bool = False, why: str = "") -> str:
        """Into the first row, or into the crux if there is one among them."""
        with self._dive.locked():
            rows = sorted(map(self._dive.state.map.row, row_ids), key=lambda row: row.kind != "crux")
            change = Merge(rows=tuple(row.id for row in rows), opposed=opposed, why=why)
            refuse_losses(self._dive.state, change)
            done = self.apply(change)
            return "; ".join([done, *lapsed(rows, self._dive.state.map.row(rows[0].id))])

    def split(self, row_id: str, statements: Sequence[str] = (), why: str = "") -> str:
        """Move these statements to one new row. With none named, each look-alike gets a row of its own."""
        with self._dive.locked():
            state = self._dive.state
            row = state.map.row(row_id)
            if row_id == DECISION and not statements:
                return self.apply(Confirm(rows=(row_id,), same=False, why=why))
            if fixed := [statement for statement in statements if statement not in self.separable(row)]:
                allowed = ", ".join(self.separable(row)) or "nothing"
                raise BadInput(f'"{fixed[0]}" cannot be split off row {row_id}. What can: {allowed}.')
            groups = (
                [tuple(statements)]
                if statements
                else [(p.statement,) for p in row.positions if p.link == "unconfirmed"]
            )
            if not groups:
                raise BadInput(f"Row {row_id} has no look-alikes. Name the claims to split off.")
            parts = [
                Part(
                    row=new_id,
                    text=state.statements[group[0]].row_text,
                    title=state.statements[group[0]].title,
                    statements=group,
                )
                for group, new_id in zip(groups, state.map.fresh_ids([self._dive.operator, groups]), strict=False)
            ]
            return self.apply(Split(rows=(row_id,), parts=tuple(parts), why=why))

    def separable(self, row: Row) -> list[str]:
        """The statements that could have a row of their own."""
        return [
            position.statement
            for position in row.positions
            if position.link != "own" and self._dive.state.statements[position.statement].kind in ("claim", "unknown")
        ]

    def undo(self) -> str:
        with self._dive.locked():
            state = self._dive.state
            if not (made := state.map.edits.last_done(self._dive.operator)):
                raise BadInput(
                    "There is nothing to undo." + " The edits are other people's." * bool(state.map.edits.rows)
                )
            if resting := state.map.edits.resting_on(made, state.saw):
                theirs = f"work by {' and '.join(resting)}"
                raise BadInput(f'"{made.edit.describe()}" cannot be undone, because {theirs} rests on it.')
            self._dive.record(journal.Undone(target=made.entry))
        return self._dive.state.map_log[-1][1]

    def redo(self) -> str:
        with self._dive.locked():
            if not (made := self._dive.state.map.edits.last_undone(self._dive.operator)):
                raise BadInput("There is nothing to redo.")
            if isinstance(made.edit, Merge):
                refuse_losses(self._dive.state, made.edit)
            self._dive.record(journal.Redone(target=made.entry))
        return self._dive.state.map_log[-1][1]

    def require_signable(self) -> None:
        if waiting := [row.id for row in self._dive.state.map.rows.values() if row.conflicts]:
            raise CheckFailed(f"Settle the conflict on {', '.join(waiting)} first.")
        if holding := self._dive.state.map.holding_gate:
            rows = "".join(f"\n  {row.id}  {clip(row.text, 70)}" for row in holding)
            raise CheckFailed(f"Staff, rule on or park {counted(len(holding), 'blocking row')} first:{rows}")

    def sign(self) -> str:
        """Anyone but the Integrator co-signs."""
        with self._dive.locked():
            state, by = self._dive.state, self._dive.operator
            self.require_signable()
            role = fill_vacancy(self._dive)
            if state.team.is_integrator(by):
                self._dive.record(journal.Signed(covers=state.signed_as()))
                return "; ".join([f"gate signed by {by}", *role])
            self._dive.record(Cosigned(covers=state.signed_as()))
        waits = f"; the gate waits for the Integrator, {state.integrator}" * (state.gate != "signed")
        return f"co-signed by {by}{waits}"
