"""The lines of the stance matrix: a row for each proposition, a column for each seat."""

from collections.abc import Collection, Sequence
from functools import partial

from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.map.calls import Bucket
from macprobe.records.map.row import BUCKETS, DECISION, Row
from macprobe.records.map.wording import words_of
from macprobe.tui.widgets.cursor_list import ListLine, fitted
from macprobe.views.model.rows import RowView
from macprobe.views.model.seats import letters
from macprobe.views.terminal import marks


def matches(state: DiveState, row: Row, search: str) -> bool:
    """Whether the row has every word, in its text, its status, its seats or their words and citations."""
    facts = [row.id, row.reading, row.bucket, row.status, "blocking" if row.blocking else row.severity]
    for position in row.positions:
        facts += [position.seat, words_of(state, position)]
        facts += [f"{cited.place} {cited.verdict}" for cited in state.statements[position.statement].citations]
    text = "\n".join(facts).casefold()
    return all(word in text for word in search.casefold().split())


def by_bucket(rows: Sequence[Row]) -> dict[Bucket, list[Row]]:
    buckets: dict[Bucket, list[Row]] = {bucket: [] for bucket in BUCKETS}
    for row in rows:
        buckets[row.bucket].append(row)
    return buckets


def columns(state: DiveState) -> Text:
    return Text("".join(f" {letter}" for letter in letters(state).values()) + " ", "muted.bold")


def bucket_lines(state: DiveState, buckets: dict[Bucket, list[Row]], selected: Collection[str]) -> list[ListLine]:
    """Every bucket under its heading."""
    lines = []
    for bucket, rows in buckets.items():
        title = Text.assemble((bucket.upper(), bucket), (f" {len(rows)}", "muted"))
        lines += [
            ListLine(None, partial(fitted, title, columns(state) if rows else Text())),
            *row_lines(state, rows, selected),
        ]
        lines.append(ListLine(None, lambda _: Text()))
    return lines[:-1]


def row_lines(state: DiveState, rows: Sequence[Row], selected: Collection[str]) -> list[ListLine]:
    return [ListLine(row.id, partial(_draw, state, row, selected)) for row in rows]


def _draw(state: DiveState, row: Row, selected: Collection[str], width: int) -> Text:
    lead = Text("◉ ", "accent.bold") if row.id in selected else marks.gravity(row)
    label, shown = ("Decision: " * (row.id == DECISION), "violet"), RowView.of(state, row)
    words = Text.assemble(lead, " ", label, marks.wording(shown, 300, "muted" if row.bucket == "out" else ""))
    return fitted(words, Text.assemble(_status(row), " ", marks.stances(shown), " "), width)


def _status(row: Row) -> Text:
    if row.status != "open":
        return Text(f" {row.status}", marks.STATUS_STYLES[row.status])
    if row.overrule:
        return Text(" moved", "accent")
    return Text(" out?", "muted") if row.excluded_by and row.bucket != "out" else Text()


def bucket_tabs(buckets: dict[Bucket, list[Row]], current: Bucket) -> list[tuple[str, Text]]:
    tabs = []
    for bucket, rows in buckets.items():
        label = Text(f" {bucket.upper()} {len(rows)} ", bucket if rows else "muted")
        label.stylize("reverse" if bucket == current else "")
        tabs.append((str(bucket), label))
    return tabs
