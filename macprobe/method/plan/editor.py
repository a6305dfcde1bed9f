"""Editing the plan, and holding an item's paths while someone works on it."""

from collections.abc import Sequence
from itertools import count

from macprobe.errors import BadInput, CheckFailed, Remedy
from macprobe.method.plan.items import checked_paths
from macprobe.method.plan.writing import make_plan, write_plan
from macprobe.records.at_once.planning import ITEM_PARTS
from macprobe.records.at_once.rivals import conflict_key
from macprobe.records.dive import DiveState
from macprobe.records.ids import full_id, with_tail
from macprobe.records.journal import Amended, Itemised, StepsJudged
from macprobe.records.plan import Plan, WorkItem
from macprobe.records.problems import current_steps
from macprobe.records.text import plain
from macprobe.store import trust
from macprobe.store.dive import DiveFolder
from macprobe.store.permissions import check_permission
from macprobe.store.workspace import Workspace

_SPEC = ("paths", "done when", "check")
"""The parts that say what may be touched, and what counts as done."""


class PlanEditor:
    """Each edit returns what it did, in a few words."""

    def __init__(self, workspace: Workspace, dive: DiveFolder) -> None:
        self._workspace, self._dive = workspace, dive

    def preview(self) -> Plan:
        """The plan that the map gives as it stands."""
        return make_plan(self._dive.state)

    def write(self, *, afresh: bool = False) -> str:
        write_plan(self._dive, afresh=afresh)
        return "plan written"

    def approve(self) -> str:
        with self._dive.locked():
            write_plan(self._dive)  # a draft that the map has left behind goes here, and is not approved
            if not self._dive.state.steps_await_approval:
                raise BadInput("No drafted steps are waiting for approval.")
            self._dive.record(StepsJudged(approved=True))
        return "approve the steps"

    def discard(self) -> str:
        """Go back to code's own items. Steps that were edited stay."""
        with self._dive.locked():
            if not current_steps(self._dive.state):
                raise BadInput("The plan has no drafted steps to discard.")
            self._dive.record(StepsJudged(approved=False))
            write_plan(self._dive)
        return "discard the drafted steps"

    def item(self, name: str) -> WorkItem:
        return item_named(self._dive.state, name)

    def amend(self, *, thin: bool | None = None, consequences: str | None = None) -> str:
        earlier = self._dive.state.amendment.consequences if self._dive.state.amendment else ""
        words = earlier if consequences is None else consequences
        self._dive.record(Amended(thin=self._dive.state.thin if thin is None else thin, consequences=words))
        return "amend the plan"

    def add(self, title: str, rows: Sequence[str], paths: Sequence[str], done_when: str, check: str) -> str:
        with self._dive.locked():
            if not (self._dive.state.plan and title.strip()):
                raise BadInput("An item needs a title." if self._dive.state.plan else "Write the plan first.")
            item = WorkItem(
                id=_new_id(self._dive, title),
                title=title,
                rows=tuple(self._dive.state.map.row(row).id for row in rows),
                because=f"Added by {self._dive.operator}.",
                added_by=self._dive.operator,
                paths=checked_paths(paths),
                done_when=done_when or f"This change is in: {title}",
                check=check,
            )
            self._dive.record(Itemised(item=item))
            trust_own_checks(self._dive, check)
        return f"add {item.id}"

    def edit(self, name: str, paths: Sequence[str] | None = None, **fields: str | None) -> str:
        with self._dive.locked():
            item, given = (
                item_named(self._dive.state, name),
                {key: value for key, value in fields.items() if value is not None},
            )
            if paths is not None and item.status == "started":
                raise BadInput(f"{item.id} holds its paths. Release it before changing them.")
            if any(not given.get(key, "-").strip() for key in ("title", "done_when")):
                raise BadInput("An item needs a title, and words for when it is done.")
            given |= {"owner_why": f"chosen by {self._dive.operator}"} if "owner" in given else {}
            put_item(self._dive, item, **given, **({} if paths is None else {"paths": checked_paths(paths)}))
            trust_own_checks(self._dive, given.get("check", ""))
        return f"edit {item.id}"

    def drop(self, name: str, why: str = "") -> str:
        """Its problems become risks that the Integrator has accepted."""
        item = _with_any_disputed_status(self._dive.state, name, dropped=False)
        put_item(self._dive, item, status="dropped", dropped_by=self._dive.operator, dropped_why=why)
        return f"drop {item.id}"

    def restore(self, name: str) -> str:
        item = _with_any_disputed_status(self._dive.state, name, dropped=True)
        put_item(self._dive, item, status="todo", started_by="", dropped_by="", dropped_why="")
        return f"restore {item.id}"

    def start(self, name: str) -> str:
        """Its paths are locked against every dive of the workspace."""
        with self._workspace.locked(), self._dive.locked():
            item = approved_item(self._dive.state, name)
            if item.status == "started":
                raise CheckFailed(f"{item.id} was started by {item.started_by} already.")
            others = [state for state in self._workspace.dives_with("items_started") if state.id != self._dive.state.id]
            started = [
                (each, other)
                for each in (self._dive.state, *others)
                for other in each.work
                if other.status == "started"
            ]
            for state, other in started:
                if path := item.shared_path(other):
                    raise CheckFailed(
                        f"{path} is locked by {other.id} of {state.id}, which {other.started_by} started."
                    )
            put_item(self._dive, item, status="started", started_by=self._dive.operator)
        return f"start {item.id}" + (f", locking {', '.join(item.paths)}" if item.paths else "")

    def release(self, name: str) -> str:
        if (item := item_named(self._dive.state, name)).status != "started":
            raise BadInput(f"{item.id} is not started, so it locks nothing.")
        put_item(self._dive, item, status="todo", started_by="")
        return f"release {item.id}"


