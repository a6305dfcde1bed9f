"""Settling a conflict between edits, by keeping one side."""

from macprobe.errors import BadInput
from macprobe.records.dive import DiveState
from macprobe.records.map.disputes import Dispute
from macprobe.records.map.edits import Settle
from macprobe.records.map.row import Row
from macprobe.records.map.stakes import RESHAPING, Stake


def open_sides(state: DiveState, row: Row, by: str) -> list[tuple[Dispute, Stake]]:
    if not (disputes := state.map.disputes_on(row.id)):
        raise BadInput(f"Row {row.id} has no edits in conflict." + " Rule on it instead." * bool(row.conflicts))
    if not state.team.answers(by):
        raise BadInput(f"Only the Integrator, {state.integrator}, settles a conflict. You can undo your own side.")
    return [(dispute, stake) for dispute in disputes for stake in dispute.sides]


def settlement(state: DiveState, row: Row, keep: str, by: str, why: str) -> Settle:
    """`keep` is a side's number, as shown, or its author's name."""
    sides = open_sides(state, row, by)
    named = [
        each for number, each in enumerate(sides, 1) if keep.casefold() in (str(number), each[1].made.by.casefold())
    ]
    if len(named) != 1:
        listed = "".join(f"\n  {number}  {stake.side}" for number, (_, stake) in enumerate(sides, 1))
        raise BadInput(f'"{keep}" is not one side of the conflict on {row.id}. Give its number:{listed}')
    dispute, kept = named[0]
    lost = [each for each in dispute.sides if each is not kept]
    dropped = tuple(each.made.entry for each in lost if each.kind in RESHAPING)
    told = [f"Kept: {kept.side}", *(f"Not kept: {each.side}" for each in lost)]
    account = " ".join(f"{each.removesuffix('.')}." for each in told)
    return Settle(rows=(row.id,), kept=kept.entry, origin=kept.origin, dropped=dropped, account=account, why=why)
