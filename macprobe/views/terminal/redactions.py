"""What was redacted: where and of what kind, never the value."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from macprobe.records.passage import line_label
from macprobe.records.text import counted
from macprobe.views.terminal.layout import listing, stack

if TYPE_CHECKING:
    from macprobe.evidence.survey import Survey

MOST_LISTED = 500


def redactions_line(survey: "Survey") -> str:
    total = sum(map(len, survey.found.values()))
    line = f"{counted(total, 'value')} redacted in {counted(len(survey.found), 'source')}." if total else "None found."
    later = f" {counted(survey.unsearched, 'more file')} will be redacted as seats read them."
    return line + later * bool(survey.unsearched)


def redactions_table(survey: "Survey", most: int = MOST_LISTED) -> Group:
    rows = [(source, line_label(each.line), each.kind) for source, found in survey.found.items() for each in found]
    table = listing("Source", "Line", "Kind")
    for row in rows[:most]:
        table.add_row(*map(Text, row))
    rest = Text(f"and {len(rows) - most:,} more", "muted") if len(rows) > most else None
    return stack([table if rows else None, rest])
