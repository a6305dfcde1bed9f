"""An edit follows its row to where a merge has taken it."""

from collections.abc import Iterator
from typing import NamedTuple

from macprobe.records.map.edits import Correct, Edit, Rule, Sort, Staff
from macprobe.records.map.row import Row, Rows, opposite

FirstStatements = dict[str, tuple[str, str] | None]
"""For each row that there ever was, its first statement and that statement's side."""


class Home(NamedTuple):
    id: str
    flipped: bool = False
    """It says the opposite of the row that was asked for."""


class Trail:
    def __init__(self, firsts: FirstStatements) -> None:
        self._firsts = firsts
        self.merged: dict[str, tuple[Row, Home]] = {}
        """Each row that was merged away, as it then was, and where it went."""

    def merges_of(self, row_id: str) -> list[Home]:
        homes = [Home(row_id)]
        while homes[-1].id in self.merged:
            _, into = self.merged[homes[-1].id]
            homes.append(Home(into.id, into.flipped != homes[-1].flipped))
        return homes[1:]

    def home(self, row_id: str, rows: Rows) -> Home | None:
        """The row itself, or the one that has taken it in."""
        if row_id in rows:
            return Home(row_id)
        merged = [home for home in self.merges_of(row_id) if home.id in rows]
        return merged[0] if merged else self.of_first_statement(row_id, rows)

    def of_first_statement(self, row_id: str, rows: Rows) -> Home | None:
        if not (first := self._firsts.get(row_id)):
            return None
        placed = ((row, each) for row in rows.values() for each in row.positions if each.statement == first[0])
        return next((Home(row.id, each.side != first[1]) for row, each in placed), None)

    def followed(self, edit: Edit, origin: str, home: Home) -> Iterator[Edit]:
        """The part of an edit that is about one row, as it applies at that row's home."""
        update: dict[str, object] = {"rows": (home.id,)}
        if isinstance(edit, Staff):
            update["staffings"] = (edit.staffings[edit.rows.index(origin)],)
        if isinstance(edit, Rule | Sort | Correct) and edit.side and home.flipped:
            update["side"] = opposite(edit.side)
        if isinstance(edit, Correct) and origin in self.merged:  # the seat may have said more on the other row
            said = [each for each in self.merged[origin][0].positions if edit.who in (each.seat, each.statement)]
            yield from (edit.model_copy(update=update | {"who": each.statement}) for each in said)
        else:
            yield edit.model_copy(update=update)
