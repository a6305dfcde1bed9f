"""The settings proposed to a newcomer, from the seats within reach."""

from collections.abc import Sequence
from itertools import cycle, islice

from macprobe.records.family import UNKNOWN_FAMILY
from macprobe.records.seat import USUAL_PANEL, Seat
from macprobe.records.settings import Settings

LENSES = {
    "sceptic": "Assume that it fails in production, and find out how. Safety is worth delay and more code.",
    "shipper": "Delay and caution cost too. Look for the quickest course that is good enough, and what blocks it.",
    "keeper": "You will maintain this for five years. Distrust both shortcuts and added machinery.",
}


def propose_settings(found: Sequence[Seat]) -> Settings:
    """The first seat of each family, up to a panel and its clerk.

    Seats of unknown family fill a short panel, and lenses divide a lone family.
    """
    leaders = {seat.lab: seat for seat in reversed(found) if seat.lab != UNKNOWN_FAMILY}
    seats = [seat for seat in found if seat is leaders.get(seat.lab)][: USUAL_PANEL + 1]
    seats += [seat for seat in found if seat.lab == UNKNOWN_FAMILY][: max(0, USUAL_PANEL - len(seats))]
    if len(leaders) < 2:
        pairs = zip(islice(cycle(seats), len(LENSES)), LENSES.items(), strict=True)
        seats = [seat.model_copy(update={"name": name, "lens": lens}) for seat, (name, lens) in pairs]
    return Settings(panel=USUAL_PANEL, seat=tuple(_named_apart(seats)))


def _named_apart(seats: Sequence[Seat]) -> list[Seat]:
    names = [seat.name for seat in seats]
    return [
        seat.model_copy(update={"name": f"{seat.name}-{n + 1}"}) if seat.name in names[:n] else seat
        for n, seat in enumerate(seats)
    ]
