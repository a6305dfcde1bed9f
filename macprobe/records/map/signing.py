"""What a signature covers. A late packet that contests nothing, staffing and a verdict leave it as it is."""

from macprobe.records.base import digest
from macprobe.records.map.row import Row, Rows


def calls_digest(rows: Rows, edited: Rows) -> str:
    calls = {key: _calls(row) for key, row in edited.items() if key in rows}
    return digest([calls, sorted(side.entry for row in rows.values() for each in row.conflicts for side in each.sides)])


def _calls(row: Row) -> object:
    placed = [each for each in row.positions if each.link == "integrator" or each.corrected_from]
    return [
        row.text,
        row.ruling and row.ruling.model_dump(mode="json", include={"by", "why", "side"}),
        row.overrule and row.overrule.bucket,
        row.sorting and row.sorting.model_dump(mode="json", include={"reports", "options", "side"}),
        row.part_of,
        sorted((each.statement, each.side) for each in placed),
    ]
