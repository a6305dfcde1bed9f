"""The verbs that only read."""

import os
from functools import partial
from typing import TYPE_CHECKING

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.shelving import note_circles
from macprobe.cli.verb import verb
from macprobe.errors import CheckFailed

if TYPE_CHECKING:
    from macprobe.engine import Dive


@verb()
@click.argument("dive")
@click.argument("row", required=False)
@click.option("--all", "in_full", is_flag=True, help="Print every row's whole text, and the whole plan.")
def show(invocation: Invocation, dive: str, row: str | None, in_full: bool) -> None:
    """Print a dive's answer and its rows' titles, or one row in full with the lines that it cites."""
    opened = invocation.project.dive(dive)
    if opened.state.shelving.superseded_by:
        note_circles(invocation, [opened.state.id])
    if in_full:
        from macprobe.views.terminal.overview import dive_page

        invocation.page = partial(dive_page, in_full=True)
    if row is None:
        invocation.print_dive(opened)
        return None if invocation.as_json else _tell_news(invocation, opened)
    from macprobe.views.json import row_report
    from macprobe.views.terminal.layout import BLANK, stack
    from macprobe.views.terminal.marks import headline_text
    from macprobe.views.terminal.rows import row_checks, row_citations, row_detail

    state, shown = opened.state, opened.state.map.row(row)
    evidence = [*row_checks(state, shown), *row_citations(state, shown, opened.raw)]
    parts = [headline_text(state), BLANK, row_detail(state, shown, with_check=False), BLANK, *evidence]
    return invocation.print(row_report(state, shown), lambda: stack(parts))


def _tell_news(invocation: Invocation, dive: "Dive") -> None:
    from macprobe.engine.news import look

    if new := look(dive):
        invocation.note(
            f"New since you last looked: {', '.join(key for key in dive.state.map.rows if key in new)}", "accent"
        )


@verb()
@click.argument("dive")
def cost(invocation: Invocation, dive: str) -> None:
    """Print what a dive has used, by seat and stage."""
    from macprobe.views.json import spending_report
    from macprobe.views.terminal.spending import spending_table

    state = invocation.project.dive(dive).state
    invocation.print(spending_report(state), lambda: spending_table(state))


@verb("list")
@click.option("--archived", is_flag=True, help="List archived dives too.")
def list_dives(invocation: Invocation, archived: bool) -> None:
    """List the workspace's dives, each with its answer so far, and then the rulings whose ground has moved."""
    from macprobe.engine.later import moved_ground, moved_lines
    from macprobe.engine.news import new_in_words

    root, every = invocation.project.root, invocation.project.summaries()
    dives = [dive for dive in every if archived or not dive.get("archived")]
    if linked := [dive["dive"] for dive in dives if dive.get("superseded_by") and dive["supersedes"]]:
        note_circles(invocation, linked)
    if invocation.as_json:
        moved = moved_ground(root, dives)
        return invocation.print([dive | {"moved": moved.get(dive["dive"], {})} for dive in dives], str)
    from macprobe.records.listing import stage_word
    from macprobe.records.text import plain

    # Rich would take longer to lay out a thousand lines than it takes to read them.
    lines = [
        click.style(plain(f"{stage_word(dive):7}"), "blue")
        + dive["dive"]
        + click.style(plain(f" at {dive['reviewed']}" if dive.get("reviewed") else ""), dim=True)
        + (f"  “{dive['title']}”" if dive.get("renamed_from") else "")
        + click.style("  archived" * dive.get("archived", False), dim=True)
        + click.style("".join(f"  supersedes {earlier}" for earlier in dive.get("supersedes", ())), dim=True)
        + ("  {verdict} {findings}".format_map(dive["answer"]) if dive.get("answer") else "")
        + click.style(plain(f"  {dive.get('error') or '; '.join(dive['caveats'])}").rstrip(), "yellow")
        + click.style(f"\n       Waits for you: {', '.join(dive['waiting'])}" * bool(dive["waiting"]), "magenta")
        + click.style(f"\n       New: {new_in_words(dive)}" * bool(dive["new"]), "cyan")
        for dive in dives
    ]
    if hidden := len(every) - len(dives):
        lines.append(click.style(f"{hidden:,} archived. See: macprobe list --archived", dim=True))
    colour = False if os.environ.get("NO_COLOR") else None
    click.echo("\n".join(lines) or "No dives yet. Try: macprobe example", color=colour)
    for name, rulings in moved_ground(root, dives).items():  # git is asked only once the list is out
        said = [click.style(f"\nThe ground has moved under {name}", "yellow"), *moved_lines(rulings)]
        click.echo("\n  ".join(said), color=colour)
    return None


@verb()
def skills(invocation: Invocation) -> None:
    """List the specialist skills."""
    from macprobe.cli.tables import table

    shelf = invocation.project.skills()
    for problem in shelf.problems:
        invocation.note(problem, "caution")
    rows = [(skill.name, skill.origin, skill.description) for skill in shelf.skills.values()]
    data = [skill.model_dump(exclude={"body"}) for skill in shelf.skills.values()]
    invocation.print(data, lambda: table(("Skill", "From", "Lane"), rows, ("bold", "muted")))


@verb()
@click.argument("dive")
def verify(invocation: Invocation, dive: str) -> None:
    """Check a dive's journal, seals, brief and freeze, and list every problem."""
    from macprobe.cli.tables import verification
    from macprobe.records.text import counted

    found = invocation.project.verify(dive)
    data = {"folder": str(found.folder), "ok": not found.problems, "problems": found.problems, "notes": found.notes}
    invocation.print(data | {"checked": found.checked}, lambda: verification(found))
    if found.problems:
        raise CheckFailed(f"{found.folder.name} has {counted(len(found.problems), 'problem')}.")
