"""The verbs that close the loop: the retro, the weights and the next brief's lessons."""

from collections.abc import Sequence
from pathlib import Path

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput


@verb()
@click.argument("dive")
@click.option("--outcome", multiple=True, metavar="ROW=SIDE", help="How a row turned out: true, false, o2, open.")
@click.option("--accept", is_flag=True, help="Record the outcomes that a recheck offers.")
@click.option("--useful", multiple=True, metavar="ROW", help="Dissent on this row forced a useful check.")
@click.option("--rate", multiple=True, metavar="SEAT=1..5", help="How sharp a seat was.")
@click.option("--fast", multiple=True, metavar="SEAT", help="A seat that was fast.")
@click.option("--kind", help="The kind of work, where the brief had it wrong.")
@click.option("--exclude", multiple=True, metavar="TEXT", help="What the anti-brief should have excluded.")
@click.option("--missing", multiple=True, metavar="TEXT", help="Evidence that was missing: a path, or words.")
@click.option("--note", "notes", multiple=True, metavar="TEXT", help="What to do differently.")
@click.option("--afresh", is_flag=True, help="Replace the retro instead of adding to it.")
def retro(
    invocation: Invocation,
    dive: str,
    outcome: tuple[str, ...],
    rate: tuple[str, ...],
    kind: str | None,
    afresh: bool,
    accept: bool,
    **lists: tuple[str, ...],
) -> None:
    """Add to a dive's retro, or with no option print it with each seat's record. Options may be repeated."""
    from macprobe.records.outcomes import offered_outcomes
    from macprobe.views.json import report
    from macprobe.views.terminal.outcomes import retro_page

    opened = invocation.dive(dive)
    editor = opened.retro  # a dive that can have none is refused, even if it is only read
    accept = accept and bool(offered_outcomes(opened.state, None if afresh else opened.state.retro))
    if accept or outcome or rate or kind or afresh or any(lists.values()):
        editor.add(_pairs(outcome), _pairs(rate), lists, kind=kind, afresh=afresh, accept=accept)
    offered = offered_outcomes(opened.state, opened.state.retro)
    invocation.print(report(opened.state) | {"offered": offered}, lambda: retro_page(opened.state))


def _pairs(typed: Sequence[str]) -> dict[str, str]:
    if lacking := [pair for pair in typed if "=" not in pair]:
        raise BadInput(f'"{lacking[0]}" needs the form NAME=VALUE.')
    return {name.strip(): value.strip().lower() for name, _, value in (pair.rpartition("=") for pair in typed)}


@verb()
def weights(invocation: Invocation) -> None:
    """Show the weights by kind of work, and what the last retro changed."""
    from macprobe.records.weights import Weight
    from macprobe.views.terminal.outcomes import weights_page

    def described(weight: Weight) -> dict[str, object]:
        figures = {"sharpness": weight.sharpness, "yield": weight.finds, "seconds": weight.seconds, "cost": weight.cost}
        evidence = {"dives": weight.dives, "enough": sorted(weight.enough)}
        return {name: figure and figure._asdict() for name, figure in figures.items()} | evidence

    table, last = invocation.project.weights()
    data = [
        {
            "kind": each.kind,
            "model": each.model,
            **described(each.weight),
            "before": each.before and described(each.before),
        }
        for each in table
    ]
    builders = invocation.project.builder_weights()
    built = [each._asdict() | {"enough": each.enough} for each in builders]
    report = {"weights": data, "builders": built, "last_retro": last and last.id}
    invocation.print(report, lambda: weights_page(table, last, builders))


@verb()
@click.argument("brief", type=FILE)
@click.option("--dismiss", multiple=True, metavar="ID", help="Stop offering this one.")
def lessons(invocation: Invocation, brief: Path, dismiss: tuple[str, ...]) -> None:
    """List what earlier dives offer a brief. `macprobe dive BRIEF --accept ID` takes one in."""
    from macprobe.cli.tables import table

    briefs = invocation.project.briefs
    offered = {lesson.id: lesson for lesson in briefs.lessons(briefs.read(invocation.path(brief)))}
    if strangers := set(dismiss) - offered.keys():
        raise BadInput(f'No lesson "{min(strangers)}" is offered to this brief.')
    for key in dict.fromkeys(dismiss):
        briefs.dismiss(offered.pop(key))
    page = table(("Id", "", "", "Goes into", "From"), [(key, *lesson) for key, lesson in offered.items()], ["accent"])
    data = [{"id": key} | lesson._asdict() for key, lesson in offered.items()]
    invocation.print(data, lambda: page if data else "Earlier dives offer this brief nothing.")
