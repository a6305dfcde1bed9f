"""The command: measure the rows, and print them beside their targets."""

import json
import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

import click

from benchmarks.speed import checks, console, gate, growth, isolated, reading, reviewing, serving, verbs
from benchmarks.speed.bench import Bench
from benchmarks.speed.figures import Figure, Unfinished

ROWS = {
    "help": reading.help_page,
    "list": reading.listing,
    "show": reading.showing,
    "list-1000": reading.listing_many,
    "edits": growth.long_journal,
    "retros": growth.retros,
    "search": growth.search,
    "verbs": verbs.every_verb,
    "second-check": checks.second_check,
    "first-frame": console.first_frame,
    "headless": isolated.headless,
    "mcp": serving.to_the_map,
    "review": reviewing.first_request,
    "launch": console.launch,
    "paint": console.paint,
    "stall": console.stall,
    "drafting": gate.drafting,
    "tokens": gate.tokens,
}


@click.command()
@click.option("--only", multiple=True, type=click.Choice(list(ROWS)), help="Measure this row. May be repeated.")
@click.option("--runs", default=5, type=click.IntRange(1), show_default=True, help="Runs for each median.")
@click.option("--no-peers", is_flag=True, help="Leave out dissenter and star-chamber.")
@click.option(
    "--peers-in",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the peers' environments in this folder, and reuse them.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each run's time and the requests made.")
def main(only: tuple[str, ...], runs: int, no_peers: bool, peers_in: Path | None, as_json: bool) -> None:
    """Measure macprobe against the loopback provider, in multiples of L, the time that importing litellm takes.

    The status is 1 if a row could not be measured. A missed target is a result, and leaves it 0.
    """
    with tempfile.TemporaryDirectory(prefix="macprobe-speed-") as scratch:
        _keep_apart(Path(scratch))
        bench = Bench(Path(scratch), runs, None if no_peers else peers_in or Path(scratch, "peers"))
        report = _measure(only or tuple(ROWS), bench)
    click.echo(json.dumps(report, indent=2) if as_json else _markdown(report))
    raise SystemExit(any(figure["value"] is None for figure in report["figures"]))


def _keep_apart(scratch: Path) -> None:
    """From the operator's keys, settings and state. The cache is shared, since it holds the encoder."""
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        del os.environ[name]
    os.environ.update(
        XDG_CONFIG_HOME=str(scratch / "config"),
        XDG_STATE_HOME=str(scratch / "state"),
        LITELLM_LOCAL_MODEL_COST_MAP="True",
    )


def _measure(rows: tuple[str, ...], bench: Bench) -> dict[str, Any]:
    """L is taken just before and after each row, since a machine's pace drifts within a run."""
    reading.litellm_import(bench)  # to fill the caches
    each_side = min(bench.runs, 2)
    imports, figures = [reading.litellm_import(bench) for _ in range(each_side)], []
    for row in rows:
        measured, load = _row(row, bench), os.getloadavg()[0]
        imports += [reading.litellm_import(bench) for _ in range(each_side)]
        unit = median(imports[-2 * each_side :])
        figures += [{"row": row, **asdict(each), **_judged(each, unit), "load": load} for each in measured]
    return {"L": median(imports), "L_runs": imports, "runs": bench.runs, "cores": os.cpu_count(), "figures": figures}


def _row(row: str, bench: Bench) -> list[Figure]:
    click.echo(f"Measuring {row}", err=True)
    try:
        return ROWS[row](bench)
    except Unfinished as error:
        return [Figure(row, None, "times", method=str(error))]


def _judged(figure: Figure, unit: float) -> dict[str, Any]:
    in_l = figure.value / unit if figure.unit == "s" else None
    held = figure.value if in_l is None else in_l
    return {"in_L": in_l, "met": None if held is None or figure.target is None else held <= figure.target}


def _markdown(report: dict[str, Any]) -> str:
    figures, loads = report["figures"], [figure["load"] for figure in report["figures"]]
    load = f"{min(loads):.1f} to {max(loads):.1f}"
    setting = (
        f"L is about {report['L']:.2f} s. Medians of {report['runs']}, on {report['cores']} cores, at a load of {load}."
    )
    table = ["| Work | Measured | Target | Result |", "|---|---|---|---|", *map(_line, figures)]
    methods = [f"- {figure['work']}: {figure['method']}" for figure in figures if figure["method"]]
    return "\n".join([setting, "", *table, "", *methods])


def _line(figure: dict[str, Any]) -> str:
    target = f"{figure['target']:g} {'L' if figure['unit'] == 's' else figure['unit']}" if figure["target"] else ""
    result = {True: "met", False: "**missed**", None: ""}[figure["met"]]
    return f"| {figure['work']} | {_measured(figure)} | {target} | {result} |"


def _measured(figure: dict[str, Any]) -> str:
    value, unit = figure["value"], figure["unit"]
    if value is None:
        return "not measured"
    if unit == "s":
        return f"{figure['in_L']:.3f} L ({value:.2f} s)"
    return f"{value:.2f} times" if unit == "times" else f"{value:,.0f} {unit}"
