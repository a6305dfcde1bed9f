"""The command line. Each verb imports the engine only when it runs, so that help appears at once."""

import atexit
import gc
import os
from pathlib import Path

import click

from macprobe.cli import (
    briefing,
    building,
    diving,
    doctor,
    editing,
    evidence,
    exporting,
    following,
    hardening,
    keeping,
    learning,
    measuring,
    patching,
    planning,
    reading,
    rechecking,
    reviewing,
    searching,
    serving,
    setting_up,
    shelving,
    stress,
    team,
)
from macprobe.cli.invocation import Invocation
from macprobe.cli.logged import VERBOSE, logged
from macprobe.cli.terminal import fit_output
from macprobe.cli.verb import CONFIG, reporting_errors

for on_the_map in (following.carry, *team.COMMANDS):
    editing.map_group.add_command(on_the_map)

SECTIONS: dict[str, tuple[click.Command, ...]] = {
    "Review a change": (*reviewing.COMMANDS, keeping.keep),
    "Run a dive": (briefing.brief, *diving.COMMANDS, following.follow_up),
    "Read it": (*reading.COMMANDS, searching.search, *exporting.COMMANDS, reading.verify, shelving.shelf),
    "Take it to a plan": (*editing.COMMANDS, *stress.COMMANDS, *planning.COMMANDS, patching.patch, building.build),
    "Evidence and audits": evidence.COMMANDS,
    "Harden a document": (*hardening.COMMANDS, measuring.compare),
    "Learn": (rechecking.recheck, *learning.COMMANDS, measuring.calibrate),
    "Set up": (*setting_up.COMMANDS, doctor.doctor, serving.mcp),
}


FIRST_STEPS = {
    "example": "Look around a finished review. It needs no key.",
    "init": "Choose your reviewers from the agents and keys that you have.",
    "review": "Review this branch, with its uncommitted work.",
    "quick": "Put one question to the reviewers.",
    "dive": "Review a decision that you have described in a brief.",
    "show": "Print the answer and the findings.",
}


class _FirstSteps(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Start here"):
            formatter.write_dl(FIRST_STEPS.items())
        formatter.write_paragraph()
        formatter.write_text("`macprobe help` lists every command, and `macprobe help review` explains one.")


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
    for title, commands in SECTIONS.items():
        with formatter.section(title):
            formatter.write_dl([(f"{each.name:11}", each.get_short_help_str(200)) for each in commands])
    formatter.write_paragraph()
    formatter.write_text("`macprobe help COMMAND` gives a command's options.")
    return formatter.getvalue().rstrip()


@click.group(
    cls=_FirstSteps,
    commands=[help_command, *(command for commands in SECTIONS.values() for command in commands)],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="macprobe")
@CONFIG
@VERBOSE
@click.pass_context
def main(context: click.Context, config: Path | None) -> None:
    """Blind review of a decision by models of different families. With no command, open the console."""
    invocation = context.ensure_object(Invocation)
    invocation.config = config
    fit_output()
    # Starting up makes many objects and little garbage, and pydantic would search every package for plugins.
    gc.set_threshold(50_000, 20)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    atexit.register(gc.freeze)  # Or Python would take every module apart, for memory that is about to go anyway.
    if context.invoked_subcommand:
        return
    if not invocation.interactive:
        click.echo(context.get_help())
        return
    with logged(), reporting_errors(invocation):
        diving.open_console(invocation)
