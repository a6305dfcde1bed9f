"""The one key that the Integrator most likely wants next on the map."""

from contextlib import suppress

from rich.text import Text

from macprobe.engine import Dive
from macprobe.errors import MacprobeError
from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, Row
from macprobe.records.text import counted
from macprobe.tui.keys import keyed
from macprobe.tui.screens.frame import next_step


def awaits_decision(state: DiveState) -> bool:
    """The Integrator has not ruled on it, nor dealt with it in another way."""
    decision = state.map.row(DECISION)
    return state.gate != "signed" and not (decision.ruling or decision.awaits_specialist or decision.bucket == "out")


def awaits_another(state: DiveState, operator: str) -> bool:
    """The gate is not passed, and is not the operator's to pass."""
    return state.gate != "signed" and state.stage != "done" and not (state.round or state.team.answers(operator))


def too_clean(dive: Dive) -> bool:
    if dive.state.round or dive.state.stage != "map" or dive.state.map.holding_gate:
        return False
    with suppress(MacprobeError):  # settings that are not trusted are asked about when a step is chosen
        return dive.step.advocate().proposed
    return False


def others_holding(state: DiveState) -> list[Row]:
    return [row for row in state.map.holding_gate if row.id != DECISION]


def staffed(state: DiveState) -> int:
    return sum(row.awaits_specialist for row in state.map.rows.values())


def next_on_map(state: DiveState, operator: str, row: Row | None, aside: str) -> Text:
    if awaits_another(state, operator):
        others = "or {map.object} to object" + ", {map.sign} to co-sign" * (not state.map.holding_gate)
        return next_step("{map.comment}", "Comment", aside or keyed(others))
    if row and state.map.disputes_on(row.id):
        return next_step("{map.settle}", "Settle it", aside or f"{state.integrator} keeps one side")
    if state.clerk_failure and state.stage == "map" and not (state.map_log or state.round):
        return next_step("{map.redraft}", "Draft again", aside or "the clerk failed, so claims are not matched yet")
    if state.brief.is_audit and state.tenets is None:
        return next_step("{map.doctrine}", "Overlay the doctrine", "see what is kept, broken or new")
    if state.round and not (row and (row.unconfirmed or (row.kind != "decision" and row.unsettled and row.contested))):
        return next_step("{dive.home}", "Back to the document", aside)
    if state.round and row and row.contested:
        return next_step("{map.rule}", "Rule on it", aside or "the side that you uphold goes to the author")
    if row and row.unconfirmed and len(row.stances()) > 1:
        return _on_look_alikes(row, aside)
    if row and row.holds_gate and row.id != DECISION:
        other_ways = keyed("or {map.challenge} to challenge it, {map.park} to park it")
        return next_step("{map.rule}", "Rule on it", aside or other_ways)
    if holding := len(others_holding(state)):
        return next_step("{map.next_open}", f"Go to the next of {counted(holding, 'open blocking row')}", aside)
    return _towards_the_plan(state, aside)


def _on_look_alikes(row: Row, aside: str) -> Text:
    different = next_step("{map.split}", "Different", aside)
    if row.id != DECISION:
        return next_step("{map.confirm}", "Same point") + different
    several = sum(position.link == "unconfirmed" for position in row.positions) > 1
    alike = next_step("{map.confirm}", "Same choice") if several else Text()
    return next_step("{map.correct}", "It is one of the options") + alike + different


def _towards_the_plan(state: DiveState, aside: str) -> Text:
    if state.stage == "done":
        browsing = keyed("or {list.up}/{list.down} for each row, {map.cited} for its evidence")
        return next_step("{map.decide}", "Read the plan", aside or browsing)
    if awaits_decision(state) and staffed(state):
        running = f"Run {counted(staffed(state), 'specialist')}"
        return next_step("{dive.next_stage}", running, aside or keyed("or {map.decide} to decide first"))
    if awaits_decision(state):
        comparing = keyed("or {map.options} to compare the options first") * bool(state.brief.options_by_id)
        return next_step("{map.decide}", "Decide", aside or comparing)
    going = "on to Tier 2" if staffed(state) else "on to the plan"
    return next_step(
        "{map.decide}", f"Go {going}" if state.gate == "signed" else f"Sign the gate and go {going}", aside
    )
