"""The verbs about evidence: seeing it, signing in for it, and holding it against a doctrine."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.editing import WHY, editing
from macprobe.cli.verb import FILE, Invocation, verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.asking.run import Run
    from macprobe.records.doctrine import Standing
    from macprobe.store.dive import DiveFolder


@verb()
@click.argument("dive")
@click.argument("source", required=False)
def evidence(invocation: Invocation, dive: str, source: str | None) -> None:
    """List what seats can see and how far it has drifted, or print one source as they see it."""
    from macprobe.cli.headless import perform
    from macprobe.evidence.drift import drift
    from macprobe.views.terminal.layout import BLANK, heading, stack
    from macprobe.views.terminal.overview import freeze_page

    frozen = perform(invocation, invocation.workspace.open_dive(dive), lambda run: run.evidence())
    if source is None:
        drifted = drift(frozen.freeze, invocation.workspace.root)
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
    import asyncio

    from macprobe.evidence.site import save_login

    invocation.stderr.print("Sign in, then close the window.")
    asyncio.run(save_login(url, file, invocation.workspace.settings().browser))
    invocation.print({"file": str(file)}, lambda: f"Saved {file}. It holds your cookies, so keep it out of git.")


@verb()
@click.argument("dive")
@click.argument("doctrine", nargs=-1, type=FILE)
def overlay(invocation: Invocation, dive: str, doctrine: tuple[Path, ...]) -> None:
    """Lay an audit's doctrine over its map: what is kept, broken or new."""
    from macprobe.cli.headless import perform
    from macprobe.cli.reading import print_dive
    from macprobe.engine.advance import announce
    from macprobe.modes.audit.overlay import overlay, overlay_calls

    opened = invocation.workspace.open_dive(dive)
    if not opened.state.brief.is_audit:
        raise BadInput(f"{opened.state.id} is no audit. Start one with: macprobe audit {opened.state.id}")

    async def work(run: "Run") -> None:
        await announce(run, "The overlay", overlay_calls(run))
        await overlay(run, doctrine)

    perform(invocation, opened, work)
    print_dive(invocation, opened)


@editing
@click.argument("tenet")
@click.argument("standing", type=click.Choice(["kept", "broken", "unseen"]))
@click.argument("rows", nargs=-1)
@WHY
def mark(_: Invocation, dive: "DiveFolder", tenet: str, standing: "Standing", rows: tuple[str, ...], why: str) -> str:
    """Say whether an audit's tenet is kept or broken, and by which rows."""
    from macprobe.modes.audit.overlay import mark

    return mark(dive, tenet, standing, rows, why)


COMMANDS = (evidence, login, overlay, mark)
