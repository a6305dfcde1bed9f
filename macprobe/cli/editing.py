"""The verbs that edit a map, one for each key on the map screen."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb

if TYPE_CHECKING:
    from macprobe.engine import Dive
    from macprobe.records.packet import ClaimKind

_ROWS = click.argument("rows", nargs=-1, required=True)
_KINDS = click.Choice(["problem", "benefit", "fact"], case_sensitive=False)
WHY = click.option("--why", default="", help="The reason, for the journal.")
_REASON = click.option("--why", required=True, help="The reason. It stays on the row.")


@click.group("map")
def map_group() -> None:
    """Edit a dive's map. `macprobe show DIVE` gives the row ids."""


def editing(function: Callable[..., str]) -> click.Command:
    """A verb that is given a dive, changes it and says what it did."""

    @functools.wraps(function)
    def run(invocation: Invocation, dive: str, **arguments: Any) -> None:
        opened = invocation.dive(dive)
        invocation.print_done(opened, function(opened, **arguments))

    return verb()(click.argument("dive")(run))


@map_group.add_command
@editing
@_ROWS
@click.option("--to", required=True, type=click.Choice(["agree", "disagree", "unknown", "out"], case_sensitive=False))
@_REASON
def move(dive: "Dive", rows: tuple[str, ...], to: Literal["agree", "disagree", "unknown", "out"], why: str) -> str:
    """Overrule the bucket of rows. Their stances stay visible."""
    from macprobe.records.map.edits import Move

    return dive.apply(Move(rows=rows, bucket=to, why=why))


@map_group.add_command
@editing
@_ROWS
@click.option("--side", help="The side that stands: true or false, or on the decision row an option's id.")
@_REASON
@click.option("--rests-on", multiple=True, metavar="ROW|PATH", help="What the ruling depends on. It may be repeated.")
@click.option("--revisit", default="", metavar="YYYY-MM-DD", help="When to look at it again.")
def rule(
    dive: "Dive", rows: tuple[str, ...], side: str | None, why: str, rests_on: tuple[str, ...], revisit: str
) -> str:
    """Rule on rows. Only the decision and open questions can be ruled on without a side."""
    from macprobe.records.ids import full_id
    from macprobe.records.map.edits import Rule

    here = dive.project.typed_in(Path.cwd())
    known = dive.state.map.rows
    names = [key if (key := full_id(name, known)) in known else here.path_or_root(name) for name in rests_on]
    return dive.apply(Rule(rows=rows, side=side, why=why, ground=dive.ground(names, revisit)))


@map_group.add_command
@editing
@_ROWS
@WHY
def park(dive: "Dive", rows: tuple[str, ...], why: str) -> str:
    """Move rows to Out. A row that falls under the anti-brief needs no other reason."""
    return dive.map.park(rows, why)


@map_group.add_command
@editing
@_ROWS
@click.option("--skill", help="Instead of the proposed skill.")
@click.option("--seat", help="Instead of the proposed seat.")
@click.option("--note", default="", metavar="TEXT", help="For the specialist to read.")
def staff(dive: "Dive", rows: tuple[str, ...], skill: str | None, seat: str | None, note: str) -> str:
    """Send rows to a specialist. `macprobe resume DIVE --until plan` runs them."""
    return dive.router().staff(rows, skill, seat, note)


@map_group.add_command
@editing
@_ROWS
def unstaff(dive: "Dive", rows: tuple[str, ...]) -> str:
    """Take rows back from their specialist."""
    return dive.map.unstaff(rows)


@map_group.add_command
@editing
@click.argument("row")
@click.argument("text")
@WHY
def reword(dive: "Dive", row: str, text: str, why: str) -> str:
    """Reword a row. The seats' own words do not change."""
    from macprobe.records.map.edits import Reword

    return dive.apply(Reword(rows=(row,), text=text, why=why))


@map_group.add_command
@editing
@click.argument("text")
@click.option("--kind", type=_KINDS, default="problem", show_default=True, help="What it reports.")
@WHY
def add(dive: "Dive", text: str, kind: "ClaimKind", why: str) -> str:
    """Add a row that no seat raised."""
    return dive.map.add(text, why, kind)


