"""What an entry needs of those before it. The views rely on all of it, so replay refuses an entry that lacks any."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from macprobe.errors import BadInput
from macprobe.records import journal
from macprobe.records.hardening import Charter
from macprobe.records.map.row import DECISION, Row
from macprobe.records.sealed import SealedPacket
from macprobe.records.team.entries import Cosigned

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState

_ABOUT_THE_MAP = (journal.Signed, Cosigned, journal.Overlaid)
"""The other such entries ask for the map as they take effect."""


def check_prerequisites(state: "DiveState", what: journal.Happening) -> None:
    match what:
        case journal.Drafted():
            _check_draft(state, what.rows)
        case journal.Joined() | journal.Redrafted():
            _check_rows(state, [each.row for each in what.arrivals])
        case Charter() if state.hardening or state.draft or state.round:
            raise BadInput("It begins a hardening in a dive that is already under way.")
        case _ if isinstance(what, _ABOUT_THE_MAP) and not state.draft:
            raise BadInput("This dive has no map yet.")


def check_packet_fits(state: "DiveState", sealed: SealedPacket) -> None:
    if unknown := [key for key in sealed.packet.cruxes if key not in state.brief.cruxes_by_id]:
        raise BadInput(f'The packet takes a side on "{unknown[0]}", which is no crux of the brief.')


def _check_draft(state: "DiveState", rows: Sequence[Row]) -> None:
    if state.freeze is None:
        raise BadInput("It drafts the map before the evidence is frozen.")
    if twice := [key for key, times in Counter(row.id for row in rows).items() if times > 1]:
        raise BadInput(f'The map has two rows "{twice[0]}".')
    _check_rows(state, rows)
    kinds = {row.id: row.kind for row in rows}
    said = (state.statements[position.statement] for row in rows for position in row.positions)
    for key, kind in ({DECISION: "decision"} | {each.crux: "crux" for each in said if each.kind == "crux"}).items():
        if kinds.get(key or "") != kind:
            raise BadInput(f'The map has no {kind} row "{key}".')


def _check_rows(state: "DiveState", rows: Sequence[Row]) -> None:
    for row in rows:
        for position in row.positions:
            if not (said := state.statements.get(position.statement)):
                raise BadInput(f'Row {row.id} names "{position.statement}", which is in no packet.')
            if said.seat != position.seat:
                raise BadInput(f'Row {row.id} gives "{said.id}" to the seat "{position.seat}", which did not say it.')
        if row.excluded_by and row.excluded_by not in state.brief.anti_brief_by_id:
            raise BadInput(f'Row {row.id} falls under "{row.excluded_by}", which is no line of the anti-brief.')
