"""The verb that reads a builder's patch, and applies it."""

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import BadInput


@verb()
@click.argument("dive")
@click.argument("item")
@click.option("--apply", is_flag=True, help="Apply it to the working tree. Nothing is staged or committed.")
@click.option("--force", is_flag=True, help="Apply it even though it failed or is flagged.")
@click.option("--discard", is_flag=True, help="Turn it down.")
def patch(invocation: Invocation, dive: str, item: str, apply: bool, force: bool, discard: bool) -> None:
    """Read the patch that was built for a work item, then apply or discard it."""
    from macprobe.views.json import patch_report
    from macprobe.views.terminal.patch import patch_page

    if (apply and discard) or (force and not apply):
        raise BadInput("Give --apply or --discard, and --force only with --apply.")
    opened = invocation.dive(dive)
    patches, done = opened.patches, ""
    shown = patches.read(item)
    if apply:
        if shown.build.waits and shown.build.doubts and invocation.interactive and not (force or shown.obstacle):
            force = click.confirm("\n".join([*shown.build.doubts, "Apply it anyway?"]), err=True)
        done = patches.apply(item, force=force, build=shown.build.built.id)
    elif discard:
        done = patches.discard(item, build=shown.build.built.id)
    invocation.print(patch_report(patches.read(item) if done else shown), lambda: done or patch_page(shown))
    if shown.build.waits and not (done or shown.obstacle or invocation.as_json):
        invocation.note(f"Apply it with: macprobe patch {opened.state.id} {shown.item.id} --apply", "muted")
