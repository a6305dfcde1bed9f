"""The verb that gives work items to a coding agent."""

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import MacprobeError


@verb()
@click.argument("dive")
@click.argument("items", nargs=-1, metavar="[ITEM]...")
@click.option("--wave", type=int, metavar="NUMBER", help="Build every item of this wave, side by side.")
@click.option("--seat", help="The agent or command seat that builds, if not the one proposed.")
def build(invocation: Invocation, dive: str, items: tuple[str, ...], wave: int | None, seat: str | None) -> None:
    """Have a coding agent build work items in a sandbox. The result is a patch; your files are not touched."""
    from macprobe.views.terminal.build import builds_page

    def print_builds() -> None:
        builds = [built for built in opened.state.builds if built.id not in earlier]
        if builds:
            data = {"builds": [built.model_dump(mode="json") for built in builds]}
            invocation.print(data, lambda: builds_page(opened.state, builds))

    opened = invocation.dive(dive)
    opened.on_event = lambda event: invocation.project.on_event(event)  # a failure prints the builds, not the dive
    earlier = {built.id for built in opened.state.builds}
    try:
        invocation.perform(opened.step.build(items, seat, wave=wave).take())
    except MacprobeError:
        print_builds()
        raise
    print_builds()
