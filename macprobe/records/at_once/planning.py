"""Work items, drafted steps and the Integrator's part of the plan, changed in two clones at once."""

from typing import TYPE_CHECKING

from macprobe.records.at_once.renaming import Renaming
from macprobe.records.at_once.rivals import Rivals
from macprobe.records.ids import with_tail
from macprobe.records.journal import Amended, Entry, Itemised, StepsDrafted, StepsJudged
from macprobe.records.plan import WorkItem

if TYPE_CHECKING:
    from macprobe.records.dive import DiveState

ITEM_PARTS = {
    "title": ("title",),
    "detail": ("detail",),
    "paths": ("paths",),
    "done when": ("done_when",),
    "check": ("check",),
    "owner": ("owner", "owner_why"),
    "status": ("status", "started_by", "dropped_by", "dropped_why"),
    "audit": ("acceptance",),
}
"""What people change, each with the fields that go together."""


class Planning:
    def __init__(self, state: "DiveState", rivals: Rivals, renamings: list[Renaming]) -> None:
        self._state, self._rivals, self._renamings = state, rivals, renamings
        self._steps = ""
        self._amendments: list[tuple[str, Amended]] = []

    def itemised(self, entry: Entry, what: Itemised) -> Itemised:
        """Only the parts that its writer changed are laid over what others did meanwhile."""
        item = what.item
        parts = [part for part in ITEM_PARTS if what.changed is None or part in what.changed]
        for part in parts:
            words = _item_words(item, part)
            self._rivals.contest(part, entry, words, words, item.id)
        if len(self._rivals.write(("item", item.id), entry)) == 1:
            return what
        changes = {name: getattr(item, name) for part in parts for name in ITEM_PARTS[part]}
        return Itemised(item=self._state.items[item.id].model_copy(update=changes))

    def steps_drafted(self, entry: Entry, what: StepsDrafted) -> StepsDrafted | None:
        if self._saw_the_steps(entry):
            self._steps = entry.id
            self._state.at_once.moved_the_plan(entry)
            return what
        standing = self._state.step_draft.steps if self._state.step_draft else ()
        if ids := {step.id: with_tail(step.id, entry.id) for step in what.draft.steps if step not in standing}:
            self._renamings.append(Renaming(entry.id, (self._steps,), ids))
            self._state.merge_notes.append(
                f"{entry.by} had steps drafted while another clone did. The other's draft stands. "
                "Steps that were edited or started stay in the plan."
            )
        return None

    def steps_judged(self, entry: Entry, what: StepsJudged) -> StepsJudged | None:
        did = f"{'approved' if what.approved else 'discarded'} the drafted steps"
        if not self._saw_the_steps(entry):
            self._state.merge_notes.append(f"{entry.by} {did}, but had not seen those that now stand.")
            return None
        if differing := [each for each in self._rivals.write("steps", entry, what, did) if each.value != what]:
            self._state.merge_notes.append(f"{entry.by} {did} while {differing[0].entry.by} {differing[0].words}.")
        if not what.approved:
            self._state.at_once.moved_the_plan(entry)
        return what

    def amended(self, entry: Entry, what: Amended) -> Amended:
        seen = (each for key, each in reversed(self._amendments) if self._state.saw(entry.id, key))
        before = next(seen, Amended(thin=self._state.brief.is_audit, consequences=""))
        self._amendments.append((entry.id, what))
        alone = len(self._rivals.write("amendment", entry)) == 1
        changes = {name: value for name, value in what if value != getattr(before, name)}
        if "consequences" in changes or not changes:
            self._rivals.contest("consequences", entry, what.consequences, f"wrote: {what.consequences}")
        return what if alone else (self._state.amendment or what).model_copy(update=changes)

    def _saw_the_steps(self, entry: Entry) -> bool:
        return not self._steps or self._state.saw(entry.id, self._steps)


def _item_words(item: WorkItem, part: str) -> str:
    """Two writes with the same words are the same."""
    match part:
        case "status" if item.status == "started":
            return f"marked it started by {item.started_by}"
        case "status":
            return f"marked it {item.status}" + f": {item.dropped_why}" * bool(item.dropped_why)
        case "paths":
            return f"set its paths: {', '.join(item.paths) or 'none'}"
        case "audit":
            return f"had it audited, and it {'passed' if item.acceptance and item.acceptance.passed else 'failed'}"
    return f"set its {part}: {getattr(item, ITEM_PARTS[part][0]) or 'none'}"
