"""What colleagues said on a row."""

from collections.abc import Iterator

from rich.text import Text

from macprobe.views.model.rows import RowView

_STYLES = {"comment": "", "objection": "", "withdrawn": "muted", "lapsed": "muted"}


def comments(row: RowView) -> Iterator[Text]:
    for each in row.comments:
        did = (f" {each.did}", "disagree" if each.standing == "objection" else "muted")
        yield Text.assemble((each.by, "bold"), did, (f" ({each.on}): ", "muted"), (each.text, _STYLES[each.standing]))
