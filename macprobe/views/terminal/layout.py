"""Arrangements that the renderables share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

BLANK = Text()


def heading(words: str, style: str = "muted.bold") -> Rule:
    return Rule(Text(words, style), style="faint", align="left")


def stack(parts: Iterable[RenderableType | None]) -> Group:
    return Group(*(part for part in parts if part is not None))


def hanging(pairs: Iterable[tuple[Text, RenderableType]], gap: int = 2) -> Table:
    """Labels on the left, with their text wrapping beside them."""
    table = Table.grid(padding=(0, gap))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for label, body in pairs:
        table.add_row(label, body)
    return table


def listing(*headers: str) -> Table:
    table = Table(box=None, header_style="muted", pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


@dataclass
class SideBySide:
    """As many cards abreast as the width allows, and never fewer than two."""

    cards: Sequence[RenderableType]
    least_width: int = 30
    most: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        abreast = min(self.most or len(self.cards), max(2, options.max_width // self.least_width))
        if not abreast:
            return
        table = Table(box=box.MINIMAL, show_header=False, show_edge=False, show_lines=True, pad_edge=False, expand=True)
        table.border_style = "faint"
        for _ in range(abreast):
            table.add_column(ratio=1, overflow="fold")
        for start in range(0, len(self.cards), abreast):
            table.add_row(*self.cards[start : start + abreast])
        yield table
