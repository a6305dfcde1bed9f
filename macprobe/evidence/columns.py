"""Tables as text in which every cell keeps its column, empty or not."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

MAX_WRAPPED_LINES = 8


class Cell(NamedTuple):
    """Words on one line of a page with no wide gap or rule between them."""

    left: float
    right: float
    text: str
    ruled: bool = False
    """It reaches from one drawn rule to the next."""

    def overlap(self, other: "Cell") -> float:
        """Negative if they are apart."""
        return min(self.right, other.right) - max(self.left, other.left)


Row = list[Cell]


def table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def page_lines(rows: list[Row]) -> Iterator[str]:
    start = 0
    while start < len(rows):
        block = rows[start : _table_end(rows, start)]
        start += len(block)
        if max(map(len, block)) > 1 and len(block) > 1:
            columns = _columns(block)
            yield from (table_row(_placed(row, columns)) for row in block)
        else:
            yield from (" ".join(cell.text for cell in row) for row in block)


def _table_end(rows: list[Row], start: int) -> int:
    """A table runs on through lines of one cell, until one lies across its columns."""
    widest, end, ruled = rows[start], start + 1, rows[start][0].ruled
    for at in range(start + 1, len(rows) if ruled or len(widest) > 1 else 0):
        row = rows[at]
        if row[0].ruled != ruled:
            break
        if ruled or len(row) > 1:
            widest, end = max(widest, row, key=len), at + 1
        elif at - end >= MAX_WRAPPED_LINES or sum(row[0].overlap(cell) > 0 for cell in widest) > 1:
            break
        elif row[0].left > widest[0].right:  # at the margin, a last line would read the same as prose
            end = at + 1
    return end


def _columns(block: list[Row]) -> Row:
    """The fullest rows say where the columns are. A cell that lies across two widens neither."""
    columns: Row = []
    for cell in (cell for row in sorted(block, key=len, reverse=True) for cell in row):
        under = [at for at, column in enumerate(columns) if cell.overlap(column) > 0]
        if not under:
            columns.append(cell)
        elif len(under) == 1:
            column = columns[under[0]]
            columns[under[0]] = Cell(min(cell.left, column.left), max(cell.right, column.right), "")
    columns.sort()
    # A heading set left over numbers set right overlaps none of them, but no row has both.
    used = [{_column_of(cell, columns) for cell in row} for row in block]
    fullest = max(map(len, block))
    while len(columns) > fullest and (at := _split_column(used, columns)) is not None:
        columns[at : at + 2] = [Cell(columns[at].left, columns[at + 1].right, "")]
        used = [{_column_of(cell, columns) for cell in row} for row in block]
    return columns


def _split_column(used: list[set[int]], columns: Row) -> int | None:
    """The closest two neighbours that no row fills together, one of which the first row has no heading for."""
    pairs = [at for at in range(len(columns) - 1) if not any({at, at + 1} <= row for row in used)]
    headed = [at for at in pairs if used[0] & {at, at + 1}]
    return max(headed, key=lambda at: columns[at].overlap(columns[at + 1]), default=None)


def _column_of(cell: Cell, columns: Row) -> int:
    return max(range(len(columns)), key=lambda at: min(cell.overlap(columns[at]), 1e-6))


def _placed(row: Row, columns: Row) -> list[str]:
    texts = [""] * len(columns)
    for cell in row:
        texts[_column_of(cell, columns)] += f" {cell.text}"
    return texts
