"""What all edits share."""

from pydantic import Field

from macprobe.errors import BadInput
from macprobe.records.base import Record, Text
from macprobe.records.map.row import Row, Rows


class BaseEdit(Record):
    rows: tuple[Text, ...] = Field(min_length=1)
    why: Text = ""

    def apply(self, rows: Rows, by: str) -> Rows:
        """The edited map, or BadInput saying why the edit cannot be made."""
        return rows | {row.id: self._change(row, by) for row in self._targets(rows)}

    def describe(self) -> str:
        raise NotImplementedError

    def _change(self, row: Row, by: str) -> Row:
        raise NotImplementedError

    def _targets(self, rows: Rows) -> list[Row]:
        if missing := [row_id for row_id in self.rows if row_id not in rows]:
            raise BadInput(f'The map has no row "{missing[0]}".')
        return [rows[row_id] for row_id in dict.fromkeys(self.rows)]

    def _reason(self, doing: str) -> str:
        if not self.why.strip():
            raise BadInput(f"{doing} needs a reason.")
        return self.why.strip()

    @property
    def _names(self) -> str:
        return ", ".join(self.rows)
