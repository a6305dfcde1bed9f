"""Which item each standing problem goes to. Whatever takes a row takes it out of the pool, so none is placed twice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from macprobe.method.plan import items
from macprobe.records.deltas import deltas
from macprobe.records.dive import DiveState
from macprobe.records.map.context import choices_of
from macprobe.records.map.row import DECISION, Row
from macprobe.records.plan import WorkItem
from macprobe.records.problems import by_gravity, current_steps, fixes_of, proved_fix, to_place, unsorted
from macprobe.records.text import bare


class Pool:
    """The rows that need an item, less those of items that the Integrator has touched."""

    def __init__(self, state: DiveState) -> None:
        self._state = state
        self.kept = [item for item in state.items.values() if not (item.first or item.added_by)]
        fixed = [row for row in state.map.rows.values() if row.id != DECISION and proved_fix(row)]
        breaking = [row for delta in deltas(state) if delta.tenet for row in delta.rows]
        self._work = {row.id for row in (*to_place(state), *fixed, *breaking)}
        held = {key for item in self.kept for key in item.rows}
        self.rows = {
            row.id: row
            for row in by_gravity([*map(state.map.row, sorted(self._work)), *unsorted(state)])
            if not (row.id in held or row.bucket == "out" or row.context.avoided)
        }

    def take(self, keys: Iterable[str]) -> list[Row]:
        """Those that are still here, each followed by its effects."""
        family = [each for key in keys if key in self.rows for each in (key, *self.rows[key].context.effects)]
        return [row for key in family if (row := self.rows.pop(key, None))]

    def causes(self) -> list[Row]:
        return [row for row in self.rows.values() if row.context.cause not in self.rows]

    def take_questions(self, *, decided: bool) -> list[WorkItem]:
        """What the Integrator must say before anyone can tell what to build."""
        state = self._state
        waiting = [
            self.take([row.id]) or [row] for row in state.map.rows.values() if row.conflicts and row.id != DECISION
        ]
        untold = [self.rows.pop(key) for key in list(self.rows) if key not in self._work]
        bound = self.take([row.id for row in self.rows.values() if _hangs(state, row)])
        disputed = [self.take([row.id]) for row in self.causes() if row.bucket == "disagree" and not row.answered]
        disputed = [*waiting, *disputed]
        if not decided and state.map.row(DECISION).bucket != "out":
            return [items.to_decide(state, bound), *self._asking(disputed, untold)]
        return self._asking(disputed, [*untold, *bound])

    def _asking(self, disputed: Sequence[Sequence[Row]], untold: Sequence[Row]) -> list[WorkItem]:
        settling = [items.to_settle(self._state, rows) for rows in disputed]
        return [*settling, items.to_sort(self._state, untold)] if untold else settling


def work_items(state: DiveState, decision: str | None) -> list[WorkItem]:
    """`decision` is None while it is open."""
    pool = Pool(state)
    questions = pool.take_questions(decided=decision is not None)
    drafted = [_with_rows(state, step, pool) for step in current_steps(state) if step.id not in state.items]
    mending = [*_honouring(state, pool), *_fixing(state, pool)]
    others = [*questions, *drafted, *pool.kept, *mending]
    carrying = (
        [items.to_carry_out(state, decision)] if decision and not _is_carried_out(state, decision, others) else []
    )
    fresh = [_with_free_id(state, item) for item in (*carrying, *mending)]
    return _in_order(state, [*questions, *drafted, *pool.kept, *fresh])


def _hangs(state: DiveState, row: Row) -> bool:
    """It belongs to some choices only, and none of them stands."""
    choices = choices_of(row, state.map.rows)
    return bool(choices) and state.map.row(DECISION).held not in choices


def _with_rows(state: DiveState, step: WorkItem, pool: Pool) -> WorkItem:
    rows = pool.take(step.rows)
    return step.model_copy(
        update={"rows": tuple(row.id for row in rows), "check": items.check_for(state, rows) or step.check}
    )


def _honouring(state: DiveState, pool: Pool) -> Iterator[WorkItem]:
    for _, breaking, tenet in deltas(state):
        if tenet and (
            (rows := pool.take(row.id for row in breaking)) or not (breaking or f"w-{tenet.id}" in state.items)
        ):
            yield items.to_honour(state, tenet, rows)


def _fixing(state: DiveState, pool: Pool) -> Iterator[WorkItem]:
    """Of a row's fixes, the specialist's is taken, or else the one that mends the most rows."""
    fixes = {row.id: fixes_of(state, row) for row in pool.causes()}
    shared = Counter(words for each in fixes.values() for words in set(map(bare, each)))
    groups: dict[str, tuple[list[Row], str]] = {}
    for key, each in fixes.items():
        fix = max(each, key=lambda words: shared[bare(words)], default="")
        groups.setdefault(bare(fix) or key, ([], fix))[0].extend(pool.take([key]))
    minor = [group for group in groups.values() if all(map(_is_minor, group[0]))]
    yield from (items.to_fix(state, *group) for group in groups.values() if len(minor) < 2 or group not in minor)
    if len(minor) > 1:
        yield items.to_fix_together(state, minor)


def _is_minor(row: Row) -> bool:
    return row.severity == "minor" and not proved_fix(row)


def _is_carried_out(state: DiveState, decision: str, others: Sequence[WorkItem]) -> bool:
    """Where the subject is something that exists, mending it is the decision. A design has still to be built."""
    if any(item.made_for == decision or (item.rows == (DECISION,) and not item.made_for) for item in others):
        return True
    row, rows = state.map.row(DECISION), state.map.rows
    if state.brief.is_audit or (proved_fix(row) and not row.ruling):
        return state.brief.is_audit
    if state.brief.evidence.diff:  # the change is written already, and "merge it" or "hold it" is nothing to build
        return True
    grave = [rows[key] for item in others for key in item.rows if key in rows and not _is_minor(rows[key])]
    return any(each.reports == "problem" for each in grave) and not any(each.options for each in rows.values())


def _with_free_id(state: DiveState, item: WorkItem) -> WorkItem:
    names = (item.id if number == 1 else f"{item.id}-{number}" for number in count(1))
    return item.model_copy(update={"id": next(name for name in names if name not in state.items)})


def _in_order(state: DiveState, work: Sequence[WorkItem]) -> list[WorkItem]:
    """Questions, a seat's steps as it gave them, and the gravest first. An item that only names the option closes."""
    steps = {step.id: number for number, step in enumerate(current_steps(state))}
    ranks = {row.id: number for number, row in enumerate(by_gravity(state.map.rows.values()))}
    decision = state.map.row(DECISION)
    ranks[DECISION] = -1 if proved_fix(decision) and not decision.ruling else len(ranks)

    def place(item: WorkItem) -> tuple[int, ...]:
        gravity = min((ranks[key] for key in item.rows if key in ranks), default=len(ranks))
        return (0,) if item.first else (1, steps.get(item.id, len(steps)), gravity)

    return sorted(work, key=place)
