"""The verbs that move a dive forward."""

import dataclasses
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from macprobe.cli.filing import file_packet
from macprobe.cli.verb import FILE, Invocation, verb
from macprobe.errors import BadInput

if TYPE_CHECKING:
    from macprobe.engine.advance import Until
    from macprobe.method.brief.options import DiveOptions
    from macprobe.store.dive import DiveFolder

_UNTIL = click.option(
    "--until", type=click.Choice(["freeze", "tier1", "map", "plan"]), help="Run to this stage without the console."
)
_DRY_RUN = click.option("--dry-run", is_flag=True, help="Show who would sit and the cost. Send and keep nothing.")
_OPTIONS = (
    click.option("--seat", "seats", multiple=True, metavar="NAME", help="Who sits. Repeat for each."),
    click.option("--search/--no-search", default=None, help="Let seats use their provider's web search."),
    click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend."),
    click.option("--token-budget", type=click.IntRange(min=1), metavar="N", help="The most tokens of unknown price."),
    click.option("--accept", "lessons", multiple=True, metavar="ID", help="Take a lesson into a new dive's brief."),
    click.option("--send-logged-in", is_flag=True, help="Agree to send the pages captured behind a login."),
)


def with_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that set a dive's terms, and hand them over as one."""

    @functools.wraps(function)
    def run(invocation: Invocation, **arguments: Any) -> None:
        from macprobe.method.brief.options import DiveOptions

        terms = DiveOptions(**{field.name: arguments.pop(field.name) for field in dataclasses.fields(DiveOptions)})
        function(invocation, terms=terms, **arguments)

    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), cast(Callable[..., None], run))


@verb()
@click.argument("brief", type=FILE)
@_UNTIL
@_DRY_RUN
@with_options
def dive(invocation: Invocation, brief: Path, until: "Until | None", dry_run: bool, terms: "DiveOptions") -> None:
    """Start a dive from a brief."""
    start(invocation, brief, until, dry_run, terms)


@verb()
@click.argument("question")
@click.argument("paths", nargs=-1)
@click.option("--not", "anti_brief", multiple=True, required=True, metavar="TEXT", help="What it is not about.")
@click.option("--option", "options", multiple=True, metavar="TEXT", help="An answer on the table. Repeat for each.")
@_DRY_RUN
@with_options
def quick(
    invocation: Invocation,
    question: str,
    paths: tuple[str, ...],
    anti_brief: tuple[str, ...],
    options: tuple[str, ...],
    dry_run: bool,
    terms: "DiveOptions",
) -> None:
    """Put one question to the panel, and print the tally with every dissent."""
    from macprobe.cli import headless
    from macprobe.method.brief.opening import typed_brief
    from macprobe.modes.quick import quick_brief
    from macprobe.views.terminal.tally import tally_page

    asked = quick_brief(invocation.workspace, question, anti_brief, options, paths)
    with typed_brief(invocation.workspace, asked) as brief:
        invocation.page = tally_page
        return (
            headless.dry_run(invocation, brief, terms) if dry_run else headless.start(invocation, brief, "map", terms)
        )


@verb()
@click.argument("dive")
@click.option("--doctrine", multiple=True, metavar="FILE", help="Hold it against this too. No reviewer sees it.")
@click.option("--withhold", multiple=True, metavar="PATH", help="Keep this, the ship plan say, from the seats.")
@_UNTIL
@with_options
def audit(
    invocation: Invocation,
    dive: str,
    doctrine: tuple[str, ...],
    withhold: tuple[str, ...],
    until: "Until | None",
    terms: "DiveOptions",
) -> None:
    """Audit what shipped, blind to the earlier dive. DIVE may also be a new brief."""
    from macprobe.modes.audit.brief import audit_brief

    start(invocation, audit_brief(invocation.workspace, dive, doctrine, withhold), until, False, terms)


@verb()
@_UNTIL
@with_options
def demo(invocation: Invocation, until: "Until | None", terms: "DiveOptions") -> None:
    """Run a dive on a bundled brief. It needs no key."""
    from macprobe.modes.demo import demo_brief

    start(invocation, demo_brief(invocation.workspace), until, False, terms)


@verb()
def example(invocation: Invocation) -> None:
    """Open a finished dive. It needs no key and no download."""
    from macprobe.cli.reading import print_dive

    opened = invocation.workspace.example()
    return open_console(invocation, dive=opened) if invocation.interactive else print_dive(invocation, opened)


@verb()
@click.argument("dive")
@_UNTIL
@click.option("--rounds", type=click.IntRange(1, 50), help="For a hardening, a new limit on its rounds.")
@with_options
def resume(invocation: Invocation, dive: str, until: "Until | None", rounds: int | None, terms: "DiveOptions") -> None:
    """Go on with a dive. No recorded call is made again."""
    opened = invocation.workspace.open_any(dive).whole
    if terms.lessons or (opened.state.hardening and (terms.seats or until not in (None, "plan"))):
        raise BadInput(
            "--accept is for a new dive. A hardening takes --rounds in place of --until, and keeps its seats."
        )
    invocation.workspace.remember_config(opened.folder)
    if rounds:
        from macprobe.modes.harden.document import limit_rounds

        limit_rounds(opened, rounds)
    terms.apply(opened)
    if invocation.interactive and not until:
        return open_console(invocation, dive=opened, terms=terms)
    from macprobe.cli.headless import go_on

    return go_on(invocation, opened, until or "map", terms)


def start(invocation: Invocation, brief: Path, until: "Until | None", dry_run: bool, terms: "DiveOptions") -> None:
    if invocation.interactive and not until and not dry_run:
        from macprobe.method.brief.opening import read_brief

        read_brief(brief)  # a brief that cannot be read is refused here, with its exit status
        return open_console(invocation, brief=brief, terms=terms)
    from macprobe.cli import headless

    if dry_run:
        return headless.dry_run(invocation, brief, terms)
    return headless.start(invocation, brief, until or "map", terms)


def open_console(
    invocation: Invocation,
    brief: Path | None = None,
    dive: "DiveFolder | None" = None,
    terms: "DiveOptions | None" = None,
) -> None:
    from macprobe.tui.app import ConsoleApp

    invocation.workspace.dive_folders()  # a workspace that cannot be used is refused here, with its exit status
    app = ConsoleApp(invocation.workspace, brief=brief, dive=dive, terms=terms)
    if refusal := app.run():
        raise refusal
    sys.exit(app.return_code)


COMMANDS = (dive, quick, resume, audit, demo, example, file_packet)
