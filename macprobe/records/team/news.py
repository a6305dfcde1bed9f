"""What a dive's summary keeps, so that Home can tell anyone what is new and what waits without replaying it."""

from collections.abc import Iterator

from macprobe.records import journal
from macprobe.records.base import Record, Text
from macprobe.records.dive import DiveState
from macprobe.records.exchange import Exchange
from macprobe.records.hardening import HardeningEntry
from macprobe.records.team.entries import Commented, HandedOver, TeamEntry
from macprobe.records.team.names import same_person
from macprobe.records.team.team import ROLE, Comment
from macprobe.records.text import counted

MOST_OF_EACH = 50
ID_CHARS = 12
_ON_THE_MAP = journal.Drafted | journal.Joined | journal.Edited | journal.Undone | journal.Redone | journal.Signed
_LATER = journal.Remarked | journal.Examined | Exchange | journal.Planned | journal.Itemised | journal.Reflected
_NEWS = _ON_THE_MAP | _LATER | TeamEntry | HardeningEntry


class Wait(Record):
    who: Text | None
    """None is anyone, while no person is the Integrator."""
    what: Text
    until_seen: Text = ""
    """An entry, where looking at it is all that is asked."""


class Activity(Record):
    latest: dict[Text, list[Text]]
    """The start of the id of each person's latest entries."""
    waits: list[Wait]


def activity(state: DiveState) -> Activity:
    return Activity(latest=latest_entries(state), waits=list(_waits(state)))


def latest_entries(state: DiveState) -> dict[str, list[str]]:
    by_person: dict[str, list[str]] = {}
    for each in (state, *state.rounds):
        for entry in each.team.entries:
            if isinstance(entry.what, _NEWS):
                by_person.setdefault(entry.by, []).append(entry.id[:ID_CHARS])
    return {name: ids[-MOST_OF_EACH:] for name, ids in sorted(by_person.items())}


def rows_of(state: DiveState, ids: set[str]) -> set[str]:
    """Where the map now shows what those entries did."""
    entries = [each for each in state.team.entries if each.id[:ID_CHARS] in ids] if ids and state.draft else []
    targets = {getattr(each.what, "target", None) for each in entries}
    entries += [each for each in state.team.entries if each.id in targets]
    return {home for entry in entries for row in _rows_named(entry.what) if (home := state.map.home_of(row))}


def _rows_named(what: journal.Happening) -> tuple[str, ...]:
    match what:
        case journal.Edited(edit=edit):
            return edit.rows
        case journal.Remarked(remarks=remarks):
            return tuple(remarks)
        case Commented() | journal.Examined() | Exchange():
            return (what.row,)
    return ()


def _waits(state: DiveState) -> Iterator[Wait]:
    team, parts = state.team, (state, *state.rounds)
    integrator = None if team.vacant else state.integrator
    if conflicts := sum(len(each.conflicts) for each in parts):
        yield Wait(who=integrator, what=counted(conflicts, "conflict"))
    if objections := sum(not _is_answered(part, each) for part in parts for each in part.team.objections):
        yield Wait(who=integrator, what=counted(objections, "objection"))
    if disputed := state.stage_conflicts.get(ROLE):  # the Integrator may have left
        takers = {side.by for side in disputed.sides if not team.is_integrator(side.by)}
        yield from (Wait(who=name, what="a conflict over the role") for name in sorted(takers))
    elif team.hand_overs:
        last = team.hand_overs[-1]
        if isinstance(last.what, HandedOver) and not same_person(last.by, last.what.to):
            yield Wait(who=last.what.to, what=f"the {ROLE} (from {last.by})", until_seen=last.id[:ID_CHARS])
    yield from (Wait(who=each.by, what="a stale co-signature") for each in team.cosignatures if each.stale)


def _is_answered(state: DiveState, objection: Comment) -> bool:
    """The Integrator has since signed, or has spoken on that row. It is dissent all the same."""
    for entry in reversed(state.team.entries):
        if state.team.is_integrator(entry.by) and state.saw(entry.id, objection.entry):
            what = entry.what
            speaks = isinstance(what, Commented) or (isinstance(what, journal.Edited) and what.edit.kind == "rule")
            on_its_row = speaks and objection.row in map(state.map.home_of, _rows_named(what))
            if on_its_row or isinstance(what, journal.Signed):
                return True
        if entry.id == objection.entry:
            break
    return False
