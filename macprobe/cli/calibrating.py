"""The verb that tests the seats on known flaws."""

import math
from contextlib import closing

import click

from macprobe.cli.verb import Invocation, verb
from macprobe.errors import BadInput, SeatFailed


@verb()
@click.option("--seat", "seats", multiple=True, metavar="NAME", help="Test this seat. By default, all of them.")
@click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend on the whole run.")
@click.option("--token-budget", type=click.IntRange(min=1), metavar="N", help="The most tokens of unknown price.")
def calibrate(invocation: Invocation, seats: tuple[str, ...], budget: float | None, token_budget: int | None) -> None:
    """See whether the seats tell flawed work from fixed."""
    import asyncio

    from macprobe.cli.progress import ProgressDisplay
    from macprobe.modes.calibrate import rounds
    from macprobe.records.settings import Budget
    from macprobe.seats.backends import Backends
    from macprobe.views.terminal.calibration import calibration_page

    if budget is not None and not math.isfinite(budget):
        raise BadInput("--budget must be a number of dollars.")
    settings = invocation.workspace.settings()
    limits = Budget(dollars=settings.budget if budget is None else budget, tokens=token_budget or settings.token_budget)
    calibration = rounds.prepare(settings, seats)
    try:
        with closing(Backends()) as backends, ProgressDisplay(invocation.stderr) as display:
            asyncio.run(rounds.calibrate(calibration, invocation.workspace, limits, backends, display.on_event))
    finally:
        if calibration.dives:
            invocation.print(calibration.report(), lambda: calibration_page(calibration))
    if failures := calibration.failures:
        raise SeatFailed("Not every seat answered:" + "".join(f"\n  {seat}: {why}" for seat, why in failures.items()))


COMMANDS = (calibrate,)
