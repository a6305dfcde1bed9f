"""The verbs that only read."""

import os
from typing import TYPE_CHECKING

import click

from macprobe.cli.verb import Invocation, verb

if TYPE_CHECKING:
    from rich.console import RenderableType

    from macprobe.store.dive import DiveFolder


def print_dive(invocation: Invocation, dive: "DiveFolder", **more: object) -> None:
    """`more` is what the verb adds to the JSON."""
    from macprobe.cli.hardening import print_hardening
    from macprobe.views.json import report

    if dive.state.hardening:
        return print_hardening(invocation, dive)

    def page() -> "RenderableType":
        from rich.text import Text

        from macprobe.views.terminal.layout import BLANK, stack
        from macprobe.views.terminal.overview import dive_page
        from macprobe.views.terminal.plan import plan_page

        plan = stack([BLANK, plan_page(dive.state, dive.state.plan)]) if dive.state.plan else None
        hint = Text(f"Open it with:\n  macprobe resume {dive.state.id}", "muted")
        return stack([(invocation.page or dive_page)(dive.state), plan, BLANK, hint])

    return invocation.print(report(dive.state) | {"folder": str(dive.folder), **more}, page)


@verb()
@click.argument("dive")
@click.argument("row", required=False)
def show(invocation: Invocation, dive: str, row: str | None) -> None:
    """Print a dive, or one row of its map with the lines that it cites."""
    opened = invocation.workspace.open_any(dive)
    if row is None:
        return print_dive(invocation, opened)
    from macprobe.views.json import row_report
    from macprobe.views.terminal.layout import BLANK, stack
    from macprobe.views.terminal.marks import headline_text
    from macprobe.views.terminal.rows import row_citations, row_detail

    state, shown = opened.state, opened.state.map.row(row)
    parts = [headline_text(state), BLANK, row_detail(state, shown), BLANK, *row_citations(state, shown, opened.raw)]
    return invocation.print(row_report(state, shown), lambda: stack(parts))


@verb()
@click.argument("dive")
def cost(invocation: Invocation, dive: str) -> None:
    """Print what a dive has used, by seat and stage."""
    from macprobe.views.json import spending_report
    from macprobe.views.terminal.spending import spending_table

    state = invocation.workspace.open_any(dive).state
    invocation.print(spending_report(state), lambda: spending_table(state))


@verb("list")
def list_dives(invocation: Invocation) -> None:
    """List the workspace's dives."""
    dives = invocation.workspace.summaries()

    if invocation.as_json:
        return invocation.print(dives, str)
    from macprobe.records.text import plain

    # Rich would take longer to lay out a thousand lines than it takes to read them.
    lines = [
        click.style(plain(f"{dive['stage'] or 'broken':7}"), "blue")
        + dive["dive"]
        + click.style(plain(f"  {dive.get('error') or '; '.join(dive['caveats'])}").rstrip(), "yellow")
        for dive in dives
    ]
    colour = False if os.environ.get("NO_COLOR") else None
    return click.echo("\n".join(lines) or "No dives yet. Try: macprobe example", color=colour)


@verb()
def skills(invocation: Invocation) -> None:
    """List the specialist skills."""
    from rich.text import Text

    from macprobe.store.skills import find_skills
    from macprobe.views.terminal.layout import listing

    shelf = find_skills(invocation.workspace.root)
    for problem in shelf.problems:
        invocation.stderr.print(Text(problem, "caution"), soft_wrap=True)
    table = listing("Skill", "From", "Lane")
    for skill in shelf.skills.values():
        table.add_row(Text(skill.name, "bold"), Text(skill.origin, "muted"), Text(skill.description))
    invocation.print([skill.model_dump(exclude={"body"}) for skill in shelf.skills.values()], lambda: table)


COMMANDS = (show, cost, list_dives, skills)
