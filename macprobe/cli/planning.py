"""The verbs that write a plan, edit it, and work through its items."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from macprobe.cli.editing import editing
from macprobe.cli.verb import Invocation, verb

if TYPE_CHECKING:
    from macprobe.asking.run import Run
    from macprobe.store.dive import DiveFolder

_ITEM = click.argument("item")


def _item_options(function: Callable[..., str]) -> Callable[..., str]:
    paths = click.option("--path", "paths", multiple=True, help="A file or folder that it touches. Repeat for each.")
    done_when = click.option("--done-when", help="What the auditor must find true.")
    check = click.option("--check", metavar="COMMAND", help="A shell command that passes once it is done.")
    return paths(done_when(check(function)))


@click.group("plan")
def plan_group() -> None:
    """Write a dive's plan, edit it, and work through its items."""


@plan_group.add_command
@editing
@click.option("--thin/--pack", default=None, help="A list of deltas, or the whole pack.")
@click.option("--consequences", help="Your own words for the decision record.")
def write(invocation: Invocation, dive: "DiveFolder", thin: bool | None, consequences: str | None) -> str:
    """Read the plan off the map as it stands. Your edits to it are kept."""
    from macprobe.method.plan.editor import PlanEditor
    from macprobe.method.plan.writing import write_plan

    write_plan(invocation.workspace, dive)
    if thin is not None or consequences is not None:
        PlanEditor(invocation.workspace, dive).amend(thin=thin, consequences=consequences)
    return "plan written"


@plan_group.add_command
@editing
@click.argument("title")
@click.option("--row", "rows", multiple=True, help="A row that calls for it. Repeat for each.")
@_item_options
def add(
    invocation: Invocation,
    dive: "DiveFolder",
    title: str,
    rows: tuple[str, ...],
    paths: tuple[str, ...],
    done_when: str | None,
    check: str | None,
) -> str:
    """Add a work item."""
    from macprobe.method.plan.editor import PlanEditor

    return PlanEditor(invocation.workspace, dive).add(title, rows, paths, done_when or "", check or "")


@plan_group.add_command
@editing
@_ITEM
@click.option("--title")
@click.option("--owner", help="A seat, or a person.")
@_item_options
def edit(invocation: Invocation, dive: "DiveFolder", item: str, paths: tuple[str, ...], **fields: str | None) -> str:
    """Change a work item."""
    from macprobe.method.plan.editor import PlanEditor

    return PlanEditor(invocation.workspace, dive).edit(item, paths or None, **fields)


@plan_group.add_command
@editing
@_ITEM
def drop(invocation: Invocation, dive: "DiveFolder", item: str) -> str:
    """Take an item off the plan. Its rows stay in the record."""
    from macprobe.method.plan.editor import PlanEditor

    return PlanEditor(invocation.workspace, dive).drop(item)


@plan_group.add_command
@editing
@_ITEM
def start(invocation: Invocation, dive: "DiveFolder", item: str) -> str:
    """Start an item, locking its paths until it is done or released."""
    from macprobe.method.plan.editor import PlanEditor

    return PlanEditor(invocation.workspace, dive).start(item)


@plan_group.add_command
@editing
@_ITEM
def release(invocation: Invocation, dive: "DiveFolder", item: str) -> str:
    """Give an item back, and unlock its paths."""
    from macprobe.method.plan.editor import PlanEditor

    return PlanEditor(invocation.workspace, dive).release(item)


@plan_group.add_command
@verb()
@click.argument("dive")
@_ITEM
@click.option("--rev", default="HEAD", show_default=True, help="The commit that holds the work.")
def done(invocation: Invocation, dive: str, item: str, rev: str) -> None:
    """Report an item done. The auditor runs its acceptance check at the new commit."""
    from macprobe.cli.headless import perform
    from macprobe.engine.advance import announce
    from macprobe.errors import CheckFailed
    from macprobe.method.plan.acceptance import acceptance_auditor, report_done
    from macprobe.method.plan.editor import item_named
    from macprobe.views.terminal.plan import item_detail

    async def work(run: "Run") -> None:
        if auditor := acceptance_auditor(run, item_named(run.dive.state, item)):
            await announce(run, "Audit", [auditor.name])
        await report_done(run, item, rev)

    def print_item() -> None:
        shown = item_named(opened.state, item)
        invocation.print(shown.model_dump(mode="json"), lambda: item_detail(shown))

    opened = invocation.workspace.open_dive(dive)
    try:
        perform(invocation, opened, work)
    except CheckFailed:
        print_item()
        raise
    print_item()


COMMANDS = (plan_group,)
