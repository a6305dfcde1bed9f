"""What every verb shares: its common options, its output, and its exit status."""

import functools
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from macprobe.cli.completion import completing
from macprobe.errors import MacprobeError
from macprobe.store.upkeep import upkeep

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from macprobe.records.dive import DiveState
    from macprobe.store.workspace import Workspace

FILE = click.Path(dir_okay=False, path_type=Path)
CONFIG = click.option("--config", type=FILE, help="Use this settings file, and trust it.")
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, and never prompt.")
INTERRUPTED = 130


@dataclass
class Invocation:
    as_json: bool
    config: Path | None
    printed: bool = False
    page: "Callable[[DiveState], RenderableType] | None" = None
    """How this verb prints a dive, if not in full."""

    @property
    def interactive(self) -> bool:
        return not self.as_json and sys.stdin.isatty() and sys.stdout.isatty()

    @functools.cached_property
    def workspace(self) -> "Workspace":
        from macprobe.store.workspace import Workspace

        return Workspace.around(Path.cwd(), self.config)

    @functools.cached_property
    def stderr(self) -> "Console":
        return _console(stderr=True)

    def print(self, data: object, page: Callable[[], "RenderableType"]) -> None:
        upkeep.finish()
        self.printed = True
        if self.as_json:
            click.echo(json.dumps(data, indent=2))
        else:
            _console(stderr=False).print(page(), crop=False)


def verb(name: str | None = None) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command of a function whose first argument is the Invocation."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool, config: Path | None, **arguments: Any) -> None:
            invocation = Invocation(as_json, config or click.get_current_context().obj)
            with reporting_errors(invocation):
                function(invocation, **arguments)

        return completing(_JSON(CONFIG(click.command(name)(run))))

    return decorate


@contextmanager
def reporting_errors(invocation: Invocation) -> Iterator[None]:
    try:
        yield
    except MacprobeError as error:
        _leave(invocation, str(error), error.exit_status)
    except KeyboardInterrupt:
        _leave(invocation, "Interrupted. Nothing that was recorded is lost; `macprobe resume` goes on.", INTERRUPTED)
    except BrokenPipeError:
        raise
    except OSError as error:
        _leave(invocation, f"{error.filename or 'The system says'}: {error.strerror}.", 1)
    finally:
        upkeep.catch_up()
        for note in upkeep.notes():
            _tell(note)


def _tell(message: str) -> None:
    from macprobe.records.text import plain

    click.echo(f"macprobe: {plain(message)}", err=True)


def _leave(invocation: Invocation, message: str, status: int) -> None:
    from macprobe.records.text import plain

    _tell(message)
    if invocation.as_json and not invocation.printed:
        click.echo(json.dumps({"error": plain(message)}))
    sys.exit(status)


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    from macprobe.views.terminal.palette import TERMINAL

    return Console(stderr=stderr, theme=TERMINAL.styles(), markup=False, highlight=False, emoji=False)
