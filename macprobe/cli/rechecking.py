"""The verb that looks at a dive again, later."""

import click

from macprobe.cli.invocation import Invocation
from macprobe.cli.verb import verb
from macprobe.errors import worded


@verb()
@click.argument("dive")
@click.option("--rev", default="HEAD", show_default=True, help="The commit to look at.")
def recheck(invocation: Invocation, dive: str, rev: str) -> None:
    """Run a dive's checks and look up its citations at HEAD, with no model, and say what still holds."""
    from macprobe.records.outcomes import offered_outcomes
    from macprobe.records.text import counted
    from macprobe.views.terminal.recheck import recheck_page

    opened = invocation.dive(dive)
    found = invocation.perform(opened.recheck(rev), opened)
    state = opened.state
    offered = offered_outcomes(state, state.retro)
    rows = [row.model_dump(exclude={"commit"}) | {"title": state.map.row(row.id).label} for row in found.rows]
    data = {"dive": state.id, "commit": found.commit, "rows": rows, "notes": found.notes, "offered": offered}
    advice = [worded("", found.remedy).strip()] if found.remedy else []
    if offered:
        advice.append(f"{counted(len(offered), 'outcome')} for the retro: macprobe retro {state.id} --accept")
    remedy = found.remedy and found.remedy._asdict()
    invocation.print(data | {"remedy": remedy}, lambda: recheck_page(state, found, advice))
