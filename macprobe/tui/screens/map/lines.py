"""Each row's lines in the matrix. An edit changes few rows, so the lines of the others are kept."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.row import DECISION, FALSE, Row
from macprobe.records.text import clip
from macprobe.tui.widgets.cursor_list import ListLine, fitted
from macprobe.views.model.rows import RowView
from macprobe.views.terminal import marks

LONGEST = 300


class Look(NamedTuple):
    """What the screen adds to a row."""

    width: int
    roomy: bool
    tick: str
    new: bool


class ListedRow:
    def __init__(self, view: RowView) -> None:
        self.view = view
        self.signs = view.marks, marks.gravity(view.record).plain, view.record.kind
        """Rows that are alike in these need the same legend."""
        self.commented = bool(view.comments)
        self._look: Look | None = None
        self._lines: list[ListLine] = []

    def lines(self, look: Look) -> list[ListLine]:
        if look != self._look:
            self._look, self._lines = look, list(_lines(self.view, look))
        return self._lines


class ListedRows:
    def __init__(self) -> None:
        self.by_id: dict[str, ListedRow] = {}
        self._besides: object = None

    def follow(self, state: DiveState) -> None:
        """Besides the row itself, its lines show the panel, its checks and its comments."""
        besides, commented = (list(state.panel), list(state.packets), dict(state.checks)), state.team.comments
        kept, self._besides = self.by_id if besides == self._besides else {}, besides

        def listed(row: Row) -> ListedRow:
            old = kept.get(row.id)
            same = old and (old.view.record is row or old.view.record == row)
            if old and same and not (row.id in commented or old.commented):
                return old
            return ListedRow(RowView.of(state, row))

        self.by_id = {key: listed(row) for key, row in state.map.rows.items()}

    def for_legend(self) -> list[RowView]:
        return list({each.signs: each.view for each in self.by_id.values()}.values())


def _lines(row: RowView, look: Look) -> Iterator[ListLine]:
    """Words that do not fit go on to a second line. A small screen spares the decision's, which are known."""
    indent = "  ↳ " * bool(row.record.context.cause)
    lead = Text.assemble(marks.gravity(row.record), " ", (look.tick, "accent.bold"), (indent, "muted"))
    right = Text.assemble(("  new" * look.new, "accent.bold"), marks.flags(row), " ", marks.stances(row), " ")
    words, room = _words(row), look.width - 1 - lead.cell_len - right.cell_len
    first, rest = (words, None) if row.id == DECISION and not look.roomy else _broken(words, room)
    yield ListLine(row.id, partial(fitted, lead + first, right))
    if rest:
        under = Text(" " * (len(row.marks) * 2 + 2))
        yield ListLine(row.id, partial(fitted, Text(" " * lead.cell_len) + rest, under))


def _words(row: RowView) -> Text:
    record = row.record
    return Text.assemble(
        ("Decision: " * (row.id == DECISION), "violet"),
        (FALSE * record.is_false, "bad"),
        (clip(record.title or record.text, LONGEST), "muted" if row.bucket == "out" or row.avoided else ""),
    )


def _broken(words: Text, room: int) -> tuple[Text, Text]:
    """At the last space that leaves the first part room."""
    space = words.plain.rfind(" ", 0, max(room + 1, 0))
    return (words[:space], words[space + 1 :]) if words.cell_len > room and space > 0 else (words, Text())
