"""Verdicts, lengths and costs, case by case and summed."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Group
from rich.table import Table
from rich.text import Text

from macprobe.records.comparison import CRITERIA, Comparison, criterion_words, size_rows, summary, totals
from macprobe.views.terminal.layout import BLANK, heading, listing, stack

_STYLES = {"win": "good", "tie": "", "loss": "bad"}
_LEGEND = "A win or a loss holds in both orders, each time with a found quote. Anything else is a tie, with its cause."


def comparison_page(cases: Sequence[Comparison], folders: Sequence[Path]) -> Group:
    summed = Group(heading(f"All {len(cases)} cases"), _tally(cases), BLANK, _sizes(cases), BLANK)
    return stack([*map(_case, cases, folders), summed if len(cases) > 1 else None, Text(_LEGEND, "muted")])


def _case(case: Comparison, folder: Path) -> Group:
    caveats = (Text(caveat, "caution") for caveat in case.caveats)
    where = Text(f"Reasons and quotes: {folder / 'comparison.md'}", "muted", overflow="ignore", no_wrap=True)
    tables = BLANK, _verdicts(case), BLANK, _sizes([case]), BLANK
    return Group(heading(case.case), Text(summary(case)), *caveats, *tables, where, BLANK)


def _verdicts(case: Comparison) -> Table:
    table = listing(case.subject.name, *(f"against {pair.rival.name}" for pair in case.pairs))
    for criterion in CRITERIA:
        verdicts = (pair.verdicts[criterion] for pair in case.pairs)
        table.add_row(criterion_words(criterion), *(Text(each.words, _STYLES[each.outcome]) for each in verdicts))
    return table


def _tally(cases: Sequence[Comparison]) -> Table:
    summed = totals(cases)
    table = listing("Wins / ties / losses", *(f"against {rival}" for rival in summed))
    for criterion in CRITERIA:
        counts = (" / ".join(map(str, total.outcomes[criterion].values())) for total in summed.values())
        table.add_row(criterion_words(criterion), *counts)
    return table


def _sizes(cases: Sequence[Comparison]) -> Table:
    table = listing("Document", "Words", "Characters", "Tokens", "Cost")
    for column in table.columns[1:]:
        column.justify = "right"
    for row in size_rows(cases):
        table.add_row(*map(Text, row))
    return table
