"""The verbs that write a plan, edit it, and work through its items."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from macprobe.cli.editing import WHY, editing
from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import CheckFailed

if TYPE_CHECKING:
    from macprobe.engine import Dive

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
def write(dive: "Dive", thin: bool | None, consequences: str | None) -> str:
    """Read the plan off the map as it stands. It asks no seat, and your edits are kept."""
    done = dive.plan.write(afresh=True)
    if thin is not None or consequences is not None:
        dive.plan.amend(thin=thin, consequences=consequences)
    return done


@plan_group.add_command
@verb(calls_models=True)
@click.argument("dive")
@click.option("--seat", help="The seat that drafts them, if not the sharpest.")
def draft(invocation: Invocation, dive: str, seat: str | None) -> None:
    """Have a seat draft the steps that carry out the decision, for you to approve."""
    opened = invocation.dive(dive)
    invocation.perform(opened.step.planner(seat).take(), opened)
    _print_plan(invocation, opened, steps_only=True)
    invocation.note(f"Approve them with: macprobe plan approve {opened.state.id}", "muted")


@plan_group.add_command
@editing
def approve(dive: "Dive") -> str:
    """Approve the steps that a seat drafted."""
    return dive.plan.approve()


@plan_group.add_command
@editing
def discard(dive: "Dive") -> str:
    """Discard the steps that a seat drafted, but for those that you edited."""
    return dive.plan.discard()


@plan_group.add_command
@verb()
@click.argument("dive")
def show(invocation: Invocation, dive: str) -> None:
    """Print the plan: the decision, the steps and the dissent."""
    _print_plan(invocation, invocation.dive(dive))


def _print_plan(invocation: Invocation, dive: "Dive", *, steps_only: bool = False) -> None:
    from macprobe.views.documents import plan_of
    from macprobe.views.json import report
    from macprobe.views.terminal.plan import plan_page

    plan = plan_of(dive.state)
    invocation.print(report(dive.state), lambda: plan_page(dive.state, plan, steps_only=steps_only))


@plan_group.add_command
@editing
@click.argument("title")
@click.option("--row", "rows", multiple=True, help="A row that calls for it. Repeat for each.")
@_item_options
def add(
    dive: "Dive", title: str, rows: tuple[str, ...], paths: tuple[str, ...], done_when: str | None, check: str | None
) -> str:
    """Add a work item."""
    return dive.plan.add(title, rows, paths, done_when or "", check or "")


@plan_group.add_command
@editing
@_ITEM
@click.option("--title")
@click.option("--detail", help="What to do, where the title does not say it all.")
@click.option("--owner", help="A seat, or a person.")
@_item_options
def edit(dive: "Dive", item: str, paths: tuple[str, ...], **fields: str | None) -> str:
    """Change a work item."""
    return dive.plan.edit(item, paths or None, **fields)


@plan_group.add_command
@editing
@_ITEM
@WHY
def drop(dive: "Dive", item: str, why: str) -> str:
    """Take an item off the plan, which accepts its problems as risks."""
    return dive.plan.drop(item, why)


@plan_group.add_command
@editing
@_ITEM
def restore(dive: "Dive", item: str) -> str:
    """Put a dropped item back."""
    return dive.plan.restore(item)


@plan_group.add_command
@editing
@_ITEM
def start(dive: "Dive", item: str) -> str:
    """Start an item, locking its paths until it is done or released."""
    return dive.plan.start(item)


@plan_group.add_command
@editing
@_ITEM
def release(dive: "Dive", item: str) -> str:
    """Give an item back, and unlock its paths."""
    return dive.plan.release(item)


@plan_group.add_command
@verb()
@click.argument("dive")
@_ITEM
@click.option("--rev", default="HEAD", show_default=True, help="The commit that holds the work.")
def done(invocation: Invocation, dive: str, item: str, rev: str) -> None:
    """Report an item done. The auditor runs its acceptance check at the new commit."""
    from macprobe.views.terminal.plan import item_detail

    def print_item() -> None:
        shown = opened.plan.item(item)
        invocation.print(shown.model_dump(mode="json"), lambda: item_detail(opened.state, shown))

    opened = invocation.dive(dive)
    try:
        invocation.perform(opened.step.acceptance(item, rev).take(), opened)
    except CheckFailed:
        print_item()
        raise
    print_item()
