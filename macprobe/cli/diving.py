"""The verbs that move a dive forward."""

import dataclasses
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from macprobe.cli.first_panel import offer_panel
from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import FILE, verb
from macprobe.errors import BadInput, Remedy, worded

if TYPE_CHECKING:
    from macprobe.engine import Dive, DiveOptions
    from macprobe.engine.dive import Until
    from macprobe.records.brief import Brief
    from macprobe.records.dive import Stage

UNTIL = click.option(
    "--until", type=click.Choice(["freeze", "tier1", "map", "plan"]), help="Run to this stage without the console."
)
DRY_RUN = click.option("--dry-run", is_flag=True, help="Show who would sit and the cost. Send and keep nothing.")
_OPTIONS = (
    click.option("--seat", "seats", multiple=True, metavar="NAME", help="Who sits. Repeat for each."),
    click.option("--search/--no-search", default=None, help="Let seats use their provider's web search."),
    click.option("--budget", type=click.FloatRange(min=0), metavar="DOLLARS", help="The most to spend."),
    click.option("--token-budget", type=click.IntRange(min=1), metavar="N", help="The most tokens of unknown price."),
    click.option("--accept", "lessons", multiple=True, metavar="ID", help="Take a lesson into a new dive's brief."),
    click.option("--send-logged-in", is_flag=True, help="Agree to send the pages captured behind a login."),
)


def with_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that a dive takes, and hand them over as one."""

    @functools.wraps(function)
    def run(invocation: Invocation, **arguments: Any) -> None:
        from macprobe.engine import DiveOptions

        names = [field.name for field in dataclasses.fields(DiveOptions) if field.name in arguments]
        options = DiveOptions(**{name: arguments.pop(name) for name in names})
        function(invocation, options=options, **arguments)

    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), cast(Callable[..., None], run))


@verb(calls_models=True)
@click.argument("brief", type=FILE)
@UNTIL
@DRY_RUN
@with_options
def dive(invocation: Invocation, brief: Path, until: "Until | None", dry_run: bool, options: "DiveOptions") -> None:
    """Start a dive from a brief."""
    start(invocation, invocation.path(brief), until, dry_run, options)


@verb(calls_models=True)
@click.argument("question")
@click.argument("paths", nargs=-1)
@click.option("--not", "anti_brief", multiple=True, required=True, metavar="TEXT", help="What it is not about.")
@click.option("--option", "answers", multiple=True, metavar="TEXT", help="An answer on the table. Repeat for each.")
@DRY_RUN
@with_options
def quick(
    invocation: Invocation,
    question: str,
    paths: tuple[str, ...],
    anti_brief: tuple[str, ...],
    answers: tuple[str, ...],
    dry_run: bool,
    options: "DiveOptions",
) -> None:
    """Put one question to the panel, and print the tally with every dissent."""
    from macprobe.views.terminal.tally import tally_page

    invocation.page = tally_page
    start(
        invocation,
        invocation.project.briefs.for_question(
            question, anti_brief, answers, [invocation.here.path(each) for each in paths]
        ),
        "map",
        dry_run,
        options,
    )


@verb(calls_models=True)
@click.argument("dive")
@click.option("--doctrine", multiple=True, metavar="FILE", help="Hold it against this too. No reviewer sees it.")
@click.option("--withhold", multiple=True, metavar="PATH", help="Keep this, the ship plan say, from the seats.")
@UNTIL
@with_options
def audit(
    invocation: Invocation,
    dive: str,
    doctrine: tuple[str, ...],
    withhold: tuple[str, ...],
    until: "Until | None",
    options: "DiveOptions",
) -> None:
    """Audit what shipped, blind to the earlier dive. DIVE may also be a new brief."""
    if dive.startswith(("http://", "https://")):
        raise BadInput("An audit compares what shipped with an earlier dive.", Remedy("ask_of_site", file=dive))
    documents, withheld = ([invocation.here.path_or_root(name) for name in names] for names in (doctrine, withhold))
    brief = invocation.project.briefs.for_audit(invocation.dives_or_files(dive)[0], documents, withheld)
    start(invocation, brief, until, False, options)


@verb()
@UNTIL
@with_options
def demo(invocation: Invocation, until: "Until | None", options: "DiveOptions") -> None:
    """Run a dive on a bundled brief, with your panel or else two trial models. It needs no key."""
    if not options.seats:
        offer_panel(invocation)
    project = invocation.project
    brief, on_trial = project.briefs.for_demo(), project.setup.is_needed()
    try:
        start(invocation, brief, until, False, project.setup.for_demo(options))
    finally:  # the console leaves by SystemExit
        if on_trial:
            invocation.note("Trial models only show the steps.\nFor a dive by capable seats, run: macprobe example")


@verb()
def example(invocation: Invocation) -> None:
    """Open a finished dive. It needs no key and no download."""

    opened = invocation.project.example()
    return open_console(invocation, dive=opened) if invocation.interactive else invocation.print_dive(opened)


@verb()
@click.argument("dive")
@UNTIL
@click.option("--rounds", type=click.IntRange(1, 50), help="For a hardening, a new limit on its rounds.")
@with_options
def resume(
    invocation: Invocation, dive: str, until: "Until | None", rounds: int | None, options: "DiveOptions"
) -> None:
    """Go on with a dive. No recorded call is made again."""
    opened = invocation.project.dive(dive).whole
    if options.lessons or (opened.state.hardening and (options.seats or until not in (None, "plan"))):
        raise BadInput(
            "--accept is for a new dive. A hardening takes --rounds in place of --until, and keeps its seats."
        )
    if rounds:
        opened.document.limit_rounds(rounds)
    opened.configure(options)
    if invocation.interactive and not until:
        return open_console(invocation, dive=opened)
    if edited := opened.follow_up.unanswered_edit():
        cause = f"{os.path.relpath(edited)} was edited, and this dive keeps the brief that it began with."
        invocation.note(worded(cause, Remedy("follow_up", opened.state.id)), "caution")
    if until != "freeze" and not (options.seats or opened.state.panel or opened.state.hardening):
        offer_panel(invocation)
    invocation.perform(opened.advance(until or "map"), opened)
    return invocation.print_dive(opened)


def start(
    invocation: Invocation, brief: "Path | Brief", until: "Until | None", dry_run: bool, options: "DiveOptions"
) -> None:
    if isinstance(brief, Path) and invocation.interactive and not until and not dry_run:
        invocation.project.briefs.read(brief)  # a brief that cannot be read is refused here, with its exit status
        return open_console(invocation, brief=brief, options=options)
    from macprobe.cli import headless

    if dry_run:
        return headless.dry_run(invocation, brief, options)
    return headless.start(invocation, brief, until or "map", options)


def open_console(
    invocation: Invocation,
    brief: "Path | Brief | None" = None,
    dive: "Dive | None" = None,
    options: "DiveOptions | None" = None,
    stage: "Stage | None" = None,
) -> None:
    from macprobe.engine.debug_log import leave_stderr
    from macprobe.tui.app import ConsoleApp

    invocation.project.dive_names()  # a workspace that cannot be used is refused here, with its exit status
    leave_stderr()
    app = ConsoleApp(invocation.project, brief=brief, dive=dive, stage=stage, options=options)
    if refusal := app.run():
        raise refusal
    if app.last_dive and app.last_dive.folder.is_dir() and not app.return_code:  # a failed freeze leaves no dive
        from macprobe.cli import pages

        invocation.stderr.print(pages.parting(app.last_dive.whole.state), crop=False)
    sys.exit(app.return_code)
