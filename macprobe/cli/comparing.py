"""The verb that sets a hardened document against its baselines."""

import math
from contextlib import closing

import click

from macprobe.cli.verb import Invocation, verb
from macprobe.errors import BadInput


@verb()
@click.argument("names", nargs=-1, required=True, metavar="DIVE... | FILE FILE")
@click.option("--judge", metavar="NAME", help="The seat that judges. By default, one of an outside family.")
@click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend on all the cases.")
@click.option("--token-budget", type=click.IntRange(min=1), metavar="N", help="The most tokens of unknown price.")
def compare(
    invocation: Invocation, names: tuple[str, ...], judge: str | None, budget: float | None, token_budget: int | None
) -> None:
    """Judge hardenings against their author working alone, or one file against another."""
    import asyncio

    from macprobe.cli.progress import ProgressDisplay
    from macprobe.modes.compare import running
    from macprobe.modes.compare.cases import prepare
    from macprobe.records.comparison import comparison_report
    from macprobe.records.settings import Budget
    from macprobe.seats.backends import Backends
    from macprobe.views.terminal.comparison import comparison_page

    if budget is not None and not math.isfinite(budget):
        raise BadInput("--budget must be a number of dollars.")
    cases, settings = prepare(invocation.workspace, names, judge), invocation.workspace.settings()
    limits = Budget(dollars=settings.budget if budget is None else budget, tokens=token_budget or settings.token_budget)
    for case in cases:
        invocation.stderr.print(case.announcement, soft_wrap=True)
    with closing(Backends()) as backends, ProgressDisplay(invocation.stderr) as display:
        results = asyncio.run(running.compare(invocation.workspace, cases, limits, backends, display.on_event))
    folders = [case.folder for case in cases]
    report = comparison_report(results) | {"folders": list(map(str, folders))}
    invocation.print(report, lambda: comparison_page(results, folders))


COMMANDS = (compare,)
