"""The stance matrix: a row for each proposition, a column for each seat, under the heading of its section."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.row import Row
from macprobe.records.map.wording import cited_for, words_of
from macprobe.records.text import counted
from macprobe.tui.screens.map.lines import ListedRows, Look
from macprobe.tui.widgets.cursor_list import CursorList, ListLine, fitted
from macprobe.views.model.rows import RowView
from macprobe.views.model.seats import letters
from macprobe.views.model.sections import SECTIONS, Section, by_section

FOLDS: dict[str, Section] = {"fold:questions": "questions", "fold:out": "out"}
"""The sections that start closed, by the key of their heading."""


class Matrix(CursorList):
    def __init__(self, state: DiveState, new_rows: set[str]) -> None:
        super().__init__(id="matrix")
        self._state, self._new_rows = state, new_rows
        self.sections: dict[Section, list[Row]] = {}
        self.listed = ListedRows()
        self.selected: set[str] = set()
        self.search = ""
        self._shut = set(FOLDS.values())
        self._headings: dict[Section, int] = {}
        self._listed_for = 0

    @property
    def rows(self) -> list[Row]:
        """All that the filter lets through, even in a closed fold."""
        return [row for rows in self.sections.values() for row in rows]

    @property
    def row(self) -> Row | None:
        return self._state.map.rows.get(self.cursor or "")

    @property
    def fold(self) -> Section | None:
        """The section whose heading the cursor is on."""
        return FOLDS.get(self.cursor or "")

    @property
    def _roomy(self) -> bool:
        return self.screen.has_class("wide")

    def follow(self, state: DiveState, cursor: str | None = None) -> None:
        self._state = state
        self.listed.follow(state)
        found = {name: list(filter(self._matches, rows)) for name, rows in by_section(state.map.rows).items()}
        self.sections = {name: rows for name, rows in found.items() if rows}
        self._shut -= {self._section_at(key) for key in self._new_rows if not self._headings}
        self.selected &= {row.id for row in self.rows}
        self.relist(cursor or self.cursor)

    def relist(self, cursor: str | None = None) -> None:
        """A fold opens if the cursor goes into it."""
        self._shut -= {self._section_at(cursor)} if cursor not in FOLDS else set()
        self._listed_for = self.scrollable_content_region.width
        lines: list[ListLine] = []
        self._headings = {}
        for name, rows in self.sections.items():
            lines += [ListLine(None, lambda _: Text())] * bool(lines and self._roomy)
            self._headings[name] = len(lines)
            lines += self._section_lines(name, rows)
        self.show(lines, cursor or self.cursor)

    def on_resize(self) -> None:
        if self._listed_for != self.scrollable_content_region.width:
            self.relist()
        self.scroll_to(y=0, animate=False, immediate=True)  # it may have scrolled while it was smaller
        self._reveal()

    def toggle_fold(self) -> None:
        self._shut ^= {self.fold} if self.fold else set()
        self.relist()

    def toggle_selected(self) -> None:
        if self.row:
            self.selected ^= {self.row.id}
            self.relist()
            self.action_step(1)

    def step_section(self, step: int) -> None:
        if here := self.fold or self._section_at(self.cursor):
            names = list(self.sections)
            self.relist(self.sections[names[(names.index(here) + step) % len(names)]][0].id)

    def below(self) -> list[str]:
        """The headings that are out of sight below."""
        end = self.scroll_offset.y + self.size.height
        return [_name(name, self.sections[name]).plain for name, line in self._headings.items() if line >= end]

    def _section_at(self, key: str | None) -> Section | None:
        return next((name for name, rows in self.sections.items() if any(row.id == key for row in rows)), None)

    def _matches(self, row: Row) -> bool:
        """Whether the row has every word, in its text, its status, its seats or their words and citations."""
        if not self.search:
            return True
        shown = RowView.of(self._state, row)
        facts = [row.id, row.title, row.reading, row.bucket, row.status, *shown.tags, "blocking" * row.blocking]
        facts += [
            "new" * (row.id in self._new_rows),
            *(f"{each.standing} {each.by} {each.text}" for each in shown.comments),
        ]
        for position in row.positions:
            facts += [position.seat, words_of(self._state, position)]
            facts += [f"{c.place} {c.verdict}" for c in cited_for(self._state, position)]
        text = "\n".join(facts).casefold()
        return all(word in text for word in self.search.casefold().split())

    def _section_lines(self, name: Section, rows: Sequence[Row]) -> Iterator[ListLine]:
        key = None if self.search else next((key for key, fold in FOLDS.items() if fold == name), None)
        closed = bool(key) and name in self._shut
        title = Text.assemble((("▸ " if closed else "▾ ") * bool(key), "muted"), _name(name, rows))
        columns = "".join(f" {letter}" for letter in letters(self._state).values()) + " "
        yield ListLine(key, partial(fitted, title, Text(columns * (not closed), "muted.bold")))
        roomy = self._roomy
        for row in () if closed else rows:
            tick = ("◉ " if row.id in self.selected else "  ") * bool(self.selected)
            yield from self.listed.by_id[row.id].lines(Look(self._listed_for, roomy, tick, row.id in self._new_rows))


def _name(section: Section, rows: Sequence[Row]) -> Text:
    if section == "questions":
        return Text(counted(len(rows), "open question"), section)
    return Text.assemble((SECTIONS[section].upper(), section), (f" {len(rows)}", "muted"))
