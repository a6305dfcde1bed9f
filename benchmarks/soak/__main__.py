"""python -m benchmarks.soak --story review --kills 200 --seed 1"""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.soak.killer import Killer
from benchmarks.soak.review_story import REVIEW
from benchmarks.soak.stage import Fault, Stage
from benchmarks.soak.story import WHOLE

STORIES = {"dive": WHOLE, "review": REVIEW}


@click.command()
@click.option("--story", type=click.Choice(list(STORIES)), default="dive", show_default=True)
@click.option("--kills", type=click.IntRange(0), default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(story, kills, seed):
    """Play the whole story once in peace, then again and again with kills. Each must end as the first did."""
    steps = STORIES[story]
    expected, killer, stories, faults = _play(steps, Killer(0, seed)), Killer(kills, seed, click.echo), 0, 0
    click.echo(f"With no kill: { ({dive: dict(tally) for dive, tally in expected.items()}) }")
    while (left := killer.left) > 0:
        stories += 1
        try:
            _play(steps, killer, expected)
        except Fault as fault:
            faults += 1
            click.echo(f"FAULT in story {stories}: {fault}")
            if killer.left == left:
                break
    for name, number in killer.landed.items():
        click.echo(f"{name:14} {number:4}")
    click.echo(f"Seed {seed}: {killer.landed.total()} kills in {stories} stories, {faults} faults.")
    sys.exit(bool(faults))


def _play(steps, killer, expected=None):
    folder = Path(tempfile.mkdtemp(prefix="macprobe-soak-"))
    try:
        with Stage(folder) as stage:
            tallies = killer.play(stage, steps)
        if expected and tallies != expected:
            raise Fault(f"the journals differ from those with no kill: {tallies}")
    except Fault as fault:
        raise Fault(f"{fault} (kept in {folder})") from None
    shutil.rmtree(folder)
    return tallies


if __name__ == "__main__":
    main()
