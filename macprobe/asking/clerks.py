"""Which seat is the clerk."""

from collections.abc import Collection

from macprobe.records.dive import DiveState
from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.seat import Panelist, Seat
from macprobe.records.settings import Settings
from macprobe.seats.keys import has_key


def clerk_for(settings: Settings, state: DiveState | None, panel: Collection[Panelist]) -> Seat | None:
    """The one that was named, else a capable seat from a family that is not on the panel, else any capable seat."""
    named = (state.appointment.clerk or False) if state and state.appointment else settings.clerk
    if named is not True:
        return next((seat for seat in clerks(settings) if seat.name == named), None)
    sitting, failed = {UNKNOWN_FAMILY, *(seat.family for seat in panel)}, state.failures if state else {}
    return min(
        clerks(settings),
        key=lambda seat: (seat.name in failed, seat.lab in sitting, seat.panelist in panel, seat.name),
        default=None,
    )


def clerks(settings: Settings) -> list[Seat]:
    return [seat for seat in settings.seats.values() if not seat.trial and has_key(seat)]
