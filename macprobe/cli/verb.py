"""What every verb shares: its common options, its output, and its exit status."""

import functools
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from macprobe.cli.completion import completing
from macprobe.cli.invocation import Invocation
from macprobe.cli.logged import VERBOSE, logged
from macprobe.errors import MacprobeError, Remedy

FILE = click.Path(dir_okay=False, path_type=Path)
CONFIG = click.option("--config", type=FILE, help="Use this settings file, and trust it.")
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, and never prompt.")
INTERRUPTED = 130


def verb(name: str | None = None, *, calls_models: bool = False) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command of a function whose first argument is the Invocation."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool, config: Path | None, **arguments: Any) -> None:
            invocation = click.get_current_context().ensure_object(Invocation)
            invocation.as_json, invocation.config = as_json, config or invocation.config
            early = calls_models and not invocation.has_lent_backends and arguments.get("until") != "freeze"
            with _head_start() if early else nullcontext(), logged(), reporting_errors(invocation):
                if "dive" in arguments:
                    arguments["dive"] = invocation.here.dive(arguments["dive"])
                function(invocation, **arguments)

        return completing(VERBOSE(_JSON(CONFIG(click.command(name)(run)))))

    return decorate


def _head_start() -> AbstractContextManager[None]:
    from macprobe.seats.spawning import head_start

    return head_start()


@contextmanager
def reporting_errors(invocation: Invocation) -> Iterator[None]:
    try:
        yield
    except MacprobeError as error:
        asks_for_trust = error.remedy and error.remedy.do == "trust"
        told = invocation.project.setup.in_full(error) if asks_for_trust else error
        _leave(invocation, str(told), told.exit_status, told.remedy)
    except KeyboardInterrupt:
        _leave(invocation, "Interrupted. Nothing that was recorded is lost; `macprobe resume` goes on.", INTERRUPTED)
    except BrokenPipeError:
        raise
    except OSError as error:
        _leave(invocation, f"{error.filename or 'The system says'}: {error.strerror}.", 1)
    finally:
        for note in invocation.close():
            _tell(note)


def _tell(message: str) -> None:
    from macprobe.records.text import plain

    click.echo(f"macprobe: {plain(message)}", err=True)


def _leave(invocation: Invocation, message: str, status: int, remedy: Remedy | None = None) -> None:
    from macprobe.records.text import plain

    message = invocation.as_typed(message)
    _tell(message)
    if invocation.as_json and not invocation.printed:
        click.echo(json.dumps({"error": plain(message), "remedy": remedy and remedy._asdict()}))
    sys.exit(status)
