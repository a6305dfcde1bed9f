"""Building items side by side, each under the lock on its paths."""

import asyncio
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from macprobe.asking.run import Run, all_of
from macprobe.errors import BadInput, BudgetReached, CheckFailed, MacprobeError, Remedy, SeatFailed
from macprobe.evidence.base import freeze_checkout
from macprobe.evidence.repository import Repository
from macprobe.evidence.runnable import export_runnable
from macprobe.method.plan.editor import PlanEditor, approved_item
from macprobe.method.plan.writing import write_plan
from macprobe.modes.build.attempts import Build
from macprobe.modes.build.checks import checks_of
from macprobe.modes.build.copies import Original
from macprobe.modes.build.staffing import auditor_of, builder_for
from macprobe.records.base import digest
from macprobe.records.dive import DiveState
from macprobe.records.plan import WorkItem, waves
from macprobe.records.seat import Seat
from macprobe.records.text import counted
from macprobe.sandbox import sandbox_problem
from macprobe.store import trust
from macprobe.store.files import write_whole
from macprobe.store.permissions import brief_permissions, check_permission
from macprobe.store.places import under

AT_ONCE = 4


class Order(NamedTuple):
    item: WorkItem
    builder: Seat
    auditor: Seat | None
    why: str
    """Why this builder."""


def orders_for(run: Run, names: Sequence[str], wave: int | None, builder: str | None) -> list[Order]:
    """The plan is written first, if it is missing or behind the map."""
    state = run.dive.state
    if not (state.freeze and state.freeze.commit):
        raise BadInput("This dive read no repository, so there is nothing to build in.")
    write_plan(run.dive)
    named = [_buildable(state, name) for name in names] + (_wave(state, wave) if wave is not None else [])
    if not (items := list({item.id: item for item in named}.values())):
        listed = "".join(f"\n  {item.id}  {item.title}" for item in state.work if _is_open(item))
        raise BadInput(f"Name an item, or a wave with --wave:{listed}" if listed else "The plan has nothing to build.")
    if later := waves(items)[1:]:
        raise BadInput(f"{later[0][0].id} must wait for another of these. Build that one, and apply its patch, first.")
    builders = [builder_for(run, item, builder) for item in items]
    return [Order(item, seat, auditor_of(run, seat), why) for item, (seat, why) in zip(items, builders, strict=True)]


async def build_all(run: Run, orders: Sequence[Order]) -> None:
    await _require_means(run, orders)
    turn, job = asyncio.Semaphore(AT_ONCE), run.job("copy")
    with tempfile.TemporaryDirectory(prefix="macprobe-build-", ignore_cleanup_errors=True) as scratch:
        job.start("Copying the repository")
        head, dive, taken = await run.evidence(), run.dive, time.time()
        evidence = await asyncio.to_thread(freeze_checkout, head, dive.state.brief, dive.raw, Path(scratch))
        with closing(evidence):
            assert evidence.freeze.commit
            commit, tree, untracked = evidence.freeze.commit, Path(scratch, "tree"), evidence.freeze.untracked
            await asyncio.to_thread(export_runnable, evidence, tree)
            left = f", without {counted(len(untracked), 'untracked file')} (`git add` takes one in)" * bool(untracked)
            job.finish(commit.sha[:7] + " with your uncommitted changes" * bool(evidence.freeze.uncommitted) + left)
            original = Original(evidence, tree, Repository(under(run.workspace.root, commit.folder)), taken)
            await all_of(_build(run, original, order, turn) for order in orders)


async def _build(run: Run, original: Original, order: Order, turn: asyncio.Semaphore) -> None:
    item, job = order.item, run.job(order.item.id)
    job.start(f"Building {item.id}")
    try:
        with run.dive.claimed(f"the build of {item.id}"):
            build = Build(run, job, original, item, order.builder, order.auditor)
            with _holding_paths(run, item):
                async with turn:
                    built = await build.hold()
            build.record(built)
    except (SeatFailed, BudgetReached) as error:
        job.fail(error)
        if isinstance(error, BudgetReached):
            raise
        raise SeatFailed(f"Building {item.id}: {error.cause}", Remedy("repeat")) from None
    except MacprobeError as error:
        job.fail(error)
        raise
    attempts = counted(built.attempts, "attempt")
    job.finish(f"{built.outcome.replace('_', ' ')}, {attempts}", failed=not built.accepted)
    if not built.accepted:
        raise CheckFailed(f"{item.id} is not built after {attempts}.")


@contextmanager
def _holding_paths(run: Run, item: WorkItem) -> Iterator[None]:
    """A lock that the operator took stays theirs. The marker tells it from one that a killed build left."""
    editor, marker = PlanEditor(run.workspace, run.dive), run.dive.raw / "builds" / f"lock-{digest(item.id)[:16]}"
    try:
        if (now := editor.item(item.id)).status != "started" or now.started_by != run.dive.operator:
            write_whole(marker, "")
            editor.start(item.id)
        yield
    finally:
        mine = (
            each for each in run.dive.state.work if (each.status, each.started_by) == ("started", run.dive.operator)
        )
        if marker.exists() and any(each.id == item.id for each in mine):
            editor.release(item.id)
        marker.unlink(missing_ok=True)


async def _require_means(run: Run, orders: Sequence[Order]) -> None:
    state = run.dive.state
    commands = [check.command for order in orders for check in checks_of(state, order.item)]
    asked = [*brief_permissions(run.workspace, state.brief), *map(check_permission, commands)]
    trust.require(run.dive.folder / "brief.md", dict.fromkeys(asked))
    if commands and not run.workspace.settings(run.dive).live_checks:
        raise BadInput("Nothing was built: live_checks is off, so the result could not be checked.")
    if problem := await asyncio.to_thread(sandbox_problem):
        raise BadInput(f"Nothing was built: a builder runs only in a sandbox. {problem}")


def _buildable(state: DiveState, name: str) -> WorkItem:
    """By its id, or by that of a row that it alone deals with."""
    dealing = [item.id for item in state.work if name in item.rows and not item.first]
    item = approved_item(state, dealing[0] if len(dealing) == 1 else name)
    if not _is_open(item):
        raise BadInput(
            f"{item.id} is a question to settle, not work to build." if item.first else f"{item.id} is done."
        )
    return item


def _wave(state: DiveState, number: int) -> list[WorkItem]:
    every = waves(state.work)
    if not 0 < number <= len(every):
        raise BadInput(f"There is no wave {number}. The plan has {counted(len(every), 'wave')}.")
    if not (items := [approved_item(state, item.id) for item in every[number - 1] if _is_open(item)]):
        raise BadInput(f"Wave {number} has nothing to build: its items are questions, or are done.")
    return items


def _is_open(item: WorkItem) -> bool:
    return not item.first and item.status != "done"