def item_named(state: DiveState, name: str, *, dropped: bool = False) -> WorkItem:
    if not state.plan:
        raise BadInput("This dive has no plan yet.", Remedy("write_plan", state.id))
    items = {item.id: item for item in state.items_of(state.plan) if (item.status == "dropped") == dropped}
    keys = (full_id(prefix + name, items) for prefix in ("", "w-", "q-", "s-"))
    if item := next((items[key] for key in keys if key in items), None):
        return item
    raise BadInput(f'The plan has no {"dropped " * dropped}item "{name}". It has: {", ".join(items) or "none"}.')


def _with_any_disputed_status(state: DiveState, name: str, *, dropped: bool) -> WorkItem:
    """An item whose status is in conflict can be dropped or restored, whichever side it shows."""
    disputed = {key: item for key, item in state.items.items() if conflict_key("status", key) in state.stage_conflicts}
    return disputed.get(full_id(name, disputed)) or item_named(state, name, dropped=dropped)


def approved_item(state: DiveState, name: str) -> WorkItem:
    item = item_named(state, name)
    if about := [each.about for each in state.stage_conflicts.values() if each.item == item.id and each.about in _SPEC]:
        raise BadInput(f"Two people set the {about[0]} of {item.id} differently. Edit it to say which stands.")
    if item.drafted_by and state.steps_await_approval:
        raise BadInput(f"{item.id} is part of a draft that is not approved.", Remedy("approve_steps", state.id))
    return item


def trust_own_checks(dive: DiveFolder, *commands: str) -> None:
    """They were written on this machine, so a build need not ask."""
    trust.grant(dive.folder / "brief.md", [check_permission(plain(command)) for command in commands if command])


def put_item(dive: DiveFolder, item: WorkItem, **changes: object) -> None:
    """To give a part that is in conflict settles it, even with the value that it shows."""
    edited, in_conflict = WorkItem.model_validate(dict(item) | changes), dive.state.stage_conflicts
    changed = tuple(
        part
        for part, fields in ITEM_PARTS.items()
        if any(getattr(edited, name) != getattr(item, name) for name in fields)
        or (fields[0] in changes and conflict_key(part, item.id) in in_conflict)
    )
    dive.record(Itemised(item=edited, changed=changed))


def _new_id(dive: DiveFolder, title: str) -> str:
    taken = {key.rpartition("-")[0] for key in dive.state.items} | dive.state.items.keys()
    stem = next(key for number in count(1) if (key := f"w-{number}") not in taken)
    return with_tail(stem, [dive.operator, title])
