"""What the journal's entries do to a dive's map and its signature."""

from typing import TYPE_CHECKING

from macprobe.records import journal
from macprobe.records.base import digest
from macprobe.records.map.change import EditMade, Work
from macprobe.records.map.conflict_map import ConflictMap

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


def apply_to_map(state: "DiveState", entry: journal.Entry) -> bool:
    """Whether the entry was about the map."""
    if state.draft and isinstance(row := getattr(entry.what, "row", None), str):
        state.map.work_on(row, Work(entry.id, entry.by))
    match what := entry.what:
        case journal.Drafted() | journal.Joined() | journal.Redrafted():
            _draft(state, entry, what)
        case journal.Remarked():
            _hear(state, entry, what)
        case journal.Edited(edit=edit):
            state.map.edit(EditMade(edit, entry.id, entry.by, entry.at, what.by_integrator))
            state.map_log.append((entry, edit.describe() + (f": {edit.why}" if edit.why else "")))
        case journal.Undone(target=target) if made := state.map.undo(entry.id, target):
            state.map_log.append((entry, f"undo: {made.edit.describe()}"))
        case journal.Redone(target=target) if made := state.map.redo(entry.id, target):
            state.map_log.append((entry, f"redo: {made.edit.describe()}"))
        case journal.Signed(covers=covers):
            covers = covers or state.signed_as()
            state.signatures.pop(covers, None)
            state.signatures[covers] = entry
            state.map_log.append((entry, "sign the gate"))
        case _:
            return False
    return True


def _hear(state: "DiveState", entry: journal.Entry, what: journal.Remarked) -> None:
    state.remarked.append(what)
    for row, remark in what.remarks.items():
        state.map.hear(row, remark, entry.id)
        state.map.work_on(row, Work(entry.id, entry.by))
        if remark.move in ("objects", "lands", "partly"):
            state.upsets.append(digest([remark.stage, remark.seat, remark.words]))


def _draft(
    state: "DiveState", entry: journal.Entry, what: journal.Drafted | journal.Joined | journal.Redrafted
) -> None:
    state.asides.update(what.asides)
    match what:
        case journal.Drafted():
            state.draft = ConflictMap(what.rows, state.ancestry, state.stage_conflicts)
            state.mapped_seats = set(what.seats)
            state.drafting, state.clerk_failure = list(what.notes), what.clerk_failure
        case journal.Joined():
            state.upsets += [f"joined {what.seat}"] * bool(state.map.join(what.arrivals, entry.id))
            state.mapped_seats.add(what.seat)
            state.drafting += [note for note in what.notes if note not in state.drafting]
            state.clerk_failure = what.clerk_failure or state.clerk_failure
        case journal.Redrafted():
            state.upsets += ["drafted again"] * state.map.redraft(what.lifted, what.arrivals)
            state.drafting, state.clerk_failure = list(what.notes), None
            state.map_log.append((entry, "draft again with the clerk"))
