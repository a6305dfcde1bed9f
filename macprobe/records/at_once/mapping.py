"""Packets filed under one name, and statements placed on the map, in two clones at once."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from macprobe.records.at_once.renaming import Renaming, with_their_items
from macprobe.records.ids import with_tail
from macprobe.records.journal import Drafted, Entry, Filed, Joined, Redrafted
from macprobe.records.map.arrivals import Arrival
from macprobe.records.map.row import Row
from macprobe.records.sealed import SealedPacket

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


class Mapping:
    """The first in the journal's order stands. The second adds whatever the first lacks."""

    def __init__(self, state: "DiveState", renamings: list[Renaming]) -> None:
        self._state, self._renamings = state, renamings
        self._filings: dict[str, list[str]] = {}
        self._filed: dict[str, SealedPacket] = {}
        self._drafts: list[str] = []
        self._standing_draft = ""
        self._mapped_by: dict[str, str] = {}
        self._first_words: dict[str, tuple[str, str]] = {}

    def seated(self, entry: Entry, filed: Filed, sealed: SealedPacket) -> SealedPacket:
        """A second packet under one name gets a name of its own, and no voice."""
        filings = self._filings.setdefault(filed.seat.casefold(), [])
        if filings and filed.seal not in self._filed:
            first = next(name for name in self._state.packets if name.casefold() == filed.seat.casefold())
            self._filed[filed.seal] = sealed.as_second(with_tail(filed.seat, filed.seal), first)
            self._state.merge_notes.append(
                f"{entry.by} filed as {filed.seat} while another clone did. That packet is kept as "
                f"{self._filed[filed.seal].author.name}, and does not count as a second voice."
            )
        seated = self._filed.setdefault(filed.seal, sealed)
        if seated.second_of:
            ids = {old.id: new.id for old, new in zip(sealed.statements, seated.statements, strict=True)}
            self._renamings.append(Renaming(entry.id, tuple(filings), ids, {filed.seat: seated.author.name}))
        filings.append(entry.id)
        return seated

    def drafted(self, entry: Entry, what: Drafted) -> Joined | Drafted | None:
        earlier = tuple(self._drafts)
        self._drafts.append(entry.id)
        if not earlier:
            self._standing_draft = entry.id
            self._placed(entry, what.seats, what.rows)
            return what
        ids = self._adopt(entry, earlier, what.rows, "drafted the map")
        seats = [seat for seat in what.seats if seat not in self._mapped_by]
        arrivals = tuple(filter(None, (_arrival(row, ids[row.id], seats) for row in what.rows)))
        self._placed(entry, seats, _new_rows(arrivals))
        self._state.mapped_seats.update(seats)
        fields = {name: getattr(what, name) for name in ("asides", "notes", "clerk_failure")}
        return Joined(seat=seats[0], arrivals=arrivals, **fields) if seats else None

    def joined(self, entry: Entry, what: Joined) -> Joined | None:
        if first := self._mapped_by.get(what.seat):
            self._adopt(entry, (first,), _new_rows(what.arrivals), f"put {what.seat}'s packet on the map")
            return None
        self._placed(entry, [what.seat], _new_rows(what.arrivals))
        return what

    def redrafted(self, entry: Entry, what: Redrafted) -> Redrafted | None:
        if not self._state.saw(entry.id, self._standing_draft):
            self._adopt(entry, (self._standing_draft,), _new_rows(what.arrivals), "drafted the map again")
            return None
        self._standing_draft = entry.id
        self._placed(entry, [], _new_rows(what.arrivals))
        return what

    def _placed(self, entry: Entry, seats: Iterable[str], rows: Iterable[Row]) -> None:
        self._mapped_by |= dict.fromkeys(seats, entry.id)
        self._first_words |= {row.id: _words(row) for row in rows}

    def _adopt(self, entry: Entry, earlier: tuple[str, ...], rows: Iterable[Row], did: str) -> dict[str, str]:
        """What was done to one of its rows holds for the row with the same words, and for no other."""
        by_words = {words: key for key, words in self._first_words.items()}
        ids = {
            row.id: row.id
            if self._first_words.get(row.id) == _words(row)
            else by_words.get(_words(row)) or with_tail(row.id, entry.id)
            for row in rows
        }
        if renamed := with_their_items(ids):
            self._renamings.append(Renaming(entry.id, earlier, renamed))
            self._state.merge_notes.append(
                f"{entry.by} {did} while another clone did, and the rows differ. The other's rows stand. "
                "Work on a row has followed its words."
            )
        return ids


def _words(row: Row) -> tuple[str, str]:
    return row.kind, row.first_text or row.text


def _new_rows(arrivals: Iterable[Arrival]) -> list[Row]:
    return [each.row for each in arrivals if not each.beside and any(p.link == "own" for p in each.row.positions)]


def _arrival(row: Row, row_id: str, seats: list[str]) -> Arrival | None:
    """What these seats say on a row of the second draft."""
    positions = tuple(position for position in row.positions if position.seat in seats)
    remarks = tuple(remark for remark in row.remarks if remark.seat in seats)
    beside = next((p.statement for p in row.positions if p.link == "own" and p.seat not in seats), None)
    arriving = row.changed(id=row_id, positions=positions, remarks=remarks)
    return Arrival(row=arriving, beside=beside) if positions or remarks else None
