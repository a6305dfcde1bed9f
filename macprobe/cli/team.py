"""The verbs of those who review a map together."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.editing import WHY, editing

if TYPE_CHECKING:
    from macprobe.engine import Dive


@editing
@click.argument("row")
@click.argument("text")
def comment(dive: "Dive", row: str, text: str) -> str:
    """Comment on a row, for your colleagues. No seat is shown it."""
    return dive.team.comment(row, text)


@editing
@click.argument("row")
@click.argument("text")
def object(dive: "Dive", row: str, text: str) -> str:
    """Object to a row's ruling. The ruling stands, and your words are kept as dissent."""
    return dive.team.object_to(row, text)


@editing
@click.argument("row")
def withdraw(dive: "Dive", row: str) -> str:
    """Withdraw your objection on a row."""
    return dive.team.withdraw(row)


@editing
@click.argument("name")
@WHY
def hand_over(dive: "Dive", name: str, why: str) -> str:
    """Make someone else the Integrator. NAME is their git user.name."""
    return dive.team.hand_over(name, why)


@editing
@WHY
def take_over(dive: "Dive", why: str) -> str:
    """Become the Integrator, when they have left. It needs a reason, which stays on record."""
    return dive.team.take_over(why)


COMMANDS = (comment, object, withdraw, hand_over, take_over)
