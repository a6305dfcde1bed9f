"""Recording what was learned. A later retro replaces an earlier one, which stays in the journal."""

from pydantic import ValidationError

from macprobe.errors import BadInput
from macprobe.records.base import explain
from macprobe.records.dive import DiveState
from macprobe.records.journal import Reflected
from macprobe.records.map.calls import as_typed
from macprobe.records.map.row import Row
from macprobe.records.map.wording import sides_open_to
from macprobe.records.packet import UNSURE
from macprobe.records.retro import OPEN, Retro
from macprobe.store.dive import DiveFolder


def revised(retro: Retro | None, **fields: object) -> Retro:
    try:
        return Retro.model_validate(dict(retro or Retro()) | fields)
    except ValidationError as error:
        raise BadInput(f"{explain(error)}.") from None


def outcomes_open_to(state: DiveState, row: Row) -> list[str]:
    return [OPEN if side == UNSURE else side for side in sides_open_to(state, row)]


def record_retro(dive: DiveFolder, retro: Retro) -> None:
    state, earlier = dive.state, dive.state.retro or Retro()
    if absent := [seat for seat in (*retro.ratings, *retro.fast) if seat not in state.panel]:
        raise BadInput(f'No seat "{absent[0]}" sat on this dive. These did: {", ".join(state.panel)}.')
    for row_id in set(retro.useful) - set(earlier.useful):
        state.map.row(row_id)
    for row_id, side in retro.outcomes.items() - earlier.outcomes.items():
        if side not in (sides := outcomes_open_to(state, state.map.row(row_id))):
            raise BadInput(f'Row {row_id} cannot have turned out "{as_typed([side])}". It can be: {as_typed(sides)}.')
    dive.record(Reflected(retro=retro))
