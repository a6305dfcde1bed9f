"""What each entry of the journal does to a dive's state."""

from typing import TYPE_CHECKING

from macprobe.records import journal
from macprobe.records.build import Built
from macprobe.records.exchange import Exchange
from macprobe.records.follow_up import BriefFile, Compared, Followed
from macprobe.records.hardening import Charter, Hardening, HardeningEntry
from macprobe.records.map.replay import apply_to_map
from macprobe.records.pairs import fullest
from macprobe.records.patch import PatchJudged
from macprobe.records.prerequisites import check_prerequisites
from macprobe.records.recheck import Rechecked
from macprobe.records.reproduction import Checked
from macprobe.records.review import ReviewOf
from macprobe.records.shelving import ShelfEntry

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState


def take_effect(state: "DiveState", entry: journal.Entry) -> None:
    check_prerequisites(state, entry.what)
    if apply_to_map(state, entry) or _apply_appendix(state, entry.what):
        state.plan_stale = state.plan is not None
        state.at_once.moved_the_plan(entry)
    state.team.apply(entry)
    _apply_to_panel(state, entry.what)
    _apply_to_plan(state, entry)
    _apply_to_related_work(state, entry.what)
    if isinstance(entry.what, Charter):
        state.hardening = Hardening(entry.what)
    elif state.hardening and isinstance(entry.what, HardeningEntry):
        state.hardening.apply(entry.what)


def _apply_to_related_work(state: "DiveState", what: journal.Happening) -> None:
    match what:
        case _ if isinstance(what, ShelfEntry):
            state.shelving = state.shelving.after(what)
        case BriefFile():
            state.brief_file = what
        case ReviewOf():
            state.review, state.rules_commit = what, what.rules_commit
        case Followed():
            state.followed.append(what)
        case Compared():
            state.compared = what
        case Built():
            state.builds.append(what)
        case PatchJudged():
            state.patch_fates[what.build] = what.fate


def _apply_to_panel(state: "DiveState", what: journal.Happening) -> None:
    match what:
        case journal.Launched(panel=panel):
            state.launched = True
            state.panel |= {seat.name: seat for seat in panel if seat.name not in state.packets}
        case journal.Appointed():
            state.appointment = what
        case journal.Searching(allowed=allowed):
            state.search = allowed
        case journal.Budgeted(budget=budget):
            state.budget = budget
        case journal.Called(call=call):
            state.calls.append(call)
        case journal.Failed(seat=seat, error=error) if seat not in state.packets:
            state.failures[seat], state.failure_statuses[seat] = error, what.status
            state.failure_counts[seat] += 1


def _apply_appendix(state: "DiveState", what: journal.Happening) -> bool:
    match what:
        case journal.Overlaid(tenets=tenets):
            state.tenets = list({tenet.id: tenet for tenet in (*(state.tenets or ()), *tenets)}.values())
            state.pairing = fullest(state.pairing, what.pairing)
        case Checked(outcomes=outcomes):
            state.checks |= {outcome.check: outcome for outcome in outcomes}
            return any(outcome.reproduced for outcome in outcomes)
        case Exchange():
            state.exchanges.append(what)
            return False  # the plan does not rest on it
        case journal.Debated():
            state.debate.append(what)
        case journal.Examined(row=row, verdict=verdict):
            state.map.attach(row, verdict)
            state.tier2_skipped = False
        case _:
            return False
    return True


def _apply_to_plan(state: "DiveState", entry: journal.Entry) -> None:
    match what := entry.what:
        case journal.Skipped():
            state.tier2_skipped = True
        case journal.Planned(plan=plan):
            state.plan, state.plan_stale = plan.worded_by(state.map.rows), state.at_once.outdates(entry)
        case journal.StepsDrafted(draft=draft):
            state.step_draft, state.plan_stale = draft, state.plan is not None
        case journal.StepsJudged(approved=approved) if state.step_draft:
            call = {"approved_by" if approved else "discarded_by": entry.by}
            state.step_draft, state.plan_stale = (
                state.step_draft.model_copy(update=call),
                state.plan_stale or not approved,
            )
        case journal.Amended():
            state.amendment = what
        case journal.Itemised(item=item):
            state.items[item.id] = item
        case journal.Reflected(retro=retro):
            state.retros.append((entry.at, retro))
        case Rechecked(rows=rows):
            state.rechecked |= {row.id: row for row in rows}
