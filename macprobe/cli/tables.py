"""The lists that only the command line prints."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.text import Text

from macprobe.records.text import counted, plain
from macprobe.views.terminal.layout import BLANK, hanging, heading, listing, stack

if TYPE_CHECKING:
    from macprobe.engine.checkups import Checkup
    from macprobe.engine.verify import Verification

_SIGNS = {"ok": ("✓ ", "good"), "note": ("! ", "caution"), "broken": ("✗ ", "bad")}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], styles: Sequence[str] = ()) -> RenderableType:
    """`styles` are those of the first columns."""
    listed, styles = listing(*headings), [*styles, *[""] * (len(headings) - len(styles))]
    for row in rows:
        listed.add_row(*map(Text, row, styles))
    return listed


def settings(shown: Mapping[str, Mapping[str, Any]]) -> RenderableType:
    rows = [(name, _as_toml(setting["value"]), setting["from"]) for name, setting in shown.items()]
    return table(("Setting", "Value", "From"), rows, ("bold", "", "muted"))


def checkups(found: Sequence["Checkup"]) -> RenderableType:
    rows = hanging([(Text.assemble(_SIGNS[c.status], (c.part, "bold")), Text(plain(c.finding))) for c in found])
    mends = [
        stack([BLANK, heading(f"To mend the {c.part}"), _for_copying("\n".join(c.commands))])
        for c in found
        if c.commands
    ]
    return stack([rows, *mends])


def ending(conversations: Sequence["Checkup"], report: str) -> RenderableType:
    held = [BLANK, checkups(conversations)] if conversations else []
    return stack([*held, BLANK, heading("Safe to paste into a bug report"), _for_copying(report)])


def _for_copying(lines: str) -> Text:
    return Text(lines, no_wrap=True, overflow="ignore")


def verification(found: "Verification") -> RenderableType:
    checked = ", ".join(counted(number, what) for what, number in found.checked.items()) or "nothing"
    lines = [(f"Problem: {problem}", "caution") for problem in found.problems]
    lines += [(f"Note: {note}", "muted") for note in found.notes]
    lines.append((f"Checked {checked}." + " No problem found." * (not found.problems), ""))
    return Text("\n").join(Text(plain(line.replace(f"{found.folder}/", "")), style) for line, style in lines)


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name} = {_as_toml(each)}" for name, each in value.items())
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)
