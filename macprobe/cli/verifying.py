"""The verb that checks a dive's files."""

from typing import TYPE_CHECKING

import click

from macprobe.cli.verb import Invocation, verb
from macprobe.errors import CheckFailed

if TYPE_CHECKING:
    from rich.console import RenderableType

    from macprobe.engine.verify import Verification


@verb()
@click.argument("dive")
def verify(invocation: Invocation, dive: str) -> None:
    """Check a dive's journal, seals, brief and freeze, and list every problem."""
    from macprobe.engine.verify import verify
    from macprobe.records.text import counted

    found = verify(invocation.workspace, dive)
    data = {"folder": str(found.folder), "ok": not found.problems, "problems": found.problems, "notes": found.notes}
    invocation.print(data | {"checked": found.checked}, lambda: _page(found))
    if found.problems:
        raise CheckFailed(f"{found.folder.name} has {counted(len(found.problems), 'problem')}.")


def _page(found: "Verification") -> "RenderableType":
    from rich.text import Text

    from macprobe.records.text import counted, plain

    checked = ", ".join(counted(number, what) for what, number in found.checked.items()) or "nothing"
    lines = [(f"Problem: {problem}", "caution") for problem in found.problems]
    lines += [(f"Note: {note}", "muted") for note in found.notes]
    lines.append((f"Checked {checked}." + " No problem found." * (not found.problems), ""))
    return Text("\n").join(Text(plain(line.replace(f"{found.folder}/", "")), style) for line, style in lines)


COMMANDS: tuple[click.Command, ...] = (verify,)
