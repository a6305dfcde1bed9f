"""The verbs that prepare a workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import FILE, verb

if TYPE_CHECKING:
    from macprobe.records.seat import Seat


@verb()
@click.argument("file", type=FILE, required=False)
@click.option("--at", metavar="COMMIT", help="Trust the settings as that commit has them, for reviews based on it.")
def trust(invocation: Invocation, file: Path | None, at: str | None) -> None:
    """Allow what a settings file or a brief asks for. The default is the workspace's macprobe.toml."""
    setup = invocation.project.setup.at(at) if at else invocation.project.setup
    path = file or setup.file()
    allowed = setup.trust(invocation.path(path))
    said = "".join(f"\n  - {line}" for line in allowed)
    invocation.print(
        {"file": str(path), "allowed": allowed}, lambda: f"{path} may now:{said}" if said else f"{path} needs no trust."
    )


@verb()
def config(invocation: Invocation) -> None:
    """Show each setting, and where it came from. Flags such as --budget go on top, for one dive."""
    from macprobe.cli import tables

    settings, layers = invocation.project.settings(), invocation.project.setup.layers()
    origins = {name: str(path) for path, layer in layers.items() for name in layer.model_fields_set}
    values = settings.model_dump(exclude={"seat", "keys"}) | {
        f"seat {name}": _shown(seat) for name, seat in settings.seats.items()
    }
    shown = {name: {"value": value, "from": origins.get(name.split()[0], "default")} for name, value in values.items()}
    invocation.print(shown, lambda: tables.settings(shown))


def _shown(seat: "Seat") -> dict[str, object]:
    from macprobe.records.headers import hidden

    headers = {"headers": {name: hidden(value) for name, value in seat.headers.items()}} if seat.headers else {}
    return seat.model_dump(exclude_unset=True, exclude={"name"}) | headers


@click.command()
def schema() -> None:
    """Print the JSON Schema of macprobe.toml, for your editor."""
    from importlib.resources import files

    click.echo((files("macprobe") / "macprobe.schema.json").read_bytes(), nl=False)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, dives, seats and skills. Load it from your shell's profile."""
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "macprobe", "_MACPROBE_COMPLETE", f"{shell}_source")
