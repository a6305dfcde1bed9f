"""The one key that the Integrator most likely wants next on the map."""

from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, Row
from macprobe.records.text import counted
from macprobe.tui.keys import keyed
from macprobe.tui.screens.frame import next_step


def next_on_map(state: DiveState, row: Row | None, aside: str) -> Text:
    holding = len(state.map.holding_gate)
    if state.clerk_failure and state.stage == "map" and not (state.review or state.round):
        return next_step("{map.redraft}", "Draft again", aside or "the clerk failed, so claims are not matched yet")
    if state.brief.is_audit and state.tenets is None:
        return next_step("{map.doctrine}", "Overlay the doctrine", "see what is kept, broken or new")
    if state.round and not (row and (row.unconfirmed or (row.kind != "decision" and row.unsettled and row.contested))):
        return next_step("{dive.home}", "Back to the document", aside)
    if state.round and row and row.contested:
        return next_step("{map.rule}", "Rule on it", aside or "the side that you uphold goes to the author")
    if row and row.unconfirmed and len(row.stances()) > 1:
        if row.id != DECISION:
            return Text.assemble(next_step("{map.confirm}", "Same point"), next_step("{map.split}", "Different", aside))
        several = sum(position.link == "unconfirmed" for position in row.positions) > 1
        alike = next_step("{map.confirm}", "Same choice") if several else Text()
        return Text.assemble(
            next_step("{map.correct}", "It is one of the options"), alike, next_step("{map.split}", "Different", aside)
        )
    if row and row.holds_gate:
        other_ways = keyed("or {map.staff} to staff it, {map.park} to park it")
        return next_step("{map.rule}", "Rule on it", aside or f"{other_ways}; {holding} blocking open")
    if holding:
        return next_step("{map.next_open}", f"Go to the next of {counted(holding, 'open blocking row')}", aside)
    if state.stage == "done":
        return next_step(
            "{map.sign}",
            "Read the plan",
            aside or keyed("or {list.up}/{list.down} for each row, {map.cited} for its evidence"),
        )
    return next_step("{map.sign}", "Go on to Tier 2" if state.gate == "signed" else "Sign the gate", aside)