@map_group.add_command
@editing
@_ROWS
@click.option("--kind", type=_KINDS, required=True, help="What the rows report.")
@click.option("--option", "options", multiple=True, metavar="ID", help="An option that it is true of. Default: all.")
@click.option("--if-false", is_flag=True, help="They report this if they are false, as a crux may.")
@WHY
def sort(
    dive: "Dive", rows: tuple[str, ...], kind: "ClaimKind", options: tuple[str, ...], if_false: bool, why: str
) -> str:
    """Say what kind of finding rows are, and of which options. The plan follows this."""
    from macprobe.records.map.edits import Sort

    named = tuple(sorted(set(options)))
    return dive.apply(Sort(rows=rows, reports=kind, options=named, side="against" if if_false else "for", why=why))


@map_group.add_command
@editing
@_ROWS
@click.option("--under", required=True, metavar="ROW", help="The row that causes them.")
@WHY
def fold(dive: "Dive", rows: tuple[str, ...], under: str, why: str) -> str:
    """Fold rows under their cause, to be settled with it."""
    from macprobe.records.map.edits import Fold

    return dive.apply(Fold(rows=rows, cause=under, why=why))


@map_group.add_command
@editing
@_ROWS
@WHY
def unfold(dive: "Dive", rows: tuple[str, ...], why: str) -> str:
    """Let folded rows stand by themselves."""
    from macprobe.records.map.edits import Fold

    return dive.apply(Fold(rows=rows, why=why))


@map_group.add_command
@editing
@_ROWS
@click.option("--opposed", is_flag=True, help="The other rows say the opposite of the first.")
@WHY
def merge(dive: "Dive", rows: tuple[str, ...], opposed: bool, why: str) -> str:
    """Merge rows into the first."""
    return dive.map.merge(rows, opposed=opposed, why=why)


@map_group.add_command
@editing
@click.argument("row")
@click.argument("claims", nargs=-1)
@WHY
def split(dive: "Dive", row: str, claims: tuple[str, ...], why: str) -> str:
    """Move claims to a new row. With none named, give each look-alike its own."""
    return dive.map.split(row, claims, why)


@map_group.add_command
@editing
@_ROWS
@WHY
def confirm(dive: "Dive", rows: tuple[str, ...], why: str) -> str:
    """Confirm that a row's look-alikes make the same point."""
    from macprobe.records.map.edits import Confirm

    return dive.apply(Confirm(rows=rows, why=why))


@map_group.add_command
@editing
@click.argument("row")
@click.argument("who")
@click.argument("side")
@_REASON
def correct(dive: "Dive", row: str, who: str, side: str, why: str) -> str:
    """Correct a misread stance. WHO is a seat, or one claim's id. SIDE is true, false, unsure or an option's id."""
    from macprobe.records.map.edits import Correct

    return dive.apply(Correct(rows=(row,), who=who, side=side, why=why))


@map_group.add_command
@editing
@click.argument("row")
@click.option("--keep", required=True, metavar="SIDE", help="The side's number, as `show` gives it, or its author.")
@WHY
def settle(dive: "Dive", row: str, keep: str, why: str) -> str:
    """Settle a conflict between people's edits. The other side becomes history."""
    return dive.map.settle(row, keep, why)


@map_group.add_command
@editing
def undo(dive: "Dive") -> str:
    """Undo your last edit."""
    return dive.map.undo()


@map_group.add_command
@editing
def redo(dive: "Dive") -> str:
    """Redo the last edit that you undid."""
    return dive.map.redo()


@map_group.add_command
@editing
def sign(dive: "Dive") -> str:
    """Pass the gate. Each blocking Disagree or Unknown row must be staffed, ruled on or parked.

    Anyone but the Integrator co-signs, which does not pass it.
    """
    return dive.map.sign()


@map_group.add_command
@verb()
@click.argument("dive")
def log(invocation: Invocation, dive: str) -> None:
    """List every edit: who, when, what and why."""
    from macprobe.views.terminal.overview import review_log

    state = invocation.dive(dive).state
    edits = [entry.model_dump(mode="json") | {"summary": what} for entry, what in state.map_log]
    invocation.print(edits, lambda: review_log(state))
