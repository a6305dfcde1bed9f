"""The verbs about evidence: seeing it, signing in for it, and holding it against a doctrine."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.editing import WHY, editing
from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.engine import Dive
    from macprobe.records.doctrine import Standing


@verb()
@click.argument("dive")
@click.argument("source", required=False)
def evidence(invocation: Invocation, dive: str, source: str | None) -> None:
    """List what seats can see and how far it has drifted, or print one source as they see it."""
    from macprobe.views.terminal.layout import BLANK, heading, stack
    from macprobe.views.terminal.overview import freeze_page

    opened = invocation.dive(dive)
    frozen = invocation.perform(opened.evidence(), opened)
    if source is None:
        drifted = opened.drift()
        pictures = [picture.model_dump() | {"file": str(frozen.path(picture))} for picture in frozen.pictures()]
        return invocation.print(
            {"sources": frozen.sizes, "pictures": pictures, "drift": drifted and drifted._asdict()},
            lambda: stack([freeze_page(frozen.freeze, drifted), BLANK, heading("Sources"), "\n".join(frozen.sizes)]),
        )
    if not (name := frozen.resolve(source)):
        raise BadInput(f'The freeze has no source "{source}". See: macprobe evidence {dive}')
    whole = frozen.passage(name, 1, len(frozen.lines(name)))
    return invocation.print({"source": name, "lines": whole.lines}, lambda: whole.numbered)


@verb()
@click.argument("url")
@click.argument("file", type=FILE)
def login(invocation: Invocation, url: str, file: Path) -> None:
    """Sign in to a site in a browser window, and save the login for a brief's `login:` line."""
    invocation.note("Sign in, then close the window.")
    invocation.perform(invocation.project.setup.login(url, invocation.path(file)))
    invocation.print({"file": str(file)}, lambda: f"Saved {file}. It holds your cookies, so keep it out of git.")


@verb(calls_models=True)
@click.argument("dive")
@click.argument("doctrine", nargs=-1, type=FILE)
def overlay(invocation: Invocation, dive: str, doctrine: tuple[Path, ...]) -> None:
    """Lay an audit's doctrine over its map: what is kept, broken or new."""
    opened = invocation.dive(dive)
    if not opened.state.brief.is_audit:
        raise BadInput(f"{opened.state.id} is no audit. Start one with: macprobe audit {opened.state.id}")
    invocation.perform(opened.step.overlay([invocation.path(each) for each in doctrine]).take(), opened)
    invocation.print_dive(opened)


@editing
@click.argument("tenet")
@click.argument("standing", type=click.Choice(["kept", "broken", "unseen"]))
@click.argument("rows", nargs=-1)
@WHY
def mark(dive: "Dive", tenet: str, standing: "Standing", rows: tuple[str, ...], why: str) -> str:
    """Say whether an audit's tenet is kept or broken, and by which rows."""
    return dive.mark(tenet, standing, rows, why)
