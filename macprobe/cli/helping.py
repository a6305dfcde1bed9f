"""The list of every command."""

import click

from macprobe.cli.verbs import SECTIONS, VERBS


@click.command("help")
@click.argument("names", metavar="[COMMAND]...", nargs=-1)
@click.pass_context
def help_command(context: click.Context, names: tuple[str, ...]) -> None:
    """List every command, or explain one."""
    click.echo(_help_of(context.find_root(), names) if names else _every_command(context))


def _help_of(context: click.Context, names: tuple[str, ...]) -> str:
    for name in names:
        group = context.command
        if not isinstance(group, click.Group) or name not in group.commands:
            raise click.UsageError(f"No such command {name!r}. `macprobe help` lists them.", context)
        context = click.Context(group.commands[name], parent=context, info_name=name)
    return context.get_help()


def _every_command(context: click.Context) -> str:
    formatter = context.make_formatter()
    for title, names in SECTIONS.items():
        with formatter.section(title):
            formatter.write_dl([(f"{name:11}", VERBS[name].get_short_help_str(200)) for name in names])
    formatter.write_paragraph()
    formatter.write_text("`macprobe help COMMAND` gives a command's options.")
    return formatter.getvalue().rstrip()
