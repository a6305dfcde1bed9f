"""The verbs that take a map further: the ballot, the advocate, the debate and the specialists."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

import click

from macprobe.cli.verb import Invocation, verb

if TYPE_CHECKING:
    from macprobe.asking.run import Run
    from macprobe.method.stress.hearing import Challenge

_DIVE = click.argument("dive")
_DRY_RUN = click.option("--dry-run", is_flag=True, help="Say what it would cost, and send nothing.")


class _Offer(NamedTuple):
    calls: list[str]
    proposed: bool
    advice: str
    take: Callable[[], Awaitable[None]]


def _offer(step: "Challenge") -> _Offer:
    return _Offer(step.calls(), *step.advice(), step.hold)


def _take(invocation: Invocation, dive: str, name: str, dry_run: bool, offer: Callable[["Run"], _Offer]) -> None:
    from macprobe.cli.headless import perform
    from macprobe.cli.reading import print_dive
    from macprobe.engine.advance import announce

    async def work(run: "Run") -> dict[str, object]:
        calls, proposed, advice, take = offer(run)
        invocation.stderr.print(advice, soft_wrap=True)
        cost = await announce(run, name, calls) if calls else None
        if calls and not dry_run:
            await take()
        return {"proposed": proposed, "advice": advice, "seats": calls, "estimate": cost}

    opened = invocation.workspace.open_dive(dive)
    offered = perform(invocation, opened, work)
    return invocation.print(offered, lambda: "Nothing was sent.") if dry_run else print_dive(invocation, opened)


@verb()
@_DIVE
@_DRY_RUN
def ballot(invocation: Invocation, dive: str, dry_run: bool) -> None:
    """Ask each seat about the rows on which it was silent."""
    from macprobe.method.stress.ballot import Ballot

    _take(invocation, dive, "Ballot", dry_run, lambda run: _offer(Ballot(run)))


@verb()
@_DIVE
@click.option("--seat", metavar="NAME", help="Instead of the proposed seat.")
@_DRY_RUN
def advocate(invocation: Invocation, dive: str, seat: str | None, dry_run: bool) -> None:
    """Have a devil's advocate attack the Agree rows."""
    from macprobe.method.stress.advocate import Advocate

    _take(invocation, dive, "Advocate", dry_run, lambda run: _offer(Advocate(run, seat)))


@verb()
@_DIVE
@click.option("--rounds", type=click.IntRange(1, 20), help="The most rounds, in place of max_rounds.")
@_DRY_RUN
def debate(invocation: Invocation, dive: str, rounds: int | None, dry_run: bool) -> None:
    """Let the seats argue the material Disagree rows."""
    from macprobe.method.stress.debate import Debate

    _take(invocation, dive, "Debate", dry_run, lambda run: _offer(Debate(run, rounds)))


@verb()
@_DIVE
def routes(invocation: Invocation, dive: str) -> None:
    """Propose a skill and a seat for each open row. `macprobe map staff` accepts or changes them."""
    from rich.text import Text

    from macprobe.method.tier2.routing import Router, routable
    from macprobe.records.text import clip
    from macprobe.views.terminal.layout import listing

    opened = invocation.workspace.open_dive(dive)
    router, table, data = Router(invocation.workspace, opened), listing("Row", "", "Skill", "Seat", "Why", ""), []
    for row in routable(opened.state):
        staffing = row.staffing or router.propose(row)
        status = "proposed" if row.status == "open" else row.status
        data.append({"row": row.id, "status": status} | staffing.model_dump())
        table.add_row(*map(Text, (row.id, clip(row.reading, 60), staffing.skill, staffing.seat, staffing.why, status)))
    invocation.print(data, lambda: table if data else "No open row needs a specialist.")


@verb()
@_DIVE
@click.option("--blocking", is_flag=True, help="First staff every open blocking row as proposed.")
@_DRY_RUN
def specialists(invocation: Invocation, dive: str, blocking: bool, dry_run: bool) -> None:
    """Run Tier 2 on the staffed rows."""
    from macprobe.errors import BadInput
    from macprobe.method.tier2.dispatch import dispatch, planned_calls
    from macprobe.method.tier2.routing import Router, routable
    from macprobe.records.text import counted

    if blocking and dry_run:
        raise BadInput("--blocking edits the map, so it has no dry run. See `macprobe routes`, then `map staff`.")

    def offer(run: "Run") -> _Offer:
        if blocking and (rows := [row.id for row in routable(run.dive.state) if row.holds_gate]):
            Router(run.workspace, run.dive).staff(rows)
        staffed = sum(row.awaits_specialist for row in run.dive.state.map.rows.values())
        return _Offer(planned_calls(run), bool(staffed), f"{counted(staffed, 'row')} staffed.", lambda: dispatch(run))

    _take(invocation, dive, "Tier 2", dry_run, offer)


COMMANDS = (ballot, advocate, debate, routes, specialists)
