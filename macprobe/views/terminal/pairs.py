"""A finding's pages, before and after."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.errors import CheckFailed
from macprobe.records.dive import DiveState
from macprobe.views.model.pairs import NOT_AT_HAND, CitedPair, PairsView, PairView
from macprobe.views.terminal.layout import BLANK, SideBySide, heading, stack

PIXELS_HIGH = 40


def row_pairs(state: DiveState, row_id: str, raw: Path) -> list[RenderableType]:
    return [_pair(cited, raw) for cited in PairsView(state).beside(row_id)]


def page_pairs(page: PairView, raw: Path) -> Group:
    changed = (CitedPair(page, shot, None) for shot in page.record.screenshots if shot.changed)
    pictures = (part for each in changed for part in (BLANK, Text(each.words, "muted"), _pictures(each, raw)))
    return stack([heading("Before and after"), Text(page.source, "bold"), *map(Text, page.account), *pictures])


def _pair(cited: CitedPair, raw: Path) -> Group:
    notes = (Text(note, "muted") for note in cited.page.brief_notes)
    return stack([BLANK, heading("Before and after"), Text(cited.words), _pictures(cited, raw), *notes])


def _pictures(cited: CitedPair, raw: Path) -> RenderableType | None:
    from macprobe.views.pair_pictures import SIDES, pair_image
    from macprobe.views.terminal.picture import Sketch

    if not cited.shot:
        return None
    cards = []
    for side in SIDES:
        try:
            shown: RenderableType = Sketch(pair_image(raw, cited.shot, cited.place, side), PIXELS_HIGH)
        except CheckFailed:
            shown = Text(NOT_AT_HAND, "muted")
        cards.append(Group(Text(side, "bold"), shown))
    return SideBySide(cards)
