"""The verbs that take a map further: the ballot, the advocate, the debate and the specialists."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.engine import Dive
    from macprobe.engine.steps import Step

_DIVE = click.argument("dive")
_ROWS = click.argument("rows", nargs=-1, metavar="[ROW]...")
_DRY_RUN = click.option("--dry-run", is_flag=True, help="Say what it would cost, and send nothing.")


def _take(invocation: Invocation, dive: "Dive", step: "Step", dry_run: bool, row: str = "") -> None:
    invocation.note(step.advice)
    if dry_run:
        cost = invocation.perform(step.announce(), dive) if step.calls else None
        offer = {"proposed": step.proposed, "advice": step.advice, "seats": step.calls, "estimate": cost}
        return invocation.print(offer, lambda: "Nothing was sent.")
    if step.calls:
        invocation.perform(step.take(), dive)
    if not row:
        return invocation.print_dive(dive)
    from macprobe.views.json import report
    from macprobe.views.terminal.rows import row_detail

    return invocation.print(report(dive.state), lambda: row_detail(dive.state, dive.state.map.row(row)))


@verb(calls_models=True)
@_DIVE
@_ROWS
@_DRY_RUN
def ballot(invocation: Invocation, dive: str, rows: tuple[str, ...], dry_run: bool) -> None:
    """Ask each seat about the rows on which it was silent, or only about those named."""
    opened = invocation.dive(dive)
    _take(invocation, opened, opened.step.ballot(rows), dry_run)


@verb(calls_models=True)
@_DIVE
@_ROWS
@click.option("--seat", metavar="NAME", help="Instead of the proposed seat.")
@_DRY_RUN
def advocate(invocation: Invocation, dive: str, rows: tuple[str, ...], seat: str | None, dry_run: bool) -> None:
    """Have a devil's advocate attack the Agree rows, or only those named."""
    opened = invocation.dive(dive)
    _take(invocation, opened, opened.step.advocate(seat, rows), dry_run)


@verb(calls_models=True)
@_DIVE
@_ROWS
@click.option("--rounds", type=click.IntRange(1, 20), help="The most rounds, in place of max_rounds.")
@_DRY_RUN
def debate(invocation: Invocation, dive: str, rows: tuple[str, ...], rounds: int | None, dry_run: bool) -> None:
    """Let the seats argue the material Disagree rows, or any disputed rows that you name."""
    opened = invocation.dive(dive)
    _take(invocation, opened, opened.step.debate(rounds, rows), dry_run)


@verb(calls_models=True)
@_DIVE
@click.argument("row")
@click.argument("text")
@click.option("--seat", metavar="NAME", help="Ask only this seat.")
@_DRY_RUN
def ask(invocation: Invocation, dive: str, row: str, text: str, seat: str | None, dry_run: bool) -> None:
    """Put your own question about a row to the seats. Their answers move nothing."""
    opened = invocation.dive(dive)
    _take(invocation, opened, opened.step.ask(row, text, seat), dry_run, row)


@verb()
@_DIVE
def routes(invocation: Invocation, dive: str) -> None:
    """Propose a skill and a seat for each open row. `macprobe map staff` accepts or changes them."""
    from macprobe.cli.tables import table
    from macprobe.records.text import clip

    opened = invocation.dive(dive)
    router, rows, data = opened.router(), [], []
    for row in opened.state.map.routable:
        staffing = row.staffing or router.propose(row)
        status = "proposed" if row.status == "open" else row.status
        data.append({"row": row.id, "status": status} | staffing.model_dump())
        rows.append((row.id, clip(row.reading, 60), staffing.skill, staffing.seat, staffing.why, status))
    page = table(("Row", "", "Skill", "Seat", "Why", ""), rows)
    invocation.print(data, lambda: page if data else "No open row needs a specialist.")


@verb(calls_models=True)
@_DIVE
@_ROWS
@click.option("--blocking", is_flag=True, help="First staff every open blocking row as proposed.")
@click.option("--note", default="", metavar="TEXT", help="For each specialist to read.")
@_DRY_RUN
def specialists(
    invocation: Invocation, dive: str, rows: tuple[str, ...], blocking: bool, note: str, dry_run: bool
) -> None:
    """Run Tier 2 on the staffed rows, or staff and run only those named."""
    if blocking and dry_run:
        raise BadInput("--blocking edits the map, so it has no dry run. See `macprobe routes`, then `map staff`.")
    if blocking and rows:
        raise BadInput("Name rows or give --blocking, not both.")
    opened = invocation.dive(dive)
    if blocking and (holding := [row.id for row in opened.state.map.routable if row.holds_gate]):
        opened.router().staff(holding)
    _take(invocation, opened, opened.step.specialist(rows, note) if rows else opened.step.tier2(note), dry_run)
