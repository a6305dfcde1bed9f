"""Letting git see a review."""

import os

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb


@verb()
@click.argument("dive")
def keep(invocation: Invocation, dive: str) -> None:
    """Let git see a review, so that you can commit it. Its raw evidence stays ignored."""
    kept = invocation.project.dive(dive).whole
    invocation.project.keep(kept)
    folder = os.path.relpath(kept.folder)
    invocation.print(
        {"dive": kept.state.id, "folder": str(kept.folder)}, lambda: f"Kept. To share it:\n  git add {folder}"
    )
