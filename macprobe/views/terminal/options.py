"""The options side by side, each with its problems and its benefits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from macprobe.records.text import clip, counted
from macprobe.views.model import DiveView
from macprobe.views.model.options import OptionView
from macprobe.views.model.rows import RowView, Side
from macprobe.views.terminal import marks
from macprobe.views.terminal.layout import BLANK, SideBySide, hanging, heading

LEAST_WIDTH = 24
NAME_CHARS = 120


def options_page(dive: DiveView) -> Group:
    parts: list[RenderableType] = [_Comparison([(each.side, each) for each in dive.options if each.side])]
    for general in (each for each in dive.options if not each.side):
        parts += [BLANK, heading("Whatever is chosen")]
        parts += [_problems(general)] * bool(general.problems) + [_benefits(general)] * bool(general.benefits)
    if (answer := dive.headline.answer) and (
        untold := [row for row in answer.blockers if not row.reports] + [*answer.unsorted]
    ):
        parts += [BLANK, Text(f"Not shown: {counted(len(untold), 'finding')} of unknown kind.", "caution")]
    return Group(*parts)


@dataclass
class _Comparison:
    """Problems stand beside problems, and benefits beside benefits."""

    options: Sequence[tuple[Side, OptionView]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        abreast = max(2, options.max_width // LEAST_WIDTH)
        for start in range(0, len(self.options), abreast):
            shown = self.options[start : start + abreast]
            cards = [Group(*_head(side, option)) for side, option in shown]
            if any(option.problems or option.benefits for _, option in shown):
                cards += [part(option) for part in (_problems, _benefits) for _, option in shown]
            if any(option.conditions for _, option in shown):
                cards += [Group(*map(marks.condition, option.conditions)) for _, option in shown]
            yield from [BLANK] * bool(start)
            yield SideBySide(cards, least_width=1, most=len(shown))


def _head(side: Side, option: OptionView) -> Iterator[RenderableType]:
    yield Text(clip(side.name, NAME_CHARS), marks.side_style(side.id))
    backers = f"Chosen by {', '.join(option.backers) or 'no seat'}"
    yield Text.assemble(("✓ Stands. " * option.chosen, "good.bold"), (backers, "muted"))
    if option.conditions:
        yield Text(f"with {counted(len(option.conditions), 'condition')}, below", "caution")


def _problems(option: OptionView) -> Group:
    return _listed("problem", "bad", option.problems)


def _benefits(option: OptionView) -> Group:
    return _listed("benefit", "good", option.benefits)


def _listed(kind: str, style: str, rows: Sequence[RowView]) -> Group:
    if not rows:
        return Group(Text(f"No {kind} raised", "muted"))
    lines = hanging(((_bullet(row), _finding(row)) for row in rows), gap=1)
    return Group(Text(counted(len(rows), kind).capitalize(), f"{style}.bold"), lines)


def _bullet(row: RowView) -> Text:
    gravity = marks.gravity(row.record)
    return gravity if gravity.plain.strip() else Text("· ", "muted")


def _finding(row: RowView) -> Text:
    backing = "disputed" if row.record.contested else counted(len(row.record.blind_seats), "seat")
    return Text.assemble(row.finding, (f" ({backing})", "muted"), marks.flags(row, with_kind=False))
