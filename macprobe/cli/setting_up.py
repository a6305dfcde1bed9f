"""The verbs that prepare a workspace."""

import json
from pathlib import Path

import click

from macprobe.cli.verb import FILE, Invocation, verb
from macprobe.errors import BadInput, SeatFailed


@verb()
@click.option("--user", is_flag=True, help="Write your own settings, for every workspace.")
@click.option("--yes", is_flag=True, help="Agree to the proposal without being asked.")
def init(invocation: Invocation, user: bool, yes: bool) -> None:
    """Propose a panel from the API keys present, and write macprobe.toml if you agree."""
    from macprobe.method.tier1.panel import propose_settings
    from macprobe.store.settings import FILE_NAME, refuse_to_replace, settings_text, user_file, write_settings

    path = user_file() if user else invocation.config or invocation.workspace.root / FILE_NAME
    refuse_to_replace(path)
    proposal = propose_settings()
    asks = "".join(f"\n  - {line}" for line in proposal.permissions())
    click.echo(f"{settings_text(proposal)}\nWith this in {path}, each dive may:{asks}", err=True)
    agreed = yes or (invocation.interactive and click.confirm("Write it?", err=True))
    if agreed:
        write_settings(path, proposal)
    result = {"file": str(path), "written": agreed, "seats": [seat.panelist.model_dump() for seat in proposal.seat]}
    invocation.print(result, lambda: f"Wrote {path}." if agreed else "Nothing written. To agree: macprobe init --yes")


@verb()
@click.argument("file", type=FILE, required=False)
def trust(invocation: Invocation, file: Path | None) -> None:
    """Allow what a settings file or a brief asks for. The default is the workspace's macprobe.toml."""
    from macprobe.method.brief.opening import trust_file

    path = file or invocation.workspace.settings_file()
    allowed = trust_file(invocation.workspace, path)
    said = "".join(f"\n  - {line}" for line in allowed)
    invocation.print(
        {"file": str(path), "allowed": allowed}, lambda: f"{path} may now:{said}" if said else f"{path} needs no trust."
    )


@verb()
def config(invocation: Invocation) -> None:
    """Show each setting, and where it came from. Flags such as --budget go on top, for one dive."""
    from rich.text import Text

    from macprobe.views.terminal.layout import listing

    settings, layers = invocation.workspace.settings(), invocation.workspace.layers()
    origins = {name: str(path) for path, layer in layers.items() for name in layer.model_fields_set}
    values = settings.model_dump(exclude={"seat", "keys"}) | {
        f"seat {name}": seat.model_dump(exclude_unset=True, exclude={"name"}) for name, seat in settings.seats.items()
    }
    shown = {name: {"value": value, "from": origins.get(name.split()[0], "default")} for name, value in values.items()}
    table = listing("Setting", "Value", "From")
    for name, setting in shown.items():
        table.add_row(
            Text(name, "bold"),
            Text(_as_toml(setting["value"])),
            Text(str(setting["from"]), "muted"),
        )
    invocation.print(shown, lambda: table)


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name} = {_as_toml(each)}" for name, each in value.items())
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)


@verb()
def doctor(invocation: Invocation) -> None:
    """Check git, the browser, the sandbox and each seat, and say how to mend them."""
    import asyncio
    from contextlib import closing

    from rich.text import Text

    from macprobe.engine.doctor import examine
    from macprobe.records.text import plain
    from macprobe.seats.backends import Backends
    from macprobe.views.terminal.layout import hanging

    with closing(Backends()) as backends:
        checkups = asyncio.run(examine(invocation.workspace, backends))
    signs = {"ok": ("✓ ", "good"), "note": ("! ", "caution"), "broken": ("✗ ", "bad")}
    lines = [(Text.assemble(signs[each.status], (each.part, "bold")), Text(plain(each.finding))) for each in checkups]
    invocation.print([checkup._asdict() for checkup in checkups], lambda: hanging(lines))
    if broken := [checkup.part for checkup in checkups if checkup.status == "broken"]:
        raise (SeatFailed if all(part.startswith("seat ") for part in broken) else BadInput)(
            f"Mend: {', '.join(broken)}."
        )


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, dives, seats and skills. Load it from your shell's profile."""
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "macprobe", "_MACPROBE_COMPLETE", f"{shell}_source")


COMMANDS = (init, trust, config, doctor, completion)
