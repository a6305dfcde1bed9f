"""The earlier dive's rulings, parkings and sortings, as edits that could be made to this map."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.follow_up.changes import Pair, changes
from macprobe.records.map.calls import SIDE_WORDS
from macprobe.records.map.edits import Move, Rule, Sort
from macprobe.records.map.row import DECISION
from macprobe.records.map.wording import side_name
from macprobe.records.text import one_line

CallKind = Literal["ruling", "parking", "sorting"]


class Offer(NamedTuple):
    pair: Pair
    kind: CallKind
    does: str
    edit: Rule | Move | Sort


def offers(state: DiveState) -> list[Offer]:
    """At most one of a kind for each row, and none where the row has such a call already."""
    found: dict[tuple[str, CallKind], Offer] = {}
    for pair in changed.pairs if (changed := changes(state)) else ():
        for offer in (*_ruling(state, pair), *_parking(state, pair), *_sorting(state, pair)):
            found.setdefault((pair.row.id, offer.kind), offer)
    return list(found.values())


def _ruling(state: DiveState, pair: Pair) -> Iterator[Offer]:
    row, ruling = pair.row, pair.earlier.ruling
    if not ruling or row.ruling:
        return
    side = ruling.side and (_option_now(state, ruling.side) if row.id == DECISION else pair.side_now(ruling.side))
    if side or not (ruling.side or row.needs_side):
        edit = Rule(rows=(row.id,), side=side, why=_credited(state, pair, ruling.by, ruling.why))
        yield Offer(pair, "ruling", f"Rule {side_name(state, side)}" if side else "Rule in the same words", edit)


def _parking(state: DiveState, pair: Pair) -> Iterator[Offer]:
    if (parking := pair.earlier.parking) and not pair.row.overrule:
        edit = Move(rows=(pair.row.id,), bucket="out", why=_credited(state, pair, parking.by, parking.why))
        yield Offer(pair, "parking", "Park", edit)


def _sorting(state: DiveState, pair: Pair) -> Iterator[Offer]:
    if not (sorting := pair.earlier.sorting) or pair.row.sorting or not pair.row.needs_side:
        return
    options = tuple(sorted(filter(None, (_option_now(state, option) for option in sorting.options))))
    if options or not sorting.options:  # none would mean all
        side: Literal["for", "against"] = "for" if pair.side_now(sorting.side) == "for" else "against"
        why = _credited(state, pair, sorting.by, "Sorted as before.")
        edit = Sort(rows=(pair.row.id,), reports=sorting.reports, options=options, side=side, why=why)
        of = f" of {', '.join(options)}" * bool(options)
        yield Offer(pair, "sorting", f"Sort as a {sorting.reports}{of} if {SIDE_WORDS[side]}", edit)


def _option_now(state: DiveState, earlier: str) -> str | None:
    """Options are known by their words, since a brief may list them in another order."""
    assert state.compared
    words = state.compared.options.get(earlier, "")
    return next((key for key, option in state.brief.options_by_id.items() if same_words(option, words)), None)


def same_words(one: str, other: str) -> bool:
    """Signs count: "x > 1" is not "x < 1"."""
    return one_line(one).casefold().rstrip(".") == one_line(other).casefold().rstrip(".")


def _credited(state: DiveState, pair: Pair, by: str, why: str) -> str:
    return f"{why} (From {by}'s call on {pair.earlier.id} of {state.follows}.)"
