"""What the doctor found, and the report of it that can be shown to strangers.

No scrubber could know every private word in a provider's complaint or a seat's settings. So the report is built from
closed sets alone: our own words, numbers, and names on public lists.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from macprobe.engine.debug_log import versions
from macprobe.errors import MacprobeError
from macprobe.modes.proving import Proof
from macprobe.records.call import spending, tokens
from macprobe.records.seat import Seat
from macprobe.records.text import counted
from macprobe.records.vendors import VENDORS
from macprobe.seats.wire import Fault

Status = Literal["ok", "note", "broken"]


class Checkup(NamedTuple):
    part: str
    """With a seat, a word and then the seat's name."""
    status: Status
    finding: str
    seat: str | None = None
    commands: tuple[str, ...] = ()
    """They mend it."""
    public: str = ""
    """What the report may say of it."""


def public_seat(seat: Seat, *, listed: bool) -> str:
    """`listed` says that its model's whole name is on a public list."""
    if seat.runs:
        what = f"agent {seat.agent}" if seat.agent else "a command"
    else:
        what = seat.model if listed else f"an unlisted {seat.provider if seat.provider in VENDORS else 'other'} model"
    given = sorted(seat.model_fields_set - {"name", "model", "agent", "command"})
    return f"{what} with {', '.join(given)}" if given else what


def public_error(error: MacprobeError | None) -> list[str]:
    return [error.kind, *[f"HTTP {error.status}"] * bool(error.status)] if isinstance(error, Fault) else []


def of_proof(proof: Proof) -> Checkup:
    part, calls = f"conversation {proof.seat}", proof.calls
    used = f"{counted(len(calls), 'call')}, {tokens(calls):,} tokens, {sum(call.seconds for call in calls):.1f} s"
    if proof.failed_at:
        cause = proof.error.cause if proof.error else "It filed a packet without reading the file that it was asked to."
        public = ", ".join([f"failed at the {proof.failed_at}", *public_error(proof.error), used])
        return Checkup(part, "broken", f"It failed at the {proof.failed_at}. {cause}", proof.seat, public=public)
    done = "a lookup, a second turn and a packet" if proof.looked_up else "a packet, with no tools for a lookup"
    finding = f"It managed {done}, for {spending(calls)}."
    return Checkup(part, "ok", finding, proof.seat, public=f"{done}, {used}")


def bug_report(checkups: Sequence[Checkup]) -> str:
    """Seats go by number, since their names are the operator's own."""
    seats = list(dict.fromkeys(checkup.seat for checkup in checkups if checkup.seat))
    lines = [versions()]
    for checkup in checkups:
        part = f"{checkup.part.split()[0]} {seats.index(checkup.seat) + 1}" if checkup.seat else checkup.part
        lines.append(f"{part}: {checkup.status}" + f" ({checkup.public})" * bool(checkup.public))
    return "\n".join(lines)
