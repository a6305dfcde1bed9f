"""The debug log of one run of a verb."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import click
from click.core import ParameterSource

AT_ONCE = ("list", "show")
"""Opening the log would slow these, so they do it only on request or to record a crash."""


def _note_verbose(context: click.Context, _: click.Parameter, given: bool) -> None:
    context.meta["verbose"] = given or context.meta.get("verbose", False)


VERBOSE = click.option(
    "--verbose", is_flag=True, expose_value=False, callback=_note_verbose, help="Show the debug log on stderr."
)


@contextmanager
def logged() -> Iterator[None]:
    context = click.get_current_context()
    waits = context.info_name in AT_ONCE and not context.meta["verbose"]
    with nullcontext() if waits else _recording(context):
        try:
            yield
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            from macprobe.engine.debug_log import record_crash

            with _recording(context) if waits else nullcontext():
                record_crash(error)
            raise


def _recording(context: click.Context) -> AbstractContextManager[None]:
    """The options are named without their values, which may be a brief's words."""
    from macprobe.engine.debug_log import recording

    options = (each for each in context.command.params if isinstance(each, click.Option))
    given = (each for each in options if context.get_parameter_source(each.name or "") is ParameterSource.COMMANDLINE)
    command = " ".join([context.command_path, *(each.opts[0] for each in given)])
    return recording(command, on_stderr=context.meta["verbose"])
