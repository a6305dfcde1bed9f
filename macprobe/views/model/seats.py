"""What a seat and its packet show."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import NamedTuple

from macprobe.records.checks import outcome_of
from macprobe.records.dive import DiveState
from macprobe.records.map.wording import choice_of
from macprobe.records.reproduction import CheckOutcome
from macprobe.records.sealed import SealedPacket, Statement
from macprobe.records.seat import Panelist


def letters(state: DiveState) -> dict[str, str]:
    """A column letter for each seat."""
    return {seat: ascii_uppercase[number % 26] for number, seat in enumerate(state.panel)}


class SeatView(NamedTuple):
    name: str
    letter: str
    panelist: Panelist
    status: str
    failure: str | None
    would_change_mind: str

    @classmethod
    def of(cls, state: DiveState, name: str) -> "SeatView":
        would_change = sealed.packet.would_change_mind if (sealed := state.packets.get(name)) else ""
        status, failure = state.seat_status(name), state.failures.get(name)
        return cls(name, letters(state)[name], state.panel[name], status, failure, would_change)


class PacketView(NamedTuple):
    seat: SeatView
    sealed: SealedPacket
    choice: str
    """With its conditions."""
    short_choice: str
    confidence: str
    cruxes: tuple[tuple[str, str], ...]
    """Each a side, and the crux that it was taken on."""
    claims: tuple[Statement, ...]
    checks: Mapping[str, CheckOutcome]
    """By claim."""
    unknowns: tuple[str, ...]
    notes: tuple[str, ...]
    """What the seat could not do, whether it filed that as a note or as an unknown."""
    reading: Mapping[str, tuple[str, ...]]
    """What the seat read and what it missed, by heading."""

    @classmethod
    def of(cls, state: DiveState, name: str) -> "PacketView":
        sealed = state.packets[name]
        packet, reading = sealed.packet, sealed.reading
        unknowns = [statement for statement in sealed.statements if statement.kind == "unknown"]
        return cls(
            SeatView.of(state, name),
            sealed,
            choice_of(state, name),
            choice_of(state, name, briefly=True),
            confidence="" if packet.confidence is None else f"{packet.confidence:.0%}",
            cruxes=tuple((side, state.brief.cruxes_by_id[crux]) for crux, side in packet.cruxes.items()),
            claims=tuple(statement for statement in sealed.statements if statement.kind == "claim"),
            checks={each.id: outcome_of(state, each.check) for each in sealed.statements if each.check},
            unknowns=tuple(each.text for each in unknowns if each.id not in state.asides),
            notes=(*packet.notes, *(each.text for each in unknowns if each.id in state.asides)),
            reading={
                "Read": reading.read,
                "Found on the live web": tuple(source.url for source in reading.web),
                "Pictures seen": reading.pictures,
                "Not read whole": reading.cut,
                "Dropped from its answer": reading.dropped,
            },
        )
