"""The verbs that measure: the seats on known flaws, and a hardened document against its baselines."""

import math
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BadInput, SeatFailed

if TYPE_CHECKING:
    from macprobe.records.settings import Budget

_TOKENS = click.option(
    "--token-budget", type=click.IntRange(min=1), metavar="N", help="The most tokens of unknown price."
)


def _limits(invocation: Invocation, dollars: float | None, tokens: int | None) -> "Budget":
    from macprobe.engine import DiveOptions

    if dollars is not None and not math.isfinite(dollars):
        raise BadInput("--budget must be a number of dollars.")
    return DiveOptions(dollars, tokens).budget_over(invocation.project.settings().limits)


@verb(calls_models=True)
@click.option("--seat", "seats", multiple=True, metavar="NAME", help="Test this seat. By default, all of them.")
@click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend on the whole run.")
@_TOKENS
def calibrate(invocation: Invocation, seats: tuple[str, ...], budget: float | None, token_budget: int | None) -> None:
    """See whether the seats tell flawed work from fixed."""
    from macprobe.views.terminal.calibration import calibration_page

    limits, measure = _limits(invocation, budget, token_budget), invocation.project.measure
    calibration = measure.calibration(seats)
    try:
        invocation.perform(measure.calibrate(calibration, limits))
    finally:
        if calibration.dives:
            invocation.print(calibration.report(), lambda: calibration_page(calibration))
    if failures := calibration.failures:
        raise SeatFailed("Not every seat answered:" + "".join(f"\n  {seat}: {why}" for seat, why in failures.items()))


@verb(calls_models=True)
@click.argument("names", nargs=-1, required=True, metavar="DIVE... | FILE FILE")
@click.option("--judge", metavar="NAME", help="The seat that judges. By default, one of an outside family.")
@click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend on all the cases.")
@_TOKENS
def compare(
    invocation: Invocation, names: tuple[str, ...], judge: str | None, budget: float | None, token_budget: int | None
) -> None:
    """Judge hardenings against their author working alone, or one file against another."""
    from macprobe.records.comparison import comparison_report
    from macprobe.views.terminal.comparison import comparison_page

    limits, measure = _limits(invocation, budget, token_budget), invocation.project.measure
    cases = measure.cases(invocation.dives_or_files(*names), judge)
    for case in cases:
        invocation.note(case.announcement)
    results, folders = invocation.perform(measure.compare(cases, limits)), [case.folder for case in cases]
    report = comparison_report(results) | {"folders": list(map(str, folders))}
    invocation.print(report, lambda: comparison_page(results, folders))
