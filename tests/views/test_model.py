import re
import shutil
from pathlib import Path

import pytest
from rich.console import Console

from macprobe import Project
from macprobe.records.map.edits import Reword, Rule
from macprobe.views.documents import markdown_report
from macprobe.views.html import html_report
from macprobe.views.terminal.palette import DARK
from macprobe.views.terminal.rows import row_detail


@pytest.fixture
def dive(shop):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1-four-seats", shop.root / "dives/example")
    with Project.open(shop.root) as project:
        yield project.dive("example")


def a_claim(view):
    return next(row for row in view.rows if row.record.kind == "claim" and not row.record.is_false)


def test_a_view_stays_as_it_was_and_never_shows_a_rejected_statement_bare(dive):
    row, unread = a_claim(dive.view()), dive.view()
    dive.apply(Rule(rows=(row.id,), side="against", why="It is not so."))
    assert unread.rows_by_id[row.id].text == row.text
    assert dive.view().rows_by_id[row.id].text == f"False: {row.text}"


def test_every_format_puts_opposed_positions_next_to_each_other(dive):
    row = dive.view().rows_by_id["decision"]
    assert [position.side.id for position in row.positions] == ["o1", "o2", "o1", "o2"]
    seats = [position.seat.name for position in row.positions]

    console = Console(width=300, theme=DARK.styles())
    with console.capture() as printed:
        console.print(row_detail(dive.state, row.record))
    markdown = markdown_report(dive.state).partition("# Map")[2].partition("### decision")[2]
    html = html_report(dive.state).partition('id="row-decision"')[2]
    assert re.findall(r"[A-D] (\w+) anthropic", printed.get()) == seats
    assert re.findall(r"^- \*\*(\w+)\*\*", markdown, re.MULTILINE)[:4] == seats
    assert re.findall(r'class="who"><b>(\w+)', html)[:4] == seats


def test_exports_show_code_spans_as_code_and_the_rest_as_text(dive):
    dive.apply(Reword(rows=(a_claim(dive.view()).id,), text="`a[0] <b>` fails <i> `"))
    assert r"`a[0] <b>` fails \<i> \`" in markdown_report(dive.state)
    assert '<code class="span">a[0] &lt;b&gt;</code> fails &lt;i&gt; `' in html_report(dive.state)
