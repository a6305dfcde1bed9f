"""A follow-up's map beside the earlier one."""

from collections.abc import Callable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.records.dive import DiveState
from macprobe.records.follow_up import EarlierRow
from macprobe.records.follow_up.changes import GONE_MEANS, Changes, Pair, changes
from macprobe.records.follow_up.offers import Offer, offers
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.row import Row
from macprobe.records.map.wording import side_name
from macprobe.records.standing import progress
from macprobe.records.text import counted
from macprobe.views.model.summary.progress import since_last_review
from macprobe.views.model.summary.shape import excerpt
from macprobe.views.terminal.layout import BLANK, SideBySide, hanging, heading, stack

LISTED = 8
_HOW = {"words": "the brief's words", "lines": "the same cited lines", "likeness": "likeness alone"}


def changes_line(state: DiveState, changed: Changes) -> Text:
    offered = f" · {counted(len(found), 'call')} offered" if (found := offers(state)) else ""
    counts = progress(state).counts if state.review else changed.counts
    return Text.assemble(("Since last time: ", "muted"), (counts, "bold"), (offered, "accent"))


def changes_page(state: DiveState, *, in_full: bool = False) -> Iterator[RenderableType]:
    if not (changed := changes(state)):
        return
    if state.review:
        yield from _progress_page(state)
        return
    lists = {
        ("new", "caution"): [(row.id, row.label) for row in changed.new],
        ("still there", "bold"): [(each.row.id, f"{each.row.label} (was {each.earlier.id})") for each in changed.still],
        ("gone", "muted"): [(f"was {row.id}", row.label) for row in changed.gone],
    }
    lines: list[tuple[Text, Text]] = []
    for (status, style), rows in lists.items():
        shown = rows if in_full else rows[:LISTED]
        lines += [(Text.assemble((f"{status:12}", style), (key, "muted")), Text(words)) for key, words in shown]
        lines += [(BLANK, Text(f"and {len(rows) - len(shown):,} more", "muted"))] * (len(shown) < len(rows))
    yield from (BLANK, heading(f"Since {state.follows}: {changed.counts}", "accent.bold"), hanging(lines))
    yield Text(f"Rows are matched by code, which can err. {GONE_MEANS}", "muted")
    if found := offers(state):
        yield Text(f"{counted(len(found), 'earlier call')} offered. See: macprobe map carry {state.id}", "accent")


def _progress_page(state: DiveState) -> Iterator[RenderableType]:
    part = since_last_review(state)
    yield from (BLANK, heading(part.heading, "accent.bold"))
    yield from (Text.assemble(each.text, (f" ({each.note})" * bool(each.note), "muted")) for each in part.entries)


def offers_page(state: DiveState) -> RenderableType:
    if not (found := offers(state)):
        return Text("No earlier call is offered.")
    parts: list[RenderableType] = []
    for pair in {each.pair.row.id + each.pair.earlier.id: each.pair for each in found}.values():
        parts += [heading(pair.row.id, "accent.bold"), pair_page(state, pair, found, lambda each: each.kind), BLANK]
    return Group(*parts, Text(f"Take a row's with: macprobe map carry {state.id} ROW", "muted"))


def pair_page(state: DiveState, pair: Pair, found: Sequence[Offer], key: Callable[[Offer], str]) -> Group:
    """`key` names what takes an offer."""
    turned = ", and worded the other way round" * pair.reversed
    own = [each for each in found if each.pair == pair]
    return Group(
        hanging((Text(key(each), "accent.bold"), Text(each.does, "bold")) for each in own),
        Text(f"Matched by {_HOW[pair.how]}{turned}.", "caution" if turned else "muted"),
        SideBySide([earlier_card(state, pair.earlier), later_card(state, pair.row)]),
    )


def earlier_card(state: DiveState, row: EarlierRow) -> Group:
    held = _held_earlier(state, row)
    calls = [
        held and f"Held: {held}",
        row.ruling and f"Ruled by {row.ruling.by}: {row.ruling.why}",
        row.parking and f"Parked by {row.parking.by}: {row.parking.why}",
        row.sorting and f"Sorted as a {row.sorting.reports} by {row.sorting.by}",
    ]
    return _card(f"Earlier, {row.id}", row.text, [call for call in calls if call])


def _held_earlier(state: DiveState, row: EarlierRow) -> str | None:
    assert state.compared
    return (state.compared.options | SIDE_WORDS).get(row.held or "")


def later_card(state: DiveState, row: Row) -> Group:
    stances = ", ".join(f"{seat} {SIDE_WORDS.get(side, side)}" for seat, side in row.stances().items())
    held = f"Held: {side_name(state, row.held)}" if row.held else ""
    return _card(f"Now, {row.id}", row.text, [each for each in (stances, held, *row.calls()) if each])


def _card(title: str, words: str, notes: Sequence[str]) -> Group:
    return stack([Text(title, "muted.bold"), Text(excerpt(words, 400)), *(Text(excerpt(n), "muted") for n in notes)])


def standing_line(state: DiveState, row: Row) -> Text | None:
    """For a row's own page."""
    if not (changed := changes(state)):
        return None
    if pair := next((each for each in changed.pairs if each.row.id == row.id), None):
        words = f": {pair.earlier.label}" * (pair.how != "words")
        held = f", held {side}" if (side := _held_earlier(state, pair.earlier)) else ""
        return Text(f"Last time {pair.earlier.id}{held}{words}", "muted", no_wrap=True, overflow="ellipsis")
    return Text("New since last time.", "caution")
