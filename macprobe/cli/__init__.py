"""The command line. Each verb imports the engine only when it runs, so that help appears at once."""

from pathlib import Path
from typing import cast

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.logged import AT_ONCE, VERBOSE, logged
from macprobe.cli.terminal import fit_output
from macprobe.cli.tuning import tune_process
from macprobe.cli.verb import CONFIG, reporting_errors
from macprobe.cli.verbs import VERBS

FIRST_STEPS = {
    "example": "Look around a finished decision. It needs no key.",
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


@click.group(
    cls=_FirstSteps,
    commands=cast(dict[str, click.Command], VERBS),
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
    tune_process(short_lived=context.invoked_subcommand in AT_ONCE)
    if context.invoked_subcommand:
        return
    if not invocation.interactive:
        click.echo(context.get_help())
        return
    from macprobe.cli.diving import open_console

    with logged(), reporting_errors(invocation):
        open_console(invocation)
